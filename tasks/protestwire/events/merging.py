"""Reports of one kind and country to events. The result depends on the reports, not their order.

Reports of the same date are grouped first. One that has only its day of publication then joins a
group of the few days before, if it can. So a report affects no group more than `LOOK_BACK` away.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta

from protestwire.events.actors import GENERIC_GROUPS
from protestwire.events.content import likeness
from protestwire.events.dates import When
from protestwire.events.places import Place, are_apart
from protestwire.events.reports import Facts, Report
from protestwire.events.sizes import Size

LOOK_BACK = timedelta(days=3)
# The less the place and the day prove, the more the content must.
LIKENESS_IN_ONE_TOWN = 0.15
LIKENESS_IN_ONE_AREA = 0.25
LIKENESS_NOWHERE = 0.5
MORE_FOR_ANOTHER_DAY = 0.1
MOST_ACTORS = 12

Group = list[Report]


def merge(reports: Iterable[Report]) -> list[Group]:
    """Each group begins with the report that gives the event its date."""
    dated: dict[When, list[Report]] = defaultdict(list)
    assumed: dict[When, list[Report]] = defaultdict(list)
    alone = []
    for report in sorted(reports, key=_surest_place_first):
        if (when := report.facts.when) is None:
            alone.append([report])
        else:
            (assumed if report.facts.is_date_assumed else dated)[when].append(report)

    groups = {when: _grouped(alike) for when, alike in dated.items()}
    followers: dict[int, list[Report]] = defaultdict(list)
    for when, alike in assumed.items():
        days = range(min(LOOK_BACK.days + 1, when.day.toordinal()))
        recent = [
            g for back in days for g in groups.get(When(when.day - timedelta(back), "day"), [])
        ]
        left = []
        for report in alike:
            if home := _best_group(report, recent):
                followers[id(home)].append(report)
            else:
                left.append(report)
        alone += _grouped(left)
    joined = (group + followers[id(group)] for alike in groups.values() for group in alike)
    return sorted([*joined, *alone], key=lambda group: group[0].key)


def facts_of(group: Sequence[Report]) -> Facts:
    """The first report's date, the most exact place, and everybody's sizes and actors."""
    told = [report.facts for report in (group[0], *sorted(group[1:], key=lambda r: r.key))]
    places = Counter(facts.place for facts in told)
    return replace(
        told[0],
        place=min(places, key=lambda place: (vagueness(place), -places[place])),
        size=widest(facts.size for facts in told),
        organisations=commonest(facts.organisations for facts in told),
        participants=commonest(facts.participants for facts in told),
        confidence=max(facts.confidence for facts in told),
    )


def vagueness(place: Place | None) -> int:
    return ("city", "region", "country").index(place.precision) if place else 3


def widest(sizes: Iterable[Size | None]) -> Size | None:
    known = [size for size in sizes if size]
    if not known:
        return None
    return replace(max(known, key=lambda size: size.high), low=min(size.low for size in known))


def commonest(names: Iterable[Sequence[str]]) -> tuple[str, ...]:
    counts = Counter(name for some in names for name in some)
    return tuple(name for name, _ in counts.most_common(MOST_ACTORS))


def have_other_participants(one: Iterable[str], other: Iterable[str]) -> bool:
    ours, theirs = (
        {group.split()[-1] for group in groups if group not in GENERIC_GROUPS}
        for groups in (one, other)
    )
    return bool(ours and theirs) and ours.isdisjoint(theirs)


def _surest_place_first(report: Report) -> tuple[object, ...]:
    return vagueness(report.facts.place), -len(report.words), report.key


def _grouped(reports: list[Report]) -> list[Group]:
    groups: list[Group] = []
    for report in reports:
        if not (home := _best_group(report, groups)):
            groups.append([report])
            continue
        # A full report may show that two brief ones, which share little, tell of one event.
        while other := _best_group(report, [g for g in groups if _may_unite(g, home)]):
            groups.remove(other)
            home += other
        home.append(report)
    return groups


def _may_unite(one: Group, other: Group) -> bool:
    ours, theirs = (
        [name for r in group for name in r.facts.participants] for group in (one, other)
    )
    is_allowed = one is not other and all(_may_join(report, other) for report in one)
    return is_allowed and not have_other_participants(ours, theirs)


def _best_group(report: Report, groups: list[Group]) -> Group | None:
    best, widest_margin = None, 0.0
    for group in groups:
        if _may_join(report, group):
            margin = max(_margin(report, member) for member in group)
            if margin > widest_margin:
                best, widest_margin = group, margin
    return best


def _may_join(report: Report, group: Group) -> bool:
    """What one article tells apart stays apart."""
    is_elsewhere = are_apart(report.facts.place, group[0].facts.place)
    return not is_elsewhere and all(member.article_id != report.article_id for member in group)


def _margin(one: Report, other: Report) -> float:
    """By how much their content is more alike than it needs to be."""
    ours, theirs = one.facts, other.facts
    vaguest = max(vagueness(ours.place), vagueness(theirs.place))
    needed = (LIKENESS_IN_ONE_TOWN, LIKENESS_IN_ONE_AREA, LIKENESS_IN_ONE_AREA, LIKENESS_NOWHERE)[
        vaguest
    ]
    if ours.when != theirs.when or (ours.when and ours.when.precision != "day"):
        needed += MORE_FOR_ANOTHER_DAY
    if have_other_participants(ours.participants, theirs.participants):
        return 0.0
    return likeness(one.words, other.words) - needed
