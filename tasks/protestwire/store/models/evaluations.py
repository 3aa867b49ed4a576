"""What comparisons of models found."""

from dataclasses import asdict, dataclass, fields
from typing import Literal

from psycopg2.extras import Json

from protestwire.store.database import Cursor, NamedRow, records

Outcome = Literal["promoted", "better", "rejected", "waiting", "scored"]


@dataclass(frozen=True)
class StoredEvaluation:
    candidate_version: str | None
    current_version: str
    outcome: Outcome
    reason: str
    test_fingerprint: str | None = None
    test_sentences: int = 0
    test_articles: int = 0
    seen_sentences: int = 0
    candidate_scores: dict[str, float] | None = None
    current_scores: dict[str, float] | None = None
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None


def add(cursor: Cursor, evaluation: StoredEvaluation) -> None:
    """A candidate that waits for the same reason every night gets one row."""
    version = evaluation.candidate_version
    if version and evaluation.outcome == "waiting" and evaluation == latest(cursor, version):
        return
    row = asdict(evaluation)
    values = tuple(Json(value) if isinstance(value, dict) else value for value in row.values())
    cursor.execute(f"INSERT INTO model_evaluations ({', '.join(row)}) VALUES %s", [values])


def latest(cursor: Cursor, candidate_version: str) -> StoredEvaluation | None:
    columns = ", ".join(field.name for field in fields(StoredEvaluation))
    cursor.execute(
        f"""SELECT {columns} FROM model_evaluations
            WHERE candidate_version = %s ORDER BY evaluation_id DESC LIMIT 1""",
        [candidate_version],
    )
    return next((StoredEvaluation(*row) for row in cursor), None)


def has_score(cursor: Cursor, version: str, test_fingerprint: str) -> bool:
    cursor.execute(
        """SELECT FROM model_evaluations
           WHERE %s IN (candidate_version, current_version) AND test_fingerprint = %s
             AND current_scores IS NOT NULL""",
        [version, test_fingerprint],
    )
    return bool(cursor.rowcount)


def newest_first(cursor: Cursor, limit: int, offset: int = 0) -> list[NamedRow]:
    cursor.execute(
        """SELECT *, count(*) OVER () AS total FROM model_evaluations
           ORDER BY evaluation_id DESC LIMIT %s OFFSET %s""",
        [limit, offset],
    )
    return records(cursor)


def scores_of(cursor: Cursor, version: str) -> list[tuple[object, ...]]:
    """Day, test set, its size, the model's macro F1 and what came of it. The oldest first."""
    cursor.execute(
        """SELECT evaluated_at::date, left(test_fingerprint, 8), test_sentences,
                  CASE candidate_version WHEN %(it)s THEN candidate_scores ELSE current_scores END
                      ->> 'macro_f1',
                  CASE WHEN candidate_version = %(it)s THEN outcome || ': ' || reason
                       ELSE coalesce('compared with ' || candidate_version, 'scored alone') END
           FROM model_evaluations
           WHERE candidate_version = %(it)s
              OR current_version = %(it)s AND current_scores IS NOT NULL
           ORDER BY evaluation_id""",
        {"it": version},
    )
    return cursor.fetchall()
