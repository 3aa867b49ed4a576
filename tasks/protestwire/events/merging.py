"""Reports to events. The result depends on the reports, not on their order.

Two reports are linked if they seem to tell of one event. The groups within a set of linked reports
depend on that set and on the crowds that it touches, so a change needs only its own days to be
merged again.
"""

import gc
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from itertools import chain

from protestwire.events.candidates import batches, pairs_in
from protestwire.events.clusters import Clusters, root
from protestwire.events.days import LASTING_FORMS
from protestwire.events.sameness import Profile, sameness
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.schema.merge_rules import fairly_often
from protestwire.schema.places import vagueness

ReportGroup = list[Report]


def merge(reports: Iterable[Report]) -> list[ReportGroup]:
    """Each group begins with the report that gives the event its date."""
    groups = (group for linked in linked_groups(reports) for group in linked)
    return sorted(groups, key=lambda group: group[0].key)


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """Merging makes many objects and no cycles. Searching them again and again is not linear."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_garbage_collection()
def linked_groups(reports: Iterable[Report]) -> list[list[ReportGroup]]:
    """The groups of each set of linked reports."""
    ordered = sorted(reports, key=lambda report: (report.key, report.facts.kind or ""))
    profiles = [Profile.of(report) for report in ordered]
    alike = batches(profiles)
    crowded = {n for some in alike for batch in some if batch.is_crowd for n in batch.numbers}
    clusters = Clusters(profiles, crowded)
    links = []
    for pairs, for_place in chain.from_iterable(map(pairs_in, alike)):
        for one, other in pairs:
            if (weight := sameness(profiles[one], profiles[other], for_place)) is not None:
                clusters.note(one, other, weight)
                if weight > 0:
                    links.append((-weight, min(one, other), max(one, other)))

    # The strongest links come first, so that a vague report goes with the event it fits best.
    set_of = list(range(len(profiles)))
    for _, one, other in sorted(links):
        set_of[root(set_of, one)] = root(set_of, other)
        clusters.join_if_alike(one, other)

    sets = defaultdict(list)
    for numbers in clusters.members():
        group = _with_leader_first([ordered[number] for number in numbers])
        sets[root(set_of, numbers[0])].append(group)
    return list(sets.values())


def facts_of(group: Sequence[Report]) -> Facts:
    """Each field by its own rule. The group's first report leads."""
    told = (group[0], *sorted(group[1:], key=lambda report: report.key))
    facts = Facts.merged([(report.facts, report.published_on) for report in told])
    if facts.kind == "armed_militancy":
        facts = replace(facts, issues=(), met_force=None)
    return replace(facts, last_date=_last_date(facts, [report.facts for report in told]))


def _last_date(merged: Facts, told: Sequence[Facts]) -> date | None:
    if not merged.when or not _runs_on(told):
        return None
    # A later day's report of a strike shows that it went on, whether or not it says so.
    days = [facts.when.day for facts in told if facts.when and not facts.is_date_assumed]
    last = max([merged.last_date or merged.when.day, *days])
    return last if last > merged.when.last_day else merged.last_date


def _runs_on(told: Sequence[Facts]) -> bool:
    """One report among many does not make a day's event last."""
    return bool(
        fairly_often(
            bool(facts.is_ongoing or facts.last_date or LASTING_FORMS.intersection(facts.forms))
            for facts in told
        )
    )


def _with_leader_first(reports: ReportGroup) -> ReportGroup:
    """What runs on is dated by its earliest report, and a day's event by most of those that say."""
    if len(reports) == 1:
        return reports
    ordered = sorted(reports, key=_earliest_first)
    if _runs_on([report.facts for report in ordered]):
        return ordered
    dates = [report.facts.date for report in ordered]
    votes = Counter(one if one and one.precision == "day" else None for one in dates)
    del votes[None]
    return sorted(ordered, key=lambda report: -votes[report.facts.date])


def _earliest_first(report: Report) -> tuple[object, ...]:
    facts = report.facts
    last_day = facts.when.last_day.toordinal() if facts.when else 0
    return last_day, facts.is_date_assumed, vagueness(facts.place), -len(report.words), report.key
