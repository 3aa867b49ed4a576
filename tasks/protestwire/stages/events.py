"""Reports to events. Only the days around a changed report, in its kind and country, are read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import chain, count

from protestwire.events.lineage import new_event_id, original_of
from protestwire.events.merging import LOOK_BACK, Group, facts_of, merge
from protestwire.events.places import country_names
from protestwire.stages.extracting import by_article, extract_reports
from protestwire.store import event_backlog, event_reports, events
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


def _merge(cursor: Cursor, article_ids: list[str]) -> None:
    stories = event_reports.printings(cursor, article_ids)
    _link_reprints(cursor, stories)
    # An original may have gained an older id from its reprint.
    changed = sorted({*article_ids, *chain(*stories)})
    events.hand_ids_to_survivors(cursor, changed)

    reports = event_reports.of_articles(cursor, changed, f"event_date IS NULL AND {IS_LIVE}")
    groups = merge(reports.values())
    weakened: set[str] = set()
    for stretch in _stretches(events.touched_days(cursor, changed)):
        if len(reports) > REPORTS_PER_WRITE:
            weakened |= _save(cursor, groups, reports)
            groups, reports = [], {}
        around = event_reports.within(cursor, _widened(stretch))
        reports |= around
        # The groups at the edges lack their own neighbours, and have not changed.
        groups += [group for group in merge(around.values()) if _is_in(group, stretch)]
    events.tidy(cursor, changed, weakened | _save(cursor, groups, reports))


def _link_reprints(cursor: Cursor, stories: list[list[str]]) -> None:
    """The first printing that reports any event speaks for the story."""
    told = by_article(event_reports.of_articles(cursor, chain(*stories), "NOT is_withdrawn"))
    originals: list[int] = []
    links: dict[int, int | None] = {}
    for story in stories:
        first, *later = [told[key] for key in story if key in told] or [{}]
        originals += first
        links |= {n: original_of(copy, first) for copies in later for n, copy in copies.items()}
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
    number_of = {report.key: number for number, report in reports.items()}
    members = [[number_of[report.key] for report in group] for group in groups]
    event_ids = _ids_of(cursor, members, reports)
    facts = dict(zip(event_ids, map(facts_of, groups), strict=True))
    if codes := sorted({one.country_code for one in facts.values() if one.country_code}):
        names = country_names()
        events.add_countries(cursor, ((code, *names[code]) for code in codes))
    pairs = zip(event_ids, members, strict=True)
    return events.save(cursor, facts, {n: event_id for event_id, group in pairs for n in group})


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
