"""Event articles to their reports of events."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping

from protestwire.errors import ProtestwireError, first_line
from protestwire.events import places
from protestwire.events.extraction import extract, recognise
from protestwire.events.lineage import heir_of
from protestwire.events.pins import PinnedArticle
from protestwire.events.reports import Report
from protestwire.stages.verdicts import verdicts
from protestwire.store import backlog, event_backlog, event_checks, event_reports, events
from protestwire.store.database import Cursor, Database
from protestwire.store.event_reports import Reports
from protestwire.text.cleaning import storable

log = logging.getLogger(__name__)

ARTICLES_AT_ONCE = 250


def extract_reports(
    database: Database,
    first: str = "",
    last: str | None = None,
    *,
    with_backfills: bool = True,
    on_batch: Callable[[int], None] = lambda articles: None,
) -> None:
    """Of the waiting articles from one id to another. It can be killed, or run twice at once."""
    while True:
        with database.transaction() as cursor:
            batch = event_backlog.next_batch(
                cursor, "extract", first, last, ARTICLES_AT_ONCE, with_backfills
            )
            if not batch:
                return
            extract_batch(cursor, batch)
        on_batch(len(batch))
        # The least id that is greater. An article that fails is left for the next run.
        first = batch[-1] + " "


def by_article(reports: Mapping[int, Report]) -> dict[str, Reports]:
    grouped: dict[str, Reports] = defaultdict(dict)
    for number, report in reports.items():
        grouped[report.article_id][number] = report
    return grouped


def extract_batch(cursor: Cursor, batch: list[str]) -> dict[str, str]:
    """Returns the error of each article on which it fails."""
    backlog.lock(cursor, batch)
    taken = event_backlog.take(cursor, "extract", batch)
    pinned = _pinned(cursor, list(taken))
    stories = [
        pinned[story.article_id].as_seen(story) if story.article_id in pinned else story
        for story in event_reports.stories(cursor, list(taken), list(pinned))
    ]
    if stories:
        places.prepare()
    found: list[Report] = []
    errors = {}
    for story, entities in zip(stories, recognise(stories), strict=True):
        try:
            reports = extract(story, entities)
            checked = pinned.get(story.article_id)
            found += checked.overrule(story, reports) if checked else reports
        except ProtestwireError:
            raise
        except Exception as error:
            # Whatever one text does to the code, the others must have their events.
            errors[story.article_id] = storable(f"{type(error).__name__}: {first_line(error)}")
            log.warning("Finding events failed on the article %s: %s", story.article_id, error)

    done = [article_id for article_id in taken if article_id not in errors]
    event_reports.lock(cursor)
    former = event_reports.of_articles(cursor, done)
    event_reports.withdraw(cursor, done)
    added = by_article(event_reports.add(cursor, found))
    heirs = {number: heir_of(old, added[old.article_id]) for number, old in former.items()}
    event_reports.bequeath(cursor, {number: heir for number, heir in heirs.items() if heir})
    # Now, since another article's merge may regroup these days before this one's.
    events.hand_ids_to_survivors(cursor, done)
    event_backlog.pass_on(cursor, taken, errors)
    return errors


def _pinned(cursor: Cursor, article_ids: list[str]) -> dict[str, PinnedArticle]:
    pins = event_checks.pins_in(cursor, article_ids)
    is_event: dict[str, dict[int, bool]] = defaultdict(dict)
    for (article_id, position), answer in (verdicts(cursor, pins) if pins else {}).items():
        is_event[article_id][position] = answer.is_event
    return {
        key: PinnedArticle(
            [one.pin for one in signed], event_reports.predicted(cursor, key), is_event[key]
        )
        for key, signed in pins.items()
    }
