"""New models against the current one of their task, on the database's test sets."""

import logging
from dataclasses import replace

from protestwire.errors import ProtestwireError, TransientError
from protestwire.models.saved import CODER, SENTENCES
from protestwire.schema.progress import OnNotice
from protestwire.stages import model_files, registry
from protestwire.stages.registry import Located
from protestwire.store.database import Database
from protestwire.store.events.own_places import stored_places
from protestwire.store.models import evaluations, jobs, models, promotions
from protestwire.store.models.evaluations import StoredEvaluation
from protestwire.store.models.models import Model
from protestwire.workflows.coder import own_texts
from protestwire.workflows.coder.gate import CoderGate
from protestwire.workflows.labels import importing
from protestwire.workflows.models.gate import Gate
from protestwire.workflows.models.jobs import note, noting_failure
from protestwire.workflows.models.sentence_gate import SentenceGate

log = logging.getLogger(__name__)

UNDECIDED = ("candidate", "new")
STALE = "The current model changed during the comparison, so the next evaluation repeats it."


def evaluate_models(database: Database, say: OnNotice = log.info) -> list[StoredEvaluation]:
    """Judge every undecided model, and score the current ones. A winner waits for a person."""
    findings = []

    def report(finding: str) -> None:
        findings.append(finding)
        say(finding)

    note(database, jobs.EVALUATION, "running", "")
    with noting_failure(database, jobs.EVALUATION):
        results = _evaluate(database, report)
    has_scored = any(result.current_scores for result in results)
    note(database, jobs.EVALUATION, "done" if has_scored else "skipped", "\n".join(findings))
    return results


def _evaluate(database: Database, say: OnNotice) -> list[StoredEvaluation]:
    with database.transaction() as cursor:
        gates: dict[str, Gate] = {
            SENTENCES: SentenceGate(importing.in_use(cursor, ("test",)), database.settings),
            CODER: CoderGate(own_texts.in_use(cursor, ("test",)), stored_places(cursor)),
        }
        waiting = [model for model in models.newest_first(cursor) if model.state in UNDECIDED]
    results, failures = [], []
    for model in waiting:
        try:
            results.append(_judge(database, gates[model.task], model, say))
        except TransientError:
            raise
        except ProtestwireError as error:
            # One damaged model must not keep the others waiting.
            failures.append(f"{model.name} could not be evaluated. {error}")
    results += [_score_current(database, task, gate, say) for task, gate in gates.items()]
    if failures:
        raise ProtestwireError("\n".join(failures))
    return [result for result in results if result]


def _judge(database: Database, gate: Gate, model: Model, say: OnNotice) -> StoredEvaluation | None:
    task = model.task
    with database.transaction() as cursor:
        decision = promotions.last_decision(cursor, task)
    current = registry.incumbent(database, task)
    if current.manifest.version == model.version:
        return None
    result = gate.compare(Located(model.name, model_files.fetch(database, model)), current)

    with database.transaction() as cursor:
        promotions.lock(cursor)
        now = models.find(cursor, model.version)
        if now is None or now.state not in UNDECIDED:
            return None
        if promotions.last_decision(cursor, task) != decision:
            result = replace(result, outcome="waiting", reason=STALE)
        evaluations.add(cursor, result)
    advice = " It is used once you promote it." if result.outcome == "better" else ""
    say(f"{model.name}: {result.outcome}. {result.reason}{advice}")
    return result


def _score_current(
    database: Database, task: str, gate: Gate, say: OnNotice
) -> StoredEvaluation | None:
    """Once for each state of the test set."""
    if gate.lack:
        which = "coder" if task == CODER else "sentence model"
        say(f"No {which} can be scored or promoted. {gate.lack}")
        return None
    current = registry.incumbent(database, task)
    result = gate.unscored(current)
    if result.reason:
        say(f"{current.name} is not scored. {result.reason}")
        return None
    with database.transaction() as cursor:
        if evaluations.has_score(cursor, result.current_version, str(result.test_fingerprint)):
            say(f"The current model, {current.name}, has its score on this test set.")
            return None
    scores = gate.scores(current)
    reason = f"Macro F1 {scores['macro_f1']:.3f} on {result.test_sentences:,} sentences."
    result = replace(result, outcome="scored", reason=reason, current_scores=scores)
    with database.transaction() as cursor:
        evaluations.add(cursor, result)
    say(f"{current.name}: scored. {reason}")
    return result
