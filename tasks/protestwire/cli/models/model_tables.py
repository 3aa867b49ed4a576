"""Printing the registry."""

from collections.abc import Sequence
from datetime import datetime

from protestwire.cli.output import print_table, program, say
from protestwire.cli.summary import NO_SOURCE, WIDTH
from protestwire.errors import ProtestwireError
from protestwire.models import catalogue, saved
from protestwire.models.catalogue import DEFAULTS
from protestwire.models.saved import CODER, SENTENCES
from protestwire.settings import Settings
from protestwire.stages import registry
from protestwire.store.database import Cursor, Database
from protestwire.store.models import evaluations, models, promotions
from protestwire.store.models.drift import Drift
from protestwire.workflows.models.promotion import look_up


def print_model_in_use(cursor: Cursor, settings: Settings) -> None:
    for task, label in ((SENTENCES, "Model:"), (CODER, "Coder:")):
        promotion = registry.promoted(cursor, task)
        if override := registry.asked_for(None, settings, task):
            say(f"{label:10}{override}, set by {registry.OVERRIDING_VARIABLES[task]}")
        elif promotion and promotion.name != DEFAULTS[task]:
            say(f"{label:10}{promotion.name} ({promotion.version}), promoted")
        else:
            version = saved.read_manifest(catalogue.shipped_for(task)).version
            say(f"{label:10}{DEFAULTS[task]} ({version}), shipped")
        if notice := registry.override_notice(cursor, settings, task):
            say(f"Warning:  {notice}")


def print_models(cursor: Cursor, settings: Settings) -> None:
    registered = models.newest_first(cursor)
    rows = [
        (
            *(model.name, model.state, model.spec, _number(model.training_sentences, ",")),
            *(_validation_f1(model.validation_scores), _moment(model.registered_at)),
        )
        for model in registered
    ]
    versions = {model.version for model in registered}
    replaced = {DEFAULTS[model.task] for model in registered if model.state == "current"}
    for name in (*catalogue.names_trained_here(settings.home), *DEFAULTS.values()):
        state = "not registered"
        if name in DEFAULTS.values():
            state = "shipped" if name in replaced else "current"
        try:
            manifest = saved.read_manifest(catalogue.find_model(name, settings.home))
            spec = manifest.spec
        except ProtestwireError:
            rows.append((name, "unreadable", "", "", "", ""))
            continue
        if manifest.version not in versions:
            sentences = _number(manifest.training.get("sentences"), ",")
            validation = _validation_f1(manifest.training.get("validation"))
            rows.append((name, state, spec, sentences, validation, ""))
    print_table(["name", "state", "spec", "sentences", "validation F1", "registered"], rows)
    say()
    print_model_in_use(cursor, settings)
    for model in registered:
        if model.state == "candidate":
            say(f"Waiting:  {model.name}. {model.reason or 'It has not been evaluated yet.'}")
        elif model.state == "better":
            say(f"Better:   {model.name}; `{program()} models promote {model.name}` uses it")


def print_model(database: Database, name: str) -> None:
    described = look_up(database, name)
    model = described if isinstance(described, models.Model) else None
    scores = (described.validation_scores or {}).items()
    facts = {
        "Name": described.name,
        "Version": described.version,
        "State": model and model.state,
        "Spec": described.spec,
        "Seed": described.seed,
        "Sentences": _number(described.training_sentences, ","),
        "Data": described.data_fingerprint,
        "Continues": described.continued_from,
        "Validation": ", ".join(f"{score} {value}" for score, value in scores),
        "Checksum": described.checksum,
        "Registered": model and f"{_moment(model.registered_at)} by {model.registered_by}",
    }
    for label, fact in facts.items():
        if fact not in (None, ""):
            say(f"{label + ':':12}{fact}")
    with database.transaction() as cursor:
        rows = evaluations.scores_of(cursor, described.version)
    say()
    if rows:
        print_table(["evaluated", "test set", "sentences", "macro F1", "outcome"], rows, WIDTH)
    else:
        say("It has not been evaluated on the database's test set.")


def print_history(cursor: Cursor) -> None:
    rows = [
        (
            _moment(decision.decided_at),
            decision.decided_by,
            "rolled back to" if decision.is_rollback else "promoted",
            decision.name,
            decision.reason,
        )
        for decision in promotions.history(cursor)
    ]
    if rows:
        print_table(["when", "who", "what", "model", "why"], rows, WIDTH)
    else:
        say("No model has been promoted.")


def print_drift(drifts: Sequence[Drift]) -> None:
    if not drifts:
        say("There is no drift to show: it needs classified articles with a date.")
        return
    headers = ["week", "source", "model", "articles", "event rate", "usual", "mean score", "usual"]
    rows = (
        (
            *(drift.week, drift.source or NO_SOURCE, drift.model, f"{drift.articles:,}"),
            *(_number(drift.event_rate, ".1%"), _number(drift.usual_event_rate, ".1%")),
            *(_number(drift.mean_probability), _number(drift.usual_mean_probability)),
            "unusual" if drift.is_unusual else "",
        )
        for drift in drifts
    )
    print_table([*headers, ""], rows)


def _validation_f1(scores: dict[str, float] | None) -> str:
    """A coder's is strict F1."""
    known = scores or {}
    return _number(known.get("macro_f1", known.get("strict_f1")))


def _number(value: float | None, form: str = ".3f") -> str:
    return "" if value is None else format(value, form)


def _moment(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"
