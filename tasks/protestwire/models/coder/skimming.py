"""Which sentences of an article the coder reads. Most are about no event, and cost as much."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from protestwire.models.fast.screen import Screen
from protestwire.schema.coded import CodedText

# They say where and when the story is.
LEAD = 2
# A text this short is read whole.
BRIEF = 5
# Chosen on the validation split.
CUT = 0.2
# With fewer sentences of events, a new screen would miss too many.
FEWEST_MENTIONS = 2_000


def worth_reading(
    sentences: Sequence[str], known: Collection[int], screen: Screen | None
) -> set[int]:
    """`known` are those that a person or the sentence model takes for an event's."""
    if not screen or len(sentences) <= BRIEF:
        return set(range(len(sentences)))
    passed = (at for at, chance in enumerate(screen(sentences)) if chance >= screen.cut)
    return {*range(LEAD), *known, *passed}


def fit_skimming(texts: Sequence[CodedText], earlier: Screen | None) -> Screen | None:
    """Unlike a sentence model's screen, it also passes what tells of arrests, demands or deaths."""
    from protestwire.models.fast.screen_fitting import learn

    examples = {
        sentence: float(is_told)
        for text in texts
        for at, sentence in enumerate(text.sentences)
        if (is_told := any(at in event.sentences for event in text.events))
        or text.is_fully_coded(at)
    }
    if not earlier and sum(examples.values()) < FEWEST_MENTIONS:
        return None
    return replace(learn(examples, earlier), cut=CUT)
