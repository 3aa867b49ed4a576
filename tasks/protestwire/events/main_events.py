"""The figures for a list of events that says which are each article's own news."""

from collections.abc import Sequence

from protestwire.events import pairing
from protestwire.events.pairing import CodedMention, FoundMention
from protestwire.schema.coded import CodedText
from protestwire.schema.fields import Facts


def count_main_events(
    texts: Sequence[CodedText], mentions: Sequence[FoundMention]
) -> dict[str, tuple[int, int]]:
    """Each figure as a count and its total. An event matches one listed event in each article."""
    coded = pairing.coded_events(texts, by_incident=False)
    found = pairing.found_events(mentions, by_incident=False)
    pairs = [
        (coded[row][0], found[column][0])
        for column, row in pairing.pair(coded, found, _matches).items()
    ]
    main = [listed for listed, *_ in coded if listed.event.is_main]
    hits = [(one, got) for one, got in pairs if one.event.is_main and got.facts.status == "new"]
    placed = sum(_has_place(listed, got.facts) for listed, got in hits)
    produced = {mention.event_id for mention in mentions if mention.facts.status == "new"}
    return {
        "main events found": (len(hits), len(main)),
        "right place, of main events that list one": (placed, _count_named(main)),
        "right place, of those that were found": (placed, _count_named([one for one, _ in hits])),
        "events produced that are listed": (
            len(produced & {got.event_id for _, got in pairs}),
            len(produced),
        ),
        "listed events found": (len(pairs), len(coded)),
    }


def _count_named(listed: Sequence[CodedMention]) -> int:
    return sum(bool(one.place.name) for one in listed)


def _matches(listed: CodedMention, facts: Facts) -> bool:
    first, last = listed.event.days or (None, None)
    if first and first == last and not (facts.when and abs((first - facts.when.day).days) <= 1):
        return False
    return pairing.loosely(listed, facts)


def _has_place(listed: CodedMention, facts: Facts) -> bool:
    """By any name that the gazetteer has for it. A nearby town is wrong."""
    found = facts.place
    return found is not None and any(
        found.precision == place.precision != "country" and place.contains(found)
        for place in pairing.named_places(listed.place)
    )
