"""Reports to events. The result depends on the reports, not on their order.

Two reports are linked if they seem to tell of one event. The groups within a set of linked reports
depend on that set alone, so a change needs only its own sets to be merged again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import groupby

from protestwire.events.days import LASTING_FORMS, REACH
from protestwire.events.sameness import TOLD_APART, Profile, place_weight, sameness, telling_toll
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.schema.merge_rules import fairly_often
from protestwire.schema.places import Place, are_apart, vagueness

ReportGroup = list[Report]

# A report is compared with so many of one place and day, so that a big story's cost stays linear.
MOST_COMPARED = 100


def merge(reports: Iterable[Report]) -> list[ReportGroup]:
    """Each group begins with the report that gives the event its date."""
    groups = (group for linked in linked_groups(reports) for group in linked)
    return sorted(groups, key=lambda group: group[0].key)


def linked_groups(reports: Iterable[Report]) -> list[list[ReportGroup]]:
    """The groups of each set of linked reports."""
    ordered = sorted(reports, key=lambda report: (report.key, report.facts.kind or ""))
    profiles = [Profile.of(report) for report in ordered]
    clusters = [_Cluster.of(number, profile) for number, profile in enumerate(profiles)]
    links = []
    for one, other, weight in _compared(profiles):
        clusters[one].weights[other] = clusters[other].weights[one] = weight
        if weight > 0:
            links.append((-weight, one, other))

    # The strongest links come first, so that a vague report goes with the event it fits best.
    cluster_of, set_of = list(range(len(profiles))), list(range(len(profiles)))
    for _, one, other in sorted(links):
        set_of[_root(set_of, one)] = _root(set_of, other)
        kept, gone = sorted((_root(cluster_of, one), _root(cluster_of, other)))
        if kept != gone and clusters[kept].may_take(clusters[gone]):
            clusters[kept].take(clusters[gone], clusters)
            cluster_of[gone] = kept

    sets = defaultdict(list)
    for number, cluster in enumerate(clusters):
        if cluster_of[number] == number:
            sets[_root(set_of, number)].append(_with_leader_first(cluster.reports))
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


@dataclass
class _Cluster:
    number: int
    reports: list[Report]
    places: set[Place | None]
    # The days that all of its reports allow for.
    earliest: int
    latest: int
    runs_on: bool
    tolls: set[int | None]
    # For each other cluster, the sum of the weights between their reports.
    weights: dict[int, float] = field(default_factory=dict)

    @classmethod
    def of(cls, number: int, profile: Profile) -> "_Cluster":
        facts, days = profile.report.facts, profile.days
        runs_on = days.runs_on or not LASTING_FORMS.isdisjoint(facts.forms)
        tolls = {telling_toll(facts)} - {None}
        return cls(
            number, [profile.report], {facts.place}, days.earliest, days.latest, runs_on, tolls
        )

    def may_take(self, other: "_Cluster") -> bool:
        """A report that names no town or day does not make one event of two that do."""
        if self.weights[other.number] <= 0:
            return False
        gap = max(self.earliest, other.earliest) - min(self.latest, other.latest)
        if gap > bool(self.tolls & other.tolls) and not (self.runs_on or other.runs_on):
            return False
        if any(are_apart(ours, theirs) for ours in self.places for theirs in other.places):
            self.weights[other.number] = other.weights[self.number] = TOLD_APART
            return False
        return True

    def take(self, other: "_Cluster", clusters: Sequence["_Cluster"]) -> None:
        self.reports += other.reports
        self.places |= other.places
        self.earliest = max(self.earliest, other.earliest)
        self.latest = min(self.latest, other.latest)
        self.runs_on |= other.runs_on
        self.tolls |= other.tolls
        for number, weight in other.weights.items():
            del clusters[number].weights[other.number]
            if number != self.number:
                both = self.weights.get(number, 0.0) + weight
                self.weights[number] = clusters[number].weights[self.number] = both
        other.weights.clear()


def _compared(profiles: Sequence[Profile]) -> Iterator[tuple[int, int, float]]:
    """The pairs of one status and country whose places agree and whose days are within reach."""
    alike: dict[object, list[int]] = defaultdict(list)
    for number in sorted(range(len(profiles)), key=lambda number: profiles[number].days.first):
        report = profiles[number].report
        # Nothing shows that two articles tell of the same undated event.
        article_id = None if report.facts.when else report.article_id
        alike[report.facts.status, report.facts.country_code, article_id].append(number)
    for numbers in alike.values():
        for one, other, for_place in _within_reach(numbers, profiles):
            if (weight := sameness(profiles[one], profiles[other], for_place)) is not None:
                yield min(one, other), max(one, other), weight


def _within_reach(
    numbers: Sequence[int], profiles: Sequence[Profile]
) -> Iterator[tuple[int, int, float]]:
    """Of reports in the order of their first days. Each pair comes with its places' weight."""
    # By place and first day.
    recent: dict[tuple[Place | None, int], list[int]] = {}
    for first, starting in groupby(numbers, lambda number: profiles[number].days.first):
        recent = {
            key: kept
            for key, some in recent.items()
            if (kept := [one for one in some if profiles[one].days.last >= first - REACH])
        }
        for number in starting:
            here = profiles[number].report.facts.place
            for (there, _), others in recent.items():
                if not are_apart(here, there):
                    for_place = place_weight(here, there)
                    yield from ((number, other, for_place) for other in others[-MOST_COMPARED:])
            recent.setdefault((here, first), []).append(number)


def _root(parents: list[int], number: int) -> int:
    while parents[number] != number:
        parents[number] = parents[parents[number]]
        number = parents[number]
    return number


def _with_leader_first(reports: Iterable[Report]) -> ReportGroup:
    """What runs on is dated by its earliest report, and a day's event by most of those that say."""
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
