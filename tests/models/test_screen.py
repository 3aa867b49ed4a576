from functools import cache

import numpy as np
import pytest

from protestwire.models.calibration import Calibration, logit, sigmoid
from protestwire.models.catalogue import SHIPPED
from protestwire.models.coder.coder import SHIPPED_CODER
from protestwire.models.coder.skimming import worth_reading
from protestwire.models.fast.screen import Screen
from protestwire.models.fast.screen_fitting import FEWEST_EVENTS, fit_screen
from tests.retraining_samples import labelled
from tests.support import MARCH, WEATHER

EXAMPLES = labelled("train", 600)
EVENTS = [row.text for row in labelled("validation", 2 * FEWEST_EVENTS) if row.is_event]


@cache
def screen_of(model):
    return Screen.from_bytes((model / "head-screen.json").read_bytes())


def test_it_passes_events_and_what_it_cannot_read_and_stops_most_of_the_rest():
    screen = Screen.from_bytes(fit_screen(EXAMPLES, EVENTS, None).to_bytes())
    rows = labelled("test", 200)
    passed = screen([row.text for row in rows]) >= screen.cut
    is_event = np.array([row.is_event for row in rows])
    assert passed[is_event].all() and passed[~is_event].mean() < 0.2
    assert screen(["İşçiler pazartesi günü greve çıktı.", "工人周一罢工。"]).tolist() == [1, 1]


@pytest.mark.parametrize("towns", [5, 15, 30, 300])
@pytest.mark.parametrize(
    "telling",
    [
        "Thousands protested in {}.",
        "Nurses in {} went on strike.",
        "In {}, workers took to the streets to demand higher pay.",
        "Riots broke out in {}.",
    ],
)
@pytest.mark.parametrize("model", [SHIPPED, SHIPPED_CODER])
def test_no_list_of_names_hides_a_plain_event(model, telling, towns):
    screen = screen_of(model)
    # The names that count most against an event.
    names = sorted(filter(str.isalpha, screen.weights), key=screen.weights.get)[:towns]
    assert screen([telling.format(", ".join(names).title())])[0] >= screen.cut


def test_the_shipped_screen_passes_plain_events_in_few_words():
    screen = screen_of(SHIPPED)
    events = [
        "Dockers blocked the harbour on Friday.",
        "Traders shut their shops against the new tax.",
        "Miners staged a sit-in underground.",
        "Students occupied the library.",
    ]
    assert min(screen(events)) >= screen.cut


def test_the_coder_skims_all_but_the_lead_and_what_may_tell_of_an_event():
    screen = screen_of(SHIPPED_CODER)
    sentences = [*[WEATHER] * 4, MARCH, "Police arrested 40 people and two were injured."]
    sentences += [WEATHER] * 3
    assert worth_reading(sentences, [7], screen) == {0, 1, 4, 5, 7}
    assert worth_reading(sentences, [], None) == set(range(9))
    assert worth_reading(sentences[:4], [], screen) == set(range(4))


def test_too_few_events_make_no_screen():
    assert fit_screen(EXAMPLES, EVENTS[1:], None) is None


def test_calibration_undoes_overconfidence():
    generator = np.random.default_rng(0)
    chances = generator.uniform(0.02, 0.98, 5_000)
    said = sigmoid(2 * logit(chances) + 1)
    calibration = Calibration.fit(said, generator.uniform(size=5_000) < chances)
    assert calibration(said) == pytest.approx(chances, abs=0.03)
    assert calibration(np.zeros(1)) == 0
