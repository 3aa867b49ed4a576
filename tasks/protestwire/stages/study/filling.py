"""Predicting users' variables. It writes no answer, and no field of an event."""

import logging
from collections import Counter
from collections.abc import Collection, Sequence

from protestwire.errors import ProtestwireError
from protestwire.models.variables import FOLDS, groups_of, train
from protestwire.schema.study.variables import Score, Value, written
from protestwire.store.database import Cursor, Database
from protestwire.store.events import event_reports
from protestwire.store.study import answers, predictions, vectors
from protestwire.store.study.predictions import Filler
from protestwire.text.display import count

log = logging.getLogger(__name__)

FEWEST_STORIES = 30
# Below this, agreement is commonly called slight.
LEAST_KAPPA = 0.2
EVENTS_AT_ONCE = 5_000


def learn(cursor: Cursor, variable: str, by: str) -> tuple[Filler, Score]:
    """From the vectors of one coder: that which read most of the answered events."""
    answered = answers.of_variable(cursor, variable)
    coder = vectors.main_coder(cursor, list(answered)) or ""
    features = vectors.of_events(cursor, list(answered), coder)
    event_ids = list(features)
    given = [answered[event_id] for event_id in event_ids]
    groups = groups_of(event_ids, vectors.stories_of(cursor, event_ids))
    _require_enough(variable, given, groups, unread=len(answered) - len(given))
    classifier, score = train(list(features.values()), given, groups)
    return Filler(variable, coder, classifier, by), score


def is_useful(score: Score) -> bool:
    return score.accuracy > score.baseline and score.kappa >= LEAST_KAPPA


def fill_all(cursor: Cursor, filler: Filler, score: Score) -> None:
    """It replaces the variable's classifier. The caller holds the lock on events."""
    predictions.remove_filler(cursor, filler.variable)
    predictions.add_filler(cursor, filler, score)
    _predict(cursor, [filler], predictions.all_event_ids(cursor))


def fill_events(cursor: Cursor, event_ids: Collection[str]) -> None:
    """Of events whose reports may have changed."""
    if event_ids and (fillers := predictions.fillers(cursor)):
        predictions.clear(cursor, list(event_ids))
        _predict(cursor, fillers, list(event_ids))


def follow_the_coder(database: Database) -> None:
    """A classifier cannot read another coder's vectors, so it learns again from those."""
    with database.transaction() as cursor:
        event_reports.lock(cursor)
        for old in predictions.fillers(cursor):
            answered = list(answers.of_variable(cursor, old.variable))
            if vectors.main_coder(cursor, answered) in (None, old.coder):
                continue
            try:
                filler, score = learn(cursor, old.variable, old.trained_by)
                if not is_useful(score):
                    raise ProtestwireError(f"Its classifier would be only {score}.")
            except ProtestwireError as error:
                log.warning("%s is not filled in for the new coder. %s", old.variable, error)
            else:
                fill_all(cursor, filler, score)
                log.info("%s is learnt again for the new coder: %s", old.variable, score)


def _predict(cursor: Cursor, fillers: Sequence[Filler], event_ids: Sequence[str]) -> None:
    for start in range(0, len(event_ids), EVENTS_AT_ONCE):
        for coder in {filler.coder for filler in fillers}:
            features = vectors.of_events(cursor, event_ids[start : start + EVENTS_AT_ONCE], coder)
            rows = list(features.values())
            for filler in fillers:
                if features and filler.coder == coder:
                    said = zip(features, filler.classifier.predict(rows), strict=True)
                    predictions.add(cursor, filler.variable, ((key, *one) for key, one in said))


def _require_enough(
    variable: str, given: Sequence[Value], groups: Sequence[int], unread: int
) -> None:
    stories = Counter(value for value, _ in set(zip(given, groups, strict=True)))
    if len(set(groups)) >= FEWEST_STORIES and sum(n >= FOLDS for n in stories.values()) > 1:
        return
    has = ", ".join(f"{n} {written(value)}" for value, n in sorted(stories.items())) or "none"
    advice = f" Today's coder has not read {count(unread, 'answered event')}: run `protestwire "
    raise ProtestwireError(
        f"{variable} has too few answers to learn from ({has}). It needs {FEWEST_STORIES} events "
        f"that share no article, and {FOLDS} each for two values."
        + (f"{advice}events rebuild`." if unread else "")
    )
