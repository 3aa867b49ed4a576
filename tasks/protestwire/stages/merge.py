"""Reports to events. Only the days around a changed report, in its country, are read."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, count

from protestwire.errors import ProtestwireError
from protestwire.events.days import told_days, widened
from protestwire.events.joining import sort_out
from protestwire.events.lineage import copies_in, new_event_id
from protestwire.events.merging import ReportGroup, facts_of, merge
from protestwire.events.stretches import Stretch, groups_in, stretches
from protestwire.places.countries import country_names
from protestwire.schema.dates import Period
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.schema.progress import OnProgress
from protestwire.stages import extract
from protestwire.stages.extract import by_article, extract_batch, extract_reports
from protestwire.stages.study import filling
from protestwire.store.database import Cursor, Database
from protestwire.store.events import event_backlog, event_checks, event_reports, events
from protestwire.store.events.event_reports import IS_LIVE, Reports

# One transaction. Many, since articles come in no order of date and each batch reads its days anew.
ARTICLES_AT_ONCE = 20_000
# Small stretches are written together.
REPORTS_PER_WRITE = 2_000


def settle_events(
    database: Database,
    report: OnProgress = lambda stage, done, total: None,
    *,
    with_backfills: bool = True,
) -> None:
    """Work off `event_backlog`. It can be killed, repeated or run twice at once."""
    extract_reports(database, with_backfills=with_backfills, report=partial(report, "code"))
    merge_reports(database, partial(report, "events"), with_backfills=with_backfills)


def merge_reports(
    database: Database, report: Callable[[int, int], None], *, with_backfills: bool
) -> None:
    """Those of the articles that have been coded."""
    with database.transaction() as cursor:
        done, total = 0, event_backlog.size(cursor, "merge", "", None, with_backfills)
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
        done += len(batch)
        report(min(done, total), total)
    filling.follow_the_coder(database)
    report(total, total)


def settle_articles(database: Database, article_ids: list[str], report: OnProgress) -> None:
    """The events of these articles alone, however many others wait."""
    total = len(article_ids)
    for start in range(0, total, extract.ARTICLES_AT_ONCE):
        with database.transaction() as cursor:
            extract_batch(cursor, article_ids[start : start + extract.ARTICLES_AT_ONCE])
        report("code", min(start + extract.ARTICLES_AT_ONCE, total), total)
    for start in range(0, total, ARTICLES_AT_ONCE):
        with database.transaction() as cursor:
            event_reports.lock(cursor)
            batch = article_ids[start : start + ARTICLES_AT_ONCE]
            _merge(cursor, list(event_backlog.take(cursor, "merge", batch)))
        report("events", start + len(batch), total)


def settle_now(cursor: Cursor, article_ids: list[str]) -> None:
    """The events of a few articles, in the caller's transaction."""
    for article_id, error in extract_batch(cursor, article_ids, is_repeated=True).items():
        raise ProtestwireError(f"Finding events fails on the article {article_id}: {error}")
    _merge(cursor, list(event_backlog.take(cursor, "merge", article_ids)))


def _merge(cursor: Cursor, article_ids: list[str]) -> None:
    stories = event_reports.printings(cursor, article_ids)
    _link_reprints(cursor, stories)
    # An original may have gained an older id from its reprint.
    changed = sorted({*article_ids, *chain(*stories)})
    events.hand_ids_to_survivors(cursor, changed)
    touched = event_checks.place_pinned(cursor, changed)

    undated = f"event_date IS NULL AND NOT is_added AND {IS_LIVE}"
    reports = event_reports.of_articles(cursor, changed, undated)
    groups = merge(reports.values())
    corrected: list[Report] = []
    for stretch in stretches(events.touched_days(cursor, changed)):
        around: Reports = {}
        found = groups_in(stretch, partial(_read, cursor, around))
        # Two stretches may both hold a long strike, and one write takes each event once.
        if len(reports) > REPORTS_PER_WRITE or not reports.keys().isdisjoint(around):
            touched |= _save(cursor, groups, reports, corrected)
            groups, reports, corrected = [], {}, []
        reports |= around
        groups += found
        corrected += event_checks.corrected_reports(cursor, _all_read(stretch, found))
    touched |= _save(cursor, groups, reports, corrected) | events.of_articles(cursor, changed)
    _save_checked(cursor, touched)
    events.tidy(cursor, changed, touched)


def _link_reprints(cursor: Cursor, stories: list[list[str]]) -> None:
    told = by_article(event_reports.of_articles(cursor, chain(*stories), "NOT is_withdrawn"))
    links: dict[int, int] = {}
    for story in stories:
        links |= copies_in([told[key] for key in story if key in told])
    originals = [number for reports in told.values() for number in reports if number not in links]
    event_reports.make_original(cursor, originals)
    event_reports.link_copies(cursor, links)


def _read(cursor: Cursor, stored: Reports, stretch: Stretch) -> list[Report]:
    """What is read is also added to `stored`."""
    stored |= event_reports.within(cursor, stretch)
    return list(stored.values())


def _all_read(stretch: Stretch, groups: list[ReportGroup]) -> Stretch:
    """With every day on which a corrected event may match one of the groups."""
    facts = (report.facts for group in groups for report in group)
    periods = [stretch.days, *(told_days(one.when.day, one.last_date) for one in facts if one.when)]
    days = Period(min(one.first for one in periods), max(one.last for one in periods))
    return replace(stretch, days=widened(days))


def _save(
    cursor: Cursor, groups: list[ReportGroup], reports: Reports, corrected: list[Report]
) -> set[str]:
    """Returns the events that lost a report, and the checked ones that may have gained one."""
    unpinned = {number: report for number, report in reports.items() if not report.pinned_to}
    number_of = {report.key: number for number, report in unpinned.items()}
    joined: dict[int, str] = {}
    if corrected or len(unpinned) < len(reports):
        were = event_reports.memberships(cursor, unpinned)
        groups, joining = sort_out(groups, corrected, {unpinned[n]: were[n] for n in unpinned})
        joined = {number_of[report.key]: event_id for report, event_id in joining.items()}
    members = [[number_of[report.key] for report in group] for group in groups]
    event_ids = _ids_of(cursor, members, reports)
    facts = dict(zip(event_ids, map(facts_of, groups), strict=True))
    event_of = {n: key for key, group in zip(event_ids, members, strict=True) for n in group}
    return _write(cursor, facts, event_of | joined) | set(joined.values())


def _save_checked(cursor: Cursor, event_ids: Iterable[str]) -> None:
    facts = {}
    for event_id, check in event_checks.standing(cursor, event_ids).items():
        if reports := event_reports.in_events(cursor, [event_id]):
            facts[event_id] = check.facts_from(list(reports.values()))
    _write(cursor, facts, {})


def _write(cursor: Cursor, facts: Mapping[str, Facts], event_of: Mapping[int, str]) -> set[str]:
    if codes := sorted({one.country_code for one in facts.values() if one.country_code}):
        names = country_names()
        events.add_countries(cursor, ((code, *names[code]) for code in codes))
    losing = events.save(cursor, facts, event_of)
    filling.fill_events(cursor, facts.keys() | losing)
    return losing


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
