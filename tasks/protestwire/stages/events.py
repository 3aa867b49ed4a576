"""Reports to events. Only the days around a changed report, in its kind and country, are read."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import chain, count

from protestwire.errors import ProtestwireError
from protestwire.events.lineage import copies_in, event_to_join, new_event_id
from protestwire.events.merging import LOOK_BACK, Group, facts_of, merge
from protestwire.events.places import country_names
from protestwire.events.reports import Facts
from protestwire.stages.extracting import by_article, extract_batch, extract_reports
from protestwire.store import event_backlog, event_checks, event_reports, events
from protestwire.store.database import Cursor, Database
from protestwire.store.event_reports import IS_LIVE, Reports, Stretch

# One transaction. Many, since articles come in no order of date and each batch reads its days anew.
ARTICLES_AT_ONCE = 20_000
LONGEST_STRETCH = timedelta(days=90)
# Small stretches are written together.
REPORTS_PER_WRITE = 2_000


def settle_events(
    database: Database,
    report: Callable[[int, int], None] = lambda done, total: None,
    *,
    with_backfills: bool = True,
) -> None:
    """Work off `event_backlog`. It can be killed, repeated or run twice at once."""
    with database.transaction() as cursor:
        done, total = 0, event_backlog.waiting(cursor)

    def count_batch(articles: int) -> None:
        nonlocal done
        done += articles
        report(min(done, total), total)

    extract_reports(database, with_backfills=with_backfills, on_batch=count_batch)
    while True:
        with database.transaction() as cursor:
            event_reports.lock(cursor)
            batch = event_backlog.next_batch(
                cursor, "merge", "", None, ARTICLES_AT_ONCE, with_backfills
            )
            if not batch:
                break
            event_backlog.take(cursor, "merge", batch)
            _merge(cursor, batch)
    report(total, total)


def settle_now(cursor: Cursor, article_ids: list[str]) -> None:
    """The events of a few articles, in the caller's transaction."""
    for article_id, error in extract_batch(cursor, article_ids).items():
        raise ProtestwireError(f"Finding events fails on the article {article_id}: {error}")
    _merge(cursor, list(event_backlog.take(cursor, "merge", article_ids)))


def _merge(cursor: Cursor, article_ids: list[str]) -> None:
    stories = event_reports.printings(cursor, article_ids)
    _link_reprints(cursor, stories)
    # An original may have gained an older id from its reprint.
    changed = sorted({*article_ids, *chain(*stories)})
    events.hand_ids_to_survivors(cursor, changed)
    touched = event_checks.place_pinned(cursor, changed)

    reports = event_reports.of_articles(cursor, changed, f"event_date IS NULL AND {IS_LIVE}")
    groups = merge(reports.values())
    for stretch in _stretches(events.touched_days(cursor, changed)):
        if len(reports) > REPORTS_PER_WRITE:
            touched |= _save(cursor, groups, reports)
            groups, reports = [], {}
        around = event_reports.within(cursor, _widened(stretch))
        reports |= around
        # So a later report joins a corrected event, whether it is right or repeats the mistake.
        told = [*around.values(), *event_checks.corrected_reports(cursor, _widened(stretch))]
        # The groups at the edges lack their own neighbours, and have not changed.
        groups += [group for group in merge(told) if _is_in(group, stretch)]
    touched |= _save(cursor, groups, reports) | events.of_articles(cursor, changed)
    _save_checked(cursor, touched)
    events.tidy(cursor, changed, touched)


def _link_reprints(cursor: Cursor, stories: list[list[str]]) -> None:
    told = by_article(event_reports.of_articles(cursor, chain(*stories), "NOT is_withdrawn"))
    links: dict[int, int | None] = {}
    for story in stories:
        links |= copies_in([told[key] for key in story if key in told])
    originals = [number for reports in told.values() for number in reports if number not in links]
    event_reports.make_original(cursor, originals)
    event_reports.link_copies(cursor, links)


def _stretches(days: Sequence[tuple[str, str, date]]) -> Iterator[Stretch]:
    """The days whose groups may have changed, each in one stretch."""
    stretch = None
    for kind, country_code, day in days:
        near = _widened(Stretch(kind, country_code, day, day))
        if stretch and (stretch.kind, stretch.country_code) == (kind, country_code):
            if near.last <= stretch.last:
                continue
            is_close = near.first - stretch.last <= 2 * LOOK_BACK
            if is_close and near.last - stretch.first < LONGEST_STRETCH:
                stretch = replace(stretch, last=near.last)
                continue
            near = replace(near, first=max(near.first, stretch.last + timedelta(days=1)))
        if stretch:
            yield stretch
        stretch = near
    if stretch:
        yield stretch


def _widened(stretch: Stretch) -> Stretch:
    first = max(stretch.first, date.min + LOOK_BACK) - LOOK_BACK
    return replace(stretch, first=first, last=min(stretch.last, date.max - LOOK_BACK) + LOOK_BACK)


def _is_in(group: Group, stretch: Stretch) -> bool:
    when = group[0].facts.when
    return when is not None and stretch.first <= when.day <= stretch.last


def _save(cursor: Cursor, groups: list[Group], reports: Reports) -> set[str]:
    """Returns the events that lost a report, and the checked ones that may have gained one."""
    number_of = {report.key: number for number, report in reports.items() if not report.pinned_to}
    free = []
    joined: dict[int, str] = {}
    for group in groups:
        if pinned := [report for report in group if report.pinned_to]:
            others = (report for report in group if not report.pinned_to)
            joined |= {number_of[one.key]: str(event_to_join(one, pinned)) for one in others}
        else:
            free.append(group)
    members = [[number_of[report.key] for report in group] for group in free]
    event_ids = _ids_of(cursor, members, reports)
    facts = dict(zip(event_ids, map(facts_of, free), strict=True))
    event_of = {n: key for key, group in zip(event_ids, members, strict=True) for n in group}
    return _write(cursor, facts, event_of | joined) | set(joined.values())


def _save_checked(cursor: Cursor, event_ids: Iterable[str]) -> None:
    checks = event_checks.standing(cursor, event_ids)
    facts = {}
    for event_id, check in checks.items():
        if told := event_reports.in_events(cursor, [event_id]).values():
            facts[event_id] = check.overrule(facts_of(sorted(told, key=lambda one: one.key)))
    _write(cursor, facts, {})


def _write(cursor: Cursor, facts: Mapping[str, Facts], event_of: Mapping[int, str]) -> set[str]:
    if codes := sorted({one.country_code for one in facts.values() if one.country_code}):
        names = country_names()
        events.add_countries(cursor, ((code, *names[code]) for code in codes))
    return events.save(cursor, facts, event_of)


def _ids_of(cursor: Cursor, groups: list[list[int]], reports: Reports) -> list[str]:
    """The oldest id that any report of the group holds, or else a new one."""
    attempts = count()
    while True:
        held = events.ids_held(cursor, (number for group in groups for number in group))
        nameless = [group[0] for group in groups if held.keys().isdisjoint(group)]
        if not nameless:
            return [min(held[number] for number in group if number in held)[1] for group in groups]
        attempt = next(attempts)
        events.issue(
            cursor, {number: new_event_id(reports[number], attempt) for number in nameless}
        )
