from hypothesis import given
from hypothesis import strategies as st

from protestwire.models.articles import event_score


def test_one_sentence_makes_a_brief_but_not_a_long_article():
    assert event_score([0.9]) == 0.9
    assert event_score([0.01] * 10 + [0.99] + [0.01] * 10) < 0.3
    assert event_score([0.01] * 10 + [0.95, 0.95] + [0.01] * 10) > 0.9
    assert event_score([]) == 0


def test_the_lead_alone_makes_a_short_article():
    assert event_score([0.95, 0, 0, 0, 0, 0]) == 0.95
    assert event_score([0, 0, 0, 0, 0.95, 0]) < 0.3
    assert event_score([0.95] + [0] * 19) < 0.3


@given(st.lists(st.floats(0, 1), min_size=1, max_size=40), st.data())
def test_a_surer_sentence_never_lowers_the_score(probabilities, data):
    before = event_score(probabilities)
    place = data.draw(st.integers(0, len(probabilities) - 1))
    probabilities[place] = data.draw(st.floats(probabilities[place], 1))
    assert 0 <= before <= event_score(probabilities) + 1e-4 <= 1.0001
