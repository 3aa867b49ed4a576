import numpy as np
import pytest

from protestwire.models.calibration import Calibration, logit, sigmoid
from protestwire.models.fast.screen import Screen
from protestwire.models.fast.screen_fitting import FEWEST_EVENTS, fit_screen
from tests.retraining_samples import labelled

EXAMPLES = labelled("train", 600)
EVENTS = [row.text for row in labelled("validation", 2 * FEWEST_EVENTS) if row.is_event]


def test_it_passes_events_and_what_it_cannot_read_and_stops_the_rest():
    screen = Screen.from_bytes(fit_screen(EXAMPLES, EVENTS, None).to_bytes())
    rows = labelled("test", 200)
    passed = screen([row.text for row in rows]) >= screen.cut
    assert passed.tolist() == [row.is_event for row in rows]
    assert screen(["İşçiler pazartesi günü greve çıktı.", "工人周一罢工。"]).tolist() == [1, 1]


def test_too_few_events_make_no_screen():
    assert fit_screen(EXAMPLES, EVENTS[1:], None) is None


def test_calibration_undoes_overconfidence():
    generator = np.random.default_rng(0)
    chances = generator.uniform(0.02, 0.98, 5_000)
    said = sigmoid(2 * logit(chances) + 1)
    calibration = Calibration.fit(said, generator.uniform(size=5_000) < chances)
    assert calibration(said) == pytest.approx(chances, abs=0.03)
    assert calibration(np.zeros(1)) == 0
