"""Which report of an article stands for which of another version, or of its original."""

import hashlib
from collections.abc import Mapping, Sequence

from protestwire.events.content import likeness
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.schema.places import are_apart

LIKENESS_OF_AN_EDIT = 0.5
# Beside the share of sentences and of words that two reports have in common.
WEIGHT_OF_A_FACT = 0.3


def successor_of(old: Report, new: Mapping[int, Report]) -> int | None:
    """Positions alone would mislead once the text has been edited, so the words must agree too."""

    def is_related(report: Report) -> bool:
        alike = likeness(old.words, report.words) if old.words or report.words else 1.0
        shares_a_sentence = not set(old.positions).isdisjoint(report.positions)
        return alike >= LIKENESS_OF_AN_EDIT or (shares_a_sentence and alike > 0)

    return _most_like(old, {n: report for n, report in new.items() if is_related(report)})


def successor_in_same_text(old: Report, new: Mapping[int, Report]) -> int | None:
    """Another coder may choose other words and other sentences, but seldom wholly."""

    def is_related(report: Report) -> bool:
        return not set(old.positions).isdisjoint(report.positions) or tell_the_same(old, report)

    related = [number for number, report in new.items() if is_related(report)]
    best = max(related, key=lambda number: resemblance(old, new[number]), default=None)
    return successor_of(old, new) if best is None else best


def tell_the_same(one: Report, other: Report) -> bool:
    """Of two readings of one article, whatever their sentences."""
    return all(_agreements(one.facts, other.facts)) and not one.words.isdisjoint(other.words)


def resemblance(one: Report, other: Report) -> tuple[float, bool]:
    """Of two readings of one article. It is greatest for the very same report."""
    ours, theirs = set(one.positions), set(other.positions)
    agreements = [*_agreements(one.facts, other.facts), one.facts.place == other.facts.place]
    shared = len(ours & theirs) / len(ours | theirs)
    alike = shared + likeness(one.words, other.words) + WEIGHT_OF_A_FACT * sum(agreements)
    return alike, one.tie_breaker == other.tie_breaker


def _agreements(one: Facts, other: Facts) -> tuple[bool, ...]:
    return (
        one.status == other.status,
        one.kind == other.kind,
        bool(one.place and other.place and one.place.agrees_with(other.place)),
        bool(one.when and other.when and one.when.overlaps(other.when)),
    )


def copies_in(printings: Sequence[Mapping[int, Report]]) -> dict[int, int]:
    """The reports of a story that only follow another, each with that other.

    The earliest printing that tells of an event speaks for it. A pinned report follows only one of
    its own event.
    """
    first, *later = printings or [{}]
    originals = dict(first)
    links: dict[int, int] = {}
    for told in later:
        links |= _originals_of({n: one for n, one in told.items() if not one.pinned_to}, originals)
        for number, report in told.items():
            if report.pinned_to:
                twins = {
                    n: one for n, one in originals.items() if one.pinned_to == report.pinned_to
                }
                if (twin := _most_like(report, twins)) is not None:
                    links[number] = twin
        originals |= {number: report for number, report in told.items() if number not in links}
    return links


def _originals_of(copies: Mapping[int, Report], originals: Mapping[int, Report]) -> dict[int, int]:
    """Of one reprint's reports. One that is left out tells of an event that the reprint adds."""
    pairs = sorted(
        (
            (not are_apart(copy.facts.place, old.facts.place), _closeness(copy, old), ours, theirs)
            for ours, copy in copies.items()
            for theirs, old in originals.items()
        ),
        reverse=True,
    )
    links: dict[int, int] = {}
    for is_near, _, ours, theirs in pairs:
        copy, old = copies[ours].words, originals[theirs].words
        is_alike = copy == old or likeness(copy, old) >= LIKENESS_OF_AN_EDIT
        if theirs in links.values():
            is_copy = is_near and is_alike
        else:
            # The same words may be placed otherwise, by another outlet's home.
            is_copy = is_alike or (is_near and not copy.isdisjoint(old))
        if is_copy:
            links.setdefault(ours, theirs)
    return links


def event_to_join(report: Report, pinned: Sequence[Report]) -> str | None:
    """Of the checked events whose reports it is grouped with."""
    closest = _most_like(report, dict(enumerate(pinned)))
    return None if closest is None else pinned[closest].pinned_to


def _most_like(report: Report, others: Mapping[int, Report]) -> int | None:
    return max(others, key=lambda number: _closeness(report, others[number]), default=None)


def _closeness(report: Report, other: Report) -> tuple[object, ...]:
    return (
        likeness(report.words, other.words),
        other.facts.place == report.facts.place,
        other.facts.when == report.facts.when,
        len(set(report.positions).intersection(other.positions)),
        other.tie_breaker == report.tie_breaker,
        other.key,
    )


def new_event_id(report: Report, attempt: int = 0) -> str:
    """Two databases that load the same news at once agree. The letters keep it text in Excel."""
    return "pw-" + hashlib.sha256(repr((report.key, attempt)).encode()).hexdigest()[:12]
