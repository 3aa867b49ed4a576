"""Articles that have an event sentence to their reports of events, by the coder."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from protestwire.coding.article import EventArticle
from protestwire.coding.extraction import extract, part_of
from protestwire.coding.pinned import PinnedArticle, with_labelled_kinds
from protestwire.coding.vectors import with_vectors
from protestwire.errors import ProtestwireError, first_line
from protestwire.events.lineage import successor_in_same_text, successor_of
from protestwire.models.coder.coder import Coder
from protestwire.places import index
from protestwire.schema.events import Report
from protestwire.stages.coders import coder_within
from protestwire.stages.verdicts import verdicts
from protestwire.store import sentences
from protestwire.store.database import Cursor, Database
from protestwire.store.events import event_backlog, event_checks, event_reports, events
from protestwire.store.events.event_reports import HAS_SAME_TEXT, Reports
from protestwire.store.events.own_places import stored_places
from protestwire.store.labels.review_labels import Answer
from protestwire.store.runs import backlog
from protestwire.store.study import vectors
from protestwire.text.cleaning import storable

log = logging.getLogger(__name__)

ARTICLES_AT_ONCE = 100


def extract_reports(
    database: Database,
    first: str = "",
    last: str | None = None,
    *,
    with_backfills: bool = True,
    report: Callable[[int, int], None] = lambda done, total: None,
) -> None:
    """Of the waiting articles from one id to another. It can be killed, or run twice at once."""
    with database.transaction() as cursor:
        done, total = 0, event_backlog.size(cursor, "extract", first, last, with_backfills)
    while True:
        if total:
            report(min(done, total), total)
        with database.transaction() as cursor:
            batch = event_backlog.next_batch(
                cursor, "extract", first, last, ARTICLES_AT_ONCE, with_backfills
            )
            if not batch:
                return
            extract_batch(cursor, batch)
        done += len(batch)
        # The least id that is greater. An article that fails is left for the next run.
        first = batch[-1] + " "


def by_article(reports: Mapping[int, Report]) -> dict[str, Reports]:
    grouped: dict[str, Reports] = defaultdict(dict)
    for number, report in reports.items():
        grouped[report.article_id][number] = report
    return grouped


def extract_batch(cursor: Cursor, batch: list[str], *, is_repeated: bool = False) -> dict[str, str]:
    """Returns the error of each article on which it fails.

    `is_repeated` says that a person is at work on them, whose next step will code them again.
    """
    backlog.lock(cursor, batch)
    taken = event_backlog.take(cursor, "extract", batch)
    errors: dict[str, str] = {}
    found: list[Report] = []
    version = None
    if articles := event_reports.articles_to_code(cursor, list(taken)):
        index.prepare()
        coder = coder_within(cursor)
        if is_repeated:
            coder.remember()
        version = coder.manifest.version
        found = _isolating(_coding(cursor, articles, coder), articles, errors)
    replace_reports(cursor, [key for key in taken if key not in errors], found, version)
    event_backlog.pass_on(cursor, taken, errors)
    return errors


def report_of_part(cursor: Cursor, report: Report, positions: Sequence[int]) -> Report:
    """What some of its sentences tell by themselves."""
    (article,) = event_reports.articles_to_code(cursor, [report.article_id])
    return part_of(report, article, positions, coder_within(cursor), stored_places(cursor))


Coding = Callable[[Sequence[EventArticle]], list[Report]]


def _coding(cursor: Cursor, articles: Sequence[EventArticle], coder: Coder) -> Coding:
    """Codes any of the articles, as people's labels and corrections amend that."""
    article_ids = [article.article_id for article in articles]
    pins = event_checks.pins_in(cursor, article_ids)
    labels: dict[str, dict[int, Answer]] = defaultdict(dict)
    for (article_id, position), answer in verdicts(cursor, article_ids).items():
        labels[article_id][position] = answer
    own_places = stored_places(cursor)
    without_events = sentences.without_model_events(cursor, list(pins))

    def pinned(article: EventArticle) -> PinnedArticle:
        is_event = {at: answer.is_event for at, answer in labels[article.article_id].items()}
        return PinnedArticle(
            replace(article, is_event=is_event),
            [signed.pin for signed in pins.get(article.article_id, ())],
            lambda report, positions: part_of(report, article, positions, coder, own_places),
            has_event_sentence=article.article_id not in without_events,
        )

    def code(some: Sequence[EventArticle]) -> list[Report]:
        checked = [pinned(article) for article in some]
        coded = extract([one.for_the_coder() for one in checked], coder, own_places)
        found: list[Report] = []
        for one, reports in zip(checked, coded, strict=True):
            answers = labels[one.article.article_id].items()
            kinds = {at: answer.kind for at, answer in answers if answer.kind}
            amended = with_vectors(one.overrule(reports), reports, one.part_of)
            found += with_labelled_kinds(list(amended), kinds)
        return found

    return code


def _isolating(
    code: Coding, articles: Sequence[EventArticle], errors: dict[str, str]
) -> list[Report]:
    """Whatever one text does to the code, the others must have their events."""
    try:
        return code(articles)
    except ProtestwireError:
        raise
    except Exception as error:
        if len(articles) == 1:
            article_id = articles[0].article_id
            errors[article_id] = storable(f"{type(error).__name__}: {first_line(error)}")
            log.warning("Finding events failed on the article %s: %s", article_id, error)
            return []
    half = len(articles) // 2
    return _isolating(code, articles[:half], errors) + _isolating(code, articles[half:], errors)


def replace_reports(
    cursor: Cursor, article_ids: list[str], found: list[Report], coder: str | None
) -> None:
    """The articles' new reports take over the ids of their old ones."""
    event_reports.lock(cursor)
    former = event_reports.of_articles(cursor, article_ids)
    unedited = event_reports.of_articles(cursor, article_ids, HAS_SAME_TEXT)
    event_reports.withdraw(cursor, article_ids)
    numbered = event_reports.add(cursor, found, coder)
    vectors.replace(cursor, article_ids, numbered)
    added = by_article(numbered)
    successors = {}
    for number, old in former.items():
        follow = successor_in_same_text if number in unedited else successor_of
        alike = {n: one for n, one in added[old.article_id].items() if one.is_added == old.is_added}
        if successor := follow(old, alike):
            successors[number] = successor
    event_reports.pass_ids_on(cursor, successors)
    # Now, since another article's merge may regroup these days before this one's.
    events.hand_ids_to_survivors(cursor, article_ids)
