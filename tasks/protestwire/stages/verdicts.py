"""What labels from the browser say of stored sentences, and publishing with them."""

from collections.abc import Iterable, Mapping

from protestwire.store import sentences, threshold
from protestwire.store.database import Cursor
from protestwire.store.events import event_backlog, standing_checks
from protestwire.store.labels import review_labels
from protestwire.store.labels.review_labels import Answer
from protestwire.store.runs import backlog
from protestwire.store.sentences import SentenceKey
from protestwire.text.copies import positions_of


def verdicts(cursor: Cursor, article_ids: Iterable[str]) -> dict[SentenceKey, Answer]:
    """Found by their words, so that they hold in a reprint and in an edited text."""
    outcomes = review_labels.outcomes(cursor, article_ids)
    if not outcomes:
        return {}
    return {
        (article_id, position): outcome.answer
        for article_id, texts in sentences.by_article(cursor, list(outcomes)).items()
        for outcome in outcomes[article_id]
        for position in positions_of(outcome.text, texts)
    }


def publish(cursor: Cursor, models: Mapping[str, str | None]) -> None:
    """`models` has the version that counts for each article. The articles must be locked."""
    standing_checks.inherit_pins(cursor, list(models))
    sentences.publish(cursor, models, verdicts(cursor, models))
    event_backlog.add_pinned(cursor, list(models))


def republish(cursor: Cursor, article_ids: Iterable[str]) -> list[str]:
    """After their labels have changed. Returns them with their reprints, locked."""
    printings = lock_printings(cursor, article_ids)
    _publish_again(cursor, printings)
    return printings


def follow_stories(cursor: Cursor, article_ids: list[str]) -> None:
    """Locked articles that have joined or left a story gain or lose its labels."""
    if review_labels.exist(cursor) or standing_checks.any_stand(cursor):
        _publish_again(cursor, article_ids)


def lock_printings(cursor: Cursor, article_ids: Iterable[str]) -> list[str]:
    return backlog.lock(cursor, sentences.with_printings(cursor, list(article_ids)))


def _publish_again(cursor: Cursor, article_ids: list[str]) -> None:
    publish(cursor, sentences.models_that_count(cursor, article_ids))
    threshold.judge_again(cursor, article_ids)
    event_backlog.add(cursor, article_ids)
