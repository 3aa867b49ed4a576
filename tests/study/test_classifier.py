import numpy as np
import pytest

from protestwire.models.variables import groups_of, train
from protestwire.schema.study.variables import Features
from protestwire.stages.study.filling import is_useful


def events_with(vectors, words=()):
    return [Features(vector, frozenset(words)) for vector in vectors]


def test_the_score_and_the_counts_hold_for_new_events_with_a_rare_answer():
    random = np.random.default_rng(0)
    truth = random.choice(3, 2400, p=[0.7, 0.22, 0.08])
    events = events_with(random.normal(size=(2400, 8)) + 1.6 * np.eye(8)[truth])
    answers = ["abc"[at] for at in truth]
    classifier, score = train(events[:400], answers[:400], range(400))
    said, chances = zip(*classifier.predict(events[400:]), strict=True)
    right = np.mean(np.array(said) == answers[400:])
    assert score.baseline == answers[:400].count("a") / 400
    assert score.accuracy == pytest.approx(right, abs=0.04)
    assert np.mean(chances) == pytest.approx(right, abs=0.04)
    assert said.count("c") / 2000 == pytest.approx(answers[:400].count("c") / 400, rel=0.2)


def test_copies_do_not_raise_the_score():
    random = np.random.default_rng(0)
    events = events_with(random.normal(size=(60, 200)).repeat(3, axis=0), ["march"])
    answers = (random.random(60) < 0.5).repeat(3).tolist()
    ids = [f"pw-{at}" for at in range(180)]
    # The first and the third of a story share no article, but each does with the second.
    links = [
        (ids[at], f"story {at // 3}{n}") for at in range(180) for n in ("a", "ab", "b")[at % 3]
    ]
    groups = groups_of(ids, links)
    assert len(set(groups)) == 60
    assert train(events, answers, range(180))[1].accuracy > 0.9
    assert not is_useful(train(events, answers, groups)[1])
