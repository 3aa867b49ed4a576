"""How often two people who coded the same articles agree, field by field."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from protestwire.schema.dates import EventDate
from protestwire.schema.fields import CORRECTABLE_FIELDS
from protestwire.schema.places import Place
from protestwire.schema.sizes import Size
from protestwire.store.database import Cursor
from protestwire.store.events import article_checks
from protestwire.store.events.article_checks import ToldEvent

Events = Sequence[ToldEvent]


@dataclass(frozen=True)
class Agreement:
    """`compared` are articles for the first two rows, and events that both have for the fields."""

    name: str
    compared: int
    agreed: int
    # Cohen's. None if both gave one and the same answer throughout.
    kappa: float | None

    @classmethod
    def of(cls, name: str, answers: Sequence[tuple[Hashable, Hashable]]) -> "Agreement":
        total, agreed = len(answers), sum(first == second for first, second in answers)
        firsts = Counter(first for first, _ in answers)
        by_chance = sum(firsts[second] for _, second in answers)
        room = total * total - by_chance
        return cls(name, total, agreed, (total * agreed - by_chance) / room if room else None)


def agreement(cursor: Cursor) -> list[Agreement]:
    """Empty until an article has been coded twice."""
    seconds = article_checks.finished(cursor, is_second=True)
    firsts = article_checks.finished(cursor, seconds)
    return compare([(first.events, seconds[key].events) for key, first in firsts.items()])


def compare(articles: Sequence[tuple[Events, Events]]) -> list[Agreement]:
    counts = [(_counted(first), _counted(second)) for first, second in articles]
    pairs = [pair for first, second in articles for pair in _paired(first, second)]
    rows = [
        Agreement.of("Any event", [(first > 0, second > 0) for first, second in counts]),
        Agreement.of("Number of events", counts),
        *(
            Agreement.of(
                one.label, [(_answer(a.facts[one]), _answer(b.facts[one])) for a, b in pairs]
            )
            for one in CORRECTABLE_FIELDS
        ),
    ]
    return [row for row in rows if row.compared]


def _counted(events: Events) -> int:
    return sum(event.facts.status == "new" for event in events)


def _paired(firsts: Events, seconds: Events) -> Iterator[tuple[ToldEvent, ToldEvent]]:
    """By their id, or else by their sentences. Values only tell the towns of one list apart."""
    ranked = sorted(
        (
            (is_same, len(shared) / len({*one.positions, *other.positions}), is_here, -a, -b)
            for a, one in enumerate(firsts)
            for b, other in enumerate(seconds)
            for is_same, shared, is_here in [_in_common(one, other)]
            if is_same or shared
        ),
        reverse=True,
    )
    free_firsts, free_seconds = dict(enumerate(firsts)), dict(enumerate(seconds))
    for *_, a, b in ranked:
        if -a in free_firsts and -b in free_seconds:
            yield free_firsts.pop(-a), free_seconds.pop(-b)


def _in_common(one: ToldEvent, other: ToldEvent) -> tuple[bool, set[int], bool]:
    is_same = one.event_id is not None and one.event_id == other.event_id
    return is_same, {*one.positions} & {*other.positions}, one.facts.place == other.facts.place


def _answer(value: Hashable) -> Hashable:
    """Without what is only a manner of writing it."""
    match value:
        case EventDate():
            return value.when
        case Place():
            return value.country_code, value.region, value.name
        case Size():
            return value.low, value.high
        case tuple():
            return frozenset(phrase.casefold() for phrase in value)
    return value
