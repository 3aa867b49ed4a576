"""Which report of an article stands for which of another version, or of its original."""

import hashlib
from collections.abc import Mapping, Sequence

from protestwire.events.content import likeness
from protestwire.events.places import are_apart
from protestwire.events.reports import Report

LIKENESS_OF_AN_EDIT = 0.5


def heir_of(old: Report, new: Mapping[int, Report]) -> int | None:
    """Positions alone would mislead once the text has been edited, so the words must agree too."""

    def is_related(report: Report) -> bool:
        alike = likeness(old.words, report.words) if old.words or report.words else 1.0
        shares_a_sentence = not set(old.positions).isdisjoint(report.positions)
        return alike >= LIKENESS_OF_AN_EDIT or (shares_a_sentence and alike > 0)

    return _most_like(old, {n: report for n, report in new.items() if is_related(report)})


def original_of(copy: Report, originals: Mapping[int, Report]) -> int | None:
    """None for an event that only the reprint mentions."""

    def is_related(report: Report) -> bool:
        is_elsewhere = are_apart(copy.facts.place, report.facts.place)
        return not is_elsewhere and (copy.words == report.words or bool(copy.words & report.words))

    return _most_like(copy, {n: report for n, report in originals.items() if is_related(report)})


def copies_in(printings: Sequence[Mapping[int, Report]]) -> dict[int, int | None]:
    """The reports of a story that only follow another, each with that other.

    The first printing speaks for the story, but a pinned report follows only one of its event.
    """
    first, *later = printings or [{}]
    originals = dict(first)
    links: dict[int, int | None] = {}
    for number, report in (pair for told in later for pair in told.items()):
        if not report.pinned_to:
            links[number] = original_of(report, originals)
        elif twins := {n: one for n, one in originals.items() if one.pinned_to == report.pinned_to}:
            links[number] = _most_like(report, twins)
        else:
            originals[number] = report
    return links


def event_to_join(report: Report, pinned: Sequence[Report]) -> str | None:
    """Of the checked events whose reports it is grouped with."""
    closest = _most_like(report, dict(enumerate(pinned)))
    return None if closest is None else pinned[closest].pinned_to


def _most_like(report: Report, others: Mapping[int, Report]) -> int | None:
    def closeness(number: int) -> tuple[object, ...]:
        other = others[number]
        return (
            likeness(report.words, other.words),
            other.facts.place == report.facts.place,
            other.facts.when == report.facts.when,
            len(set(report.positions).intersection(other.positions)),
            other.key,
        )

    return max(others, key=closeness, default=None)


def new_event_id(report: Report, attempt: int = 0) -> str:
    """Two databases that load the same news at once agree. The letters keep it text in Excel."""
    return "pw-" + hashlib.sha256(repr((report.key, attempt)).encode()).hexdigest()[:12]
