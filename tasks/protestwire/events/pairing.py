"""Pairing coded events with those that were found, one to one."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from datetime import date

from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from protestwire import lang
from protestwire.places.gazetteer import candidates
from protestwire.places.spelling import key_of
from protestwire.schema.categories import CASUALTIES
from protestwire.schema.coded import CodedEvent, CodedPlace, CodedText
from protestwire.schema.fields import Facts
from protestwire.schema.places import SAME_PLACE_KM, Place

DAYS_OF_SLACK = 1
# A text that gives no day is taken to tell of the last few.
DAYS_BEFORE_UNDATED = 3
# More than any pair's differences, so that as many as possible are paired.
_UNPAIRED_COST = 1e6


@dataclass(frozen=True)
class CodedMention:
    """A coded event in one of its places. `text` is a position in the list of texts."""

    text: int
    event: CodedEvent
    place: CodedPlace
    published_on: date | None


@dataclass(frozen=True)
class FoundMention:
    """An event that was found, in one of its texts. `phrases` are its spans' roles and words."""

    text: int
    event_id: Hashable
    facts: Facts
    phrases: tuple[tuple[str, str], ...] = ()


# Each event, as its mentions.
CodedEvents = Sequence[Sequence[CodedMention]]
FoundEvents = Sequence[Sequence[FoundMention]]
Agreement = Callable[[CodedMention, Facts], bool]


def coded_events(texts: Sequence[CodedText], *, by_incident: bool) -> CodedEvents:
    """An event in several places stands for one in each."""
    events: dict[Hashable, list[CodedMention]] = defaultdict(list)
    for index, text in enumerate(texts):
        for number, event in enumerate(text.events):
            identity = (by_incident and event.incident) or (index, number)
            for place in event.places or [CodedPlace()]:
                mention = CodedMention(index, event, place, text.published_on)
                events[identity, event.status, place.country_code, place.name].append(mention)
    return list(events.values())


def found_events(found: Sequence[FoundMention], *, by_incident: bool) -> FoundEvents:
    """Unless incidents were coded, an event counts once for each text that tells of it."""
    events: dict[Hashable, list[FoundMention]] = defaultdict(list)
    for mention in found:
        events[mention.event_id, by_incident or mention.text].append(mention)
    return list(events.values())


def pair(coded: CodedEvents, found: FoundEvents, agrees: Agreement) -> dict[int, int]:
    """The most pairs that share a text and agree, as {found event's index: coded event's}."""
    in_text: dict[int, list[tuple[int, Facts]]] = defaultdict(list)
    for column, mentions in enumerate(found):
        for mention in mentions:
            in_text[mention.text].append((column, mention.facts))
    costs = {
        (row, column): 1.0 + _differences(wanted, facts)
        for row, event in enumerate(coded)
        for wanted in event
        for column, facts in in_text[wanted.text]
        if agrees(wanted, facts)
    }
    if not costs:
        return {}
    costs |= {(row, len(found) + row): _UNPAIRED_COST for row in range(len(coded))}
    matrix = csr_array((list(costs.values()), tuple(zip(*costs, strict=True))))
    pairs = zip(*min_weight_full_bipartite_matching(matrix), strict=True)
    return {int(column): int(row) for row, column in pairs if column < len(found)}


def loosely(coded: CodedMention, facts: Facts) -> bool:
    return coded.event.kind == facts.kind and _country_agrees(coded.place, facts.place)


def strictly(coded: CodedMention, facts: Facts) -> bool:
    return coded.event.kind == facts.kind and but_for_kind(coded, facts)


def but_for_kind(coded: CodedMention, facts: Facts) -> bool:
    return place_agrees(coded.place, facts.place) and date_agrees(coded, facts)


def date_agrees(coded: CodedMention, facts: Facts) -> bool:
    """Within a day of the coded period, or up to publication for an action that runs on."""
    event = coded.event
    if not event.days or not coded.published_on:
        return True
    if not facts.when:
        return False
    first, last = event.days
    if event.flags.get("is_ongoing"):
        last = max(last, coded.published_on)
    slack = DAYS_OF_SLACK if event.is_dated_by_text else DAYS_BEFORE_UNDATED
    return (first - facts.when.day).days <= slack and (facts.when.day - last).days <= DAYS_OF_SLACK


def place_agrees(coded: CodedPlace, found: Place | None) -> bool:
    """For a name that the gazetteer lacks, the country is enough."""
    if not _country_agrees(coded, found):
        return False
    if coded.precision == "country":
        return not found or found.precision != "city"
    meant = _meant(coded)
    return not meant or any(found and _is_same(place, found) for place in meant)


def named_places(coded: CodedPlace) -> list[Place]:
    """What the gazetteer has by that name, in that country."""
    name = key_of((coded.name or "").partition(",")[0])
    return [
        place
        for place, _ in (candidates(name, lang.default()) if name else ())
        if coded.country_code in (None, place.country_code)
        and coded.precision in (None, place.precision)
    ]


def _meant(coded: CodedPlace) -> list[Place]:
    code = coded.country_code or ""
    if coded.precision == "city" and coded.latitude is not None:
        return [Place(code, None, coded.name, None, coded.latitude, coded.longitude, "city")]
    if coded.region and (coded.precision == "region" or not coded.name):
        return [Place(code, coded.region, None, None, None, None, "region")]
    return named_places(coded)


def _is_same(meant: Place, found: Place) -> bool:
    if meant.precision == "country":
        return found.precision != "city"
    if meant.precision == "region":
        return _are_spelt_alike(meant.region, found.region)
    return found.precision == "city" and (
        _are_spelt_alike(meant.name, found.name) or meant.kilometres_to(found) <= SAME_PLACE_KM
    )


def _are_spelt_alike(one: str | None, other: str | None) -> bool:
    return key_of(one or "").replace(" ", "") == key_of(other or "").replace(" ", "")


def _country_agrees(coded: CodedPlace, found: Place | None) -> bool:
    return coded.country_code in (None, found and found.country_code)


def _differences(coded: CodedMention, facts: Facts) -> float:
    """Tells apart two events of one town and day, such as a march and its counter-protest."""
    event = coded.event
    counts = {name: getattr(facts, name) for name in CASUALTIES}
    counts["size"] = facts.size and facts.size.low
    return math.fsum(
        [
            100 * (not strictly(coded, facts)),
            50 * (event.status != facts.status),
            10 * (event.is_main is False),
            len(set(event.forms or ()) ^ set(facts.forms)),
            len(set(event.issues or ()) ^ set(facts.issues)),
            coded.place.name != (facts.place and facts.place.name),
            *(count != counts[name] for name, count in event.counts.items()),
        ]
    )
