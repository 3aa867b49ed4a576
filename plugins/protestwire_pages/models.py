"""The current model, the others, their scores over time, and drift."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from fastapi import APIRouter, Response

from protestwire.launcher.names import EVALUATE, RETRAIN
from protestwire.models import catalogue, saved
from protestwire.stages import registry
from protestwire.store.database import NamedRow
from protestwire.store.events import event_backlog
from protestwire.store.labels import labels
from protestwire.store.models import drift, evaluations, jobs, models, promotions
from protestwire.store.views import status
from protestwire.workflows.models import following, promotion
from protestwire.workflows.models.retraining import FEWEST_LABELS
from protestwire_pages.access import Manager, Reader
from protestwire_pages.requests import page_settings, reading, writing

router = APIRouter()

ROWS_PER_PAGE = 15
SCORES_CHARTED = 200
SOURCES_CHARTED = 6

Lines = dict[str, list[tuple[str, float]]]


@router.get("/models")
def show(request: Reader) -> Response:
    lists = ("models", "scores", "drift", "decisions")
    pagings = {name: request.paging(ROWS_PER_PAGE, name) for name in lists}
    with reading() as cursor:
        registered = models.newest_first(cursor)
        drifts = drift.newest(cursor, drift.WEEKS_RECORDED)
        return request.page(
            "models.html",
            model_in_use=promotion.in_use(cursor, page_settings(), saved.SENTENCES),
            coder_in_use=promotion.in_use(cursor, page_settings(), saved.CODER),
            overrides={
                variable: registry.asked_for(None, page_settings(), task)
                for task, variable in registry.OVERRIDING_VARIABLES.items()
            },
            promoted=[registry.promoted(cursor, task) for task in catalogue.DEFAULTS],
            to_read=dict(status.backfill_backlog(cursor)).get(
                following.awaited_version(cursor) or ""
            ),
            to_code=event_backlog.waiting(cursor).get("extract"),
            jobs=jobs.latest(cursor),
            fewest_labels=FEWEST_LABELS["train"],
            classified=status.models(cursor),
            labels=labels.totals(cursor),
            registered=registered,
            scores=evaluations.newest_first(cursor, ROWS_PER_PAGE, pagings["scores"].offset),
            score_lines=_score_lines(evaluations.newest_first(cursor, SCORES_CHARTED)),
            drifts=drifts,
            drift_lines=_drift_lines(drifts),
            decisions=promotions.history(cursor)[::-1],
            pagings=pagings,
            dags={"retrain": RETRAIN, "evaluate": EVALUATE},
        )


@router.post("/models/promote")
def promote(request: Manager) -> Response:
    name, reason = request.text("model"), request.text("reason").strip() or None
    with writing() as cursor:
        promotion.promote_known(cursor, page_settings(), name, request.user, reason)
    return request.go_to("/models")


@router.post("/models/rollback")
def roll_back(request: Manager) -> Response:
    with writing() as cursor:
        number = request.number("promotion")
        promotion.undo_numbered(cursor, page_settings(), number, request.user)
    return request.go_to("/models")


def _score_lines(rows: Sequence[NamedRow]) -> Lines:
    lines = defaultdict(list)
    for row in reversed(rows):
        for role in ("current", "candidate"):
            if scores := row[f"{role}_scores"]:
                point = row["evaluated_at"].isoformat(timespec="seconds"), scores["macro_f1"]
                lines[row[f"{role}_version"]].append(point)
    return lines


def _drift_lines(drifts: Sequence[drift.Drift]) -> Lines:
    lines = defaultdict(list)
    sizes: Counter[str] = Counter()
    for week in reversed(drifts):
        name = f"{(week.source or 'no source')[:30]}, {week.model}"
        lines[name].append((week.week.isoformat(), week.event_rate))
        sizes[name] += week.articles
    return {name: lines[name] for name, _ in sizes.most_common(SOURCES_CHARTED)}
