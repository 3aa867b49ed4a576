"""Which reports join a checked event. Only a person makes another event's reports do so."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from protestwire.events.lineage import event_to_join
from protestwire.events.merging import ReportGroup, merge
from protestwire.schema.events import Report

# For a checked event, where a report has to choose between two.
MOST_SPEAKING = 20

# A group's pinned reports, by their event.
Pinned = dict[str, list[Report]]


@dataclass(frozen=True)
class Membership:
    """Where a report that is not pinned has been until now."""

    event_id: str | None = None
    is_checked: bool = False
    # Whether an id goes with it, as it was once an event of its own.
    holds_an_id: bool = False


def sort_out(
    groups: Sequence[ReportGroup],
    corrected: Sequence[Report],
    memberships: Mapping[Report, Membership],
) -> tuple[list[ReportGroup], dict[Report, str]]:
    """The groups that are unchecked events, and the checked event of each other free report.

    `groups` are of the reports as they were coded, so that no correction regroups them.
    `corrected` are pinned reports as people say that they should be. So later news joins a
    corrected event, whether it is right or repeats the mistake.
    """
    free: list[ReportGroup] = []
    joined: dict[Report, str] = {}
    of_other_events: ReportGroup = []
    for group in groups:
        if not (pinned := _pinned_in(group)):
            free.append(group)
            continue
        for report in (one for one in group if not one.pinned_to):
            was = memberships[report]
            if was.event_id and not was.is_checked:
                of_other_events.append(report)
            else:
                joined[report] = _choice(report, was, pinned)
    if of_other_events:
        free = merge([*of_other_events, *(report for group in free for report in group)])

    def is_unattached(report: Report) -> bool:
        was = memberships[report]
        return was.is_checked or not (was.event_id or was.holds_an_id)

    unattached = [group for group in free if corrected and all(map(is_unattached, group))]
    matches = _matches([report for group in unattached for report in group], corrected)
    for group in unattached:
        if first := next((report for report in group if report in matches), None):
            joined |= dict.fromkeys(group, _choice(first, memberships[first], matches[first]))
    return [group for group in free if group[0] not in joined], joined


def _matches(reports: Sequence[Report], corrected: Sequence[Report]) -> dict[Report, Pinned]:
    """The corrected reports that each is grouped with, if any."""
    return {
        report: pinned
        for group in (merge([*reports, *corrected]) if reports else ())
        if (pinned := _pinned_in(group))
        for report in group
        if not report.pinned_to
    }


def _pinned_in(group: ReportGroup) -> Pinned:
    pinned: Pinned = {}
    for report in group:
        if report.pinned_to:
            pinned.setdefault(report.pinned_to, []).append(report)
    return pinned


def _choice(report: Report, was: Membership, pinned: Pinned) -> str:
    if was.event_id in pinned:
        return was.event_id
    if len(pinned) == 1:
        return next(iter(pinned))
    speaking = [one for reports in pinned.values() for one in reports[:MOST_SPEAKING]]
    return str(event_to_join(report, speaking))
