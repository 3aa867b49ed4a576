"""The strata of a sample of articles, the order of its queue, and how much of that counts."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

# An event with less `confidence` is doubtful.
SURE = 0.8
# From this `event_score`, an article without an event sentence may well have a missed one.
POSSIBLE = 0.1
# Fewer checked articles give a stratum no variance.
LEAST_IN_A_STRATUM = 2
MOST_SKIPPED = 0.1


@dataclass(frozen=True)
class StratumType:
    """`spread` guesses the standard deviation of an article's error, in events.

    A wrong guess makes intervals wider than they need be, and biases nothing.
    """

    spread: float
    has_events: bool = False


STRATA = {
    "sure": StratumType(0.4, has_events=True),
    "doubtful": StratumType(0.55, has_events=True),
    # An event sentence, or a planned or past event, but nothing that is counted.
    "uncounted": StratumType(0.45),
    "possible": StratumType(0.2),
    # The articles that were screened out are here, or by the screen's score among the possible.
    "unlikely": StratumType(0.08),
    # By no model, as for their language.
    "unread": StratumType(0.2),
}
# Checkers may be unable to read these too. If so the estimate leaves them out, and says that.
UNREAD = "unread"


def order(sizes: Mapping[str, int], length: int) -> list[str]:
    """The stratum of each place in the queue. A longer queue begins in the same way.

    It rests on the sizes alone, so wherever people stop, they have read a fixed number of each
    stratum: two at first, and then near Neyman's allocation, by size times spread.
    """

    def moments(name: str) -> Iterator[tuple[int, float, str]]:
        weight = sizes[name] * STRATA[name].spread
        for taken in range(sizes[name]):
            yield min(taken, LEAST_IN_A_STRATUM), (taken + 0.5) / weight, name

    return [name for *_, name in islice(heapq.merge(*map(moments, sizes)), length)]


@dataclass(frozen=True)
class Turn:
    """A place in the queue."""

    article_id: str
    stratum: str
    is_checked: bool
    # Whether this sample's queue has given it to someone, who checked or skipped it.
    is_reached: bool


def counted(queue: Sequence[Turn]) -> Sequence[Turn]:
    """The longest beginning of the queue that is checked, but for a few skipped articles.

    People choose what they check elsewhere, so that counts only once the queue has come to it.
    They choose what they skip too, so after many skips nothing more counts.
    """
    end = gaps = readable = 0
    for length, turn in enumerate(queue, 1):
        if turn.stratum != UNREAD:
            readable += 1
            gaps += not turn.is_checked
        follows_on = turn.is_reached or (turn.is_checked and end == length - 1)
        if follows_on and gaps <= MOST_SKIPPED * readable:
            end = length
    return queue[:end]


def lacking(sizes: Mapping[str, int], turns: Sequence[Turn]) -> set[str]:
    """The strata for which these turns cannot speak."""
    weak = set()
    for name, size in sizes.items():
        own = [turn.is_checked for turn in turns if turn.stratum == name]
        is_shunned = name == UNREAD and own.count(False) > MOST_SKIPPED * len(own)
        if sum(own) < min(size, LEAST_IN_A_STRATUM) or is_shunned:
            weak.add(name)
    return weak
