"""What is shown of the open article."""

from collections import defaultdict
from dataclasses import dataclass, field

from protestwire.errors import ProtestwireError
from protestwire.schema.coded import Span
from protestwire.store.events import checking_queue, event_reports
from protestwire.store.events.article_checks import ToldEvent
from protestwire.store.events.event_reports import HAS_SAME_TEXT
from protestwire.store.views import article_texts, event_views
from protestwire.store.views.article_texts import ShownArticle
from protestwire.store.views.event_views import Rows
from protestwire.workflows import correcting
from protestwire.workflows.checking.codings import Coding

DUPLICATES = 5
OTHER_SENTENCES = 6


@dataclass(frozen=True)
class ShownEvent:
    told: ToldEvent
    is_checked: bool = False
    duplicates: list[correcting.Duplicate] = field(default_factory=list)
    # Day, source and text of sentences in its other articles.
    elsewhere: Rows = field(default_factory=list)


@dataclass(frozen=True)
class OpenArticle:
    article: ShownArticle
    events: list[ShownEvent]
    # The positions of their sentences.
    marked: set[int]
    # By sentence.
    spans: dict[int, list[Span]]
    # What the person has done to it, in words, the latest first.
    steps: list[str]


def shown(coding: Coding) -> OpenArticle:
    cursor, turn = coding.cursor, coding.turn
    if not (article := article_texts.article(cursor, turn.article_id)):
        raise ProtestwireError("That article is no longer stored.")
    marked = {at for event in coding.events for at in event.positions}
    reports = event_reports.of_articles(
        cursor, [turn.article_id], f"NOT is_withdrawn AND {HAS_SAME_TEXT}"
    )
    spans = defaultdict(list)
    for span in (span for report in reports.values() for span in report.spans):
        if span.sentence in marked:
            spans[span.sentence].append(span)
    made = checking_queue.corrections_of(cursor, turn.article_check_id)
    events = [_event(coding, told) for told in coding.events]
    return OpenArticle(article, events, marked, dict(spans), [row["description"] for row in made])


def _event(coding: Coding, told: ToldEvent) -> ShownEvent:
    """A second coder sees nothing that the first may have changed."""
    cursor, event_id = coding.cursor, str(told.event_id)
    if coding.turn.is_second or not (event := correcting.current(cursor, event_id)):
        return ShownEvent(told)
    return ShownEvent(
        told,
        told.facts.confidence == 1,
        correcting.duplicates(cursor, event, DUPLICATES),
        event_views.told_elsewhere(cursor, event_id, coding.turn.article_id, OTHER_SENTENCES),
    )
