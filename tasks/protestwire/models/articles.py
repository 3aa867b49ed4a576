"""From the probabilities of an article's sentences to a score for the article."""

from collections.abc import Sequence

# Up to this many sentences, one about an event is what the article is about.
BRIEF = 3
# The same, if that one is the first.
BRIEF_WITH_LEAD = 6


def event_score(probabilities: Sequence[float]) -> float:
    """The chance that two of its sentences are events, or in a short article that one is."""
    lead, *rest = probabilities or [0.0]
    none, one = 1.0, 0.0
    for probability in rest:
        none, one = none * (1 - probability), one * (1 - probability) + none * probability

    def too_little(brief: int) -> float:
        return 1 - min(1, brief / (1 + len(rest))) ** 2

    with_lead = none * too_little(BRIEF_WITH_LEAD)
    without = none + one * too_little(BRIEF)
    return round(max(1 - lead * with_lead - (1 - lead) * without, 0.0), 4)
