"""From the probabilities of an article's sentences to a score for the article."""

from collections.abc import Sequence

# Up to this many sentences, one about an event is what the article is about.
BRIEF = 3


def event_score(probabilities: Sequence[float]) -> float:
    """The chance that two of its sentences are events, or in a brief that one is."""
    none, one = 1.0, 0.0
    for probability in probabilities:
        none, one = none * (1 - probability), one * (1 - probability) + none * probability
    lone_weight = min(1, BRIEF / max(len(probabilities), 1)) ** 2
    return round(max(1 - none - one * (1 - lone_weight), 0.0), 4)
