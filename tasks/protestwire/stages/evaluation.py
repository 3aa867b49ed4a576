"""New models against the current one, on the database's test split."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from protestwire.errors import ProtestwireError, TransientError
from protestwire.models import saved
from protestwire.models.bootstrap import FEWEST_ARTICLES, paired_difference
from protestwire.models.labels import (
    LabelledSentence,
    Prediction,
    fingerprint,
    group_by_article,
    sentence_key,
)
from protestwire.models.metrics import score
from protestwire.stages import labels, model_files, registry
from protestwire.stages.registry import Located
from protestwire.store import evaluations, models, promotions
from protestwire.store.database import Database
from protestwire.store.evaluations import Evaluation
from protestwire.store.models import Model

log = logging.getLogger(__name__)

DECIDER = "evaluate_models"
MOST_KIND_ACCURACY_LOST = 0.05
UNDECIDED = ("candidate", "new")
NO_TEST_SET = (
    "There is no test set. Label a random sample on the Review page, or add one with "
    "`protestwire labels import --split test`."
)
STALE = "The current model changed during the comparison, so the next evaluation repeats it."

Say = Callable[[str], None]


@dataclass(frozen=True)
class _TestSet:
    """Read once, so that labels that arrive meanwhile change no comparison."""

    labelled: list[LabelledSentence]
    answers: dict[str, list[Prediction]] = field(default_factory=dict)

    def unseen_by(self, *located: Located) -> list[int]:
        seen = set().union(*(saved.seen_sentences(model.folder) for model in located))
        return [at for at, row in enumerate(self.labelled) if sentence_key(row.text) not in seen]

    def predictions(self, model: Located, indexes: Sequence[int]) -> list[Prediction]:
        """The sentences that are left out still serve as context for the others."""
        version = model.manifest.version
        if version not in self.answers:
            from protestwire.models.classifier import Classifier

            self.answers[version] = Classifier.load(model.folder).predict_labelled(self.labelled)
        return [self.answers[version][at] for at in indexes]


def evaluate_models(database: Database, say: Say = log.info) -> list[Evaluation]:
    """Judge every undecided model, the newest first, and score whichever is current after that."""
    with database.transaction() as cursor:
        test = _TestSet(labels.in_use(cursor, ("test",)))
        waiting = [model for model in models.newest_first(cursor) if model.state in UNDECIDED]
    results, failures = [], []
    for model in waiting:
        try:
            results.append(_judge(database, test, model, say))
        except TransientError:
            raise
        except ProtestwireError as error:
            # One damaged model must not keep the others waiting.
            failures.append(f"{model.name} could not be evaluated. {error}")
    results.append(_score_current(database, test, say))
    if failures:
        raise ProtestwireError("\n".join(failures))
    return [result for result in results if result]


def _judge(database: Database, test: _TestSet, model: Model, say: Say) -> Evaluation | None:
    with database.transaction() as cursor:
        decision = promotions.last_decision(cursor)
    current = registry.incumbent(database)
    if current.manifest.version == model.version:
        return None
    result = _compare(test, Located(model.name, model_files.fetch(database, model)), current)

    with database.transaction() as cursor:
        promotions.lock(cursor)
        now = models.find(cursor, model.version)
        if now is None or now.state not in UNDECIDED:
            return None
        if promotions.last_decision(cursor) != decision:
            result = replace(result, outcome="waiting", reason=STALE)
        elif result.outcome == "better" and now.is_candidate:
            result = replace(result, outcome="promoted")
            promotions.add(cursor, model.name, model.version, DECIDER, result.reason)
        evaluations.add(cursor, result)
        notice = registry.override_notice(cursor) if result.outcome == "promoted" else None
    say(f"{model.name}: {result.outcome}. {result.reason} {notice or ''}".strip())
    return result


def _compare(test: _TestSet, candidate: Located, current: Located) -> Evaluation:
    kept = test.unseen_by(candidate, current)
    rows = [test.labelled[at] for at in kept]
    result = _unscored(test, rows, candidate.manifest.version, current.manifest.version)
    if obstacle := _obstacle(result, rows):
        return replace(result, reason=obstacle)

    new, old = (test.predictions(model, kept) for model in (candidate, current))
    gain = paired_difference(rows, new, old)
    new_scores, old_scores = score(rows, new), score(rows, old)
    reason = (
        f"Macro F1 {new_scores['macro_f1']:.3f} against {old_scores['macro_f1']:.3f} for "
        f"{current.name}, on {len(rows):,} sentences of {gain.articles:,} articles. The 95% "
        f"interval of the difference is {gain.low:+.3f} to {gain.high:+.3f}."
    )
    loss = _loss(candidate, current, new_scores, old_scores)
    if gain.low > 0 and loss:
        reason += f" But {loss}. Promote it yourself if that is acceptable."
    return replace(
        result,
        outcome="rejected" if gain.low <= 0 else "waiting" if loss else "better",
        reason=reason,
        candidate_scores=new_scores,
        current_scores=old_scores,
        difference=gain.difference,
        difference_low=gain.low,
        difference_high=gain.high,
    )


def _loss(
    candidate: Located, current: Located, new_scores: dict[str, float], old_scores: dict[str, float]
) -> str | None:
    """What the tables would lose with the candidate, unseen by macro F1."""
    new, old = candidate.manifest, current.manifest
    if old.predicts_kind and not new.predicts_kind:
        return "it gives no kind of event"
    if new.languages and (lost := set(old.languages or ()) - set(new.languages)):
        return f"it would leave articles in {', '.join(sorted(lost))} unclassified"
    after, before = (scores.get("kind_accuracy", 0.0) for scores in (new_scores, old_scores))
    if after < before - MOST_KIND_ACCURACY_LOST:
        return f"its kind accuracy is {after:.2f} against {before:.2f}"
    return None


def _score_current(database: Database, test: _TestSet, say: Say) -> Evaluation | None:
    """Once for each state of the test set."""
    if not test.labelled:
        say(f"Nothing can be scored or promoted. {NO_TEST_SET}")
        return None
    current = registry.incumbent(database)
    kept = test.unseen_by(current)
    rows = [test.labelled[at] for at in kept]
    result = _unscored(test, rows, None, current.manifest.version)
    if obstacle := _obstacle(result, rows):
        say(f"{current.name} is not scored. {obstacle}")
        return None
    with database.transaction() as cursor:
        if evaluations.has_score(cursor, result.current_version, fingerprint(rows)):
            say(f"The current model, {current.name}, has its score on this test set.")
            return None
    scores = score(rows, test.predictions(current, kept))
    reason = f"Macro F1 {scores['macro_f1']:.3f} on {len(rows):,} sentences."
    result = replace(result, outcome="scored", reason=reason, current_scores=scores)
    with database.transaction() as cursor:
        evaluations.add(cursor, result)
    say(f"{current.name}: scored. {reason}")
    return result


def _unscored(
    test: _TestSet, rows: Sequence[LabelledSentence], candidate: str | None, current: str
) -> Evaluation:
    return Evaluation(
        candidate,
        current,
        outcome="waiting",
        reason="",
        test_fingerprint=fingerprint(rows) if rows else None,
        test_sentences=len(rows),
        test_articles=len(group_by_article(row.article for row in rows)),
        seen_sentences=len(test.labelled) - len(rows),
    )


def _obstacle(result: Evaluation, rows: Sequence[LabelledSentence]) -> str | None:
    if not rows and not result.seen_sentences:
        return NO_TEST_SET
    subject = "The test set"
    if result.seen_sentences:
        subject = f"Without the {result.seen_sentences:,} sentences seen in training, the test set"
    if result.test_articles < FEWEST_ARTICLES:
        return f"{subject} has {result.test_articles} of the {FEWEST_ARTICLES} articles needed."
    if len({row.is_event for row in rows}) < 2:
        return f"{subject} has one class only. It needs both events and other sentences."
    return None
