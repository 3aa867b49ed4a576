"""The event rate and the scores of the newest weeks' news, by source and model."""

from dataclasses import dataclass, fields
from datetime import date

from protestwire.store.database import Cursor, Database, one_row

WEEKS_RECORDED = 13

_HISTOGRAM = ", ".join(
    f"count(*) FILTER (WHERE least(floor(probability * 10), 9) = {tenth})" for tenth in range(10)
)


@dataclass(frozen=True)
class Drift:
    week: date
    source: str | None
    model: str
    articles: int
    event_rate: float
    usual_event_rate: float | None
    mean_probability: float
    usual_mean_probability: float | None
    is_unusual: bool | None


def record(database: Database, weeks: int = WEEKS_RECORDED) -> list[date]:
    """Count again the newest weeks that have classified articles. Older rows stay as they are."""
    recorded: list[date] = []
    while len(recorded) < weeks:
        with database.transaction() as cursor:
            week = _week_before(cursor, recorded[-1] if recorded else date.max)
            if week is None:
                break
            _count(cursor, week)
        recorded.append(week)
    return recorded


def _week_before(cursor: Cursor, day: date) -> date | None:
    # A few misdated articles of the future must not take the place of the real weeks.
    cursor.execute(
        """SELECT date_trunc('week', max(published_on)::timestamp)::date FROM articles
           WHERE published_on < least(%s, current_date + 2) AND classified_by IS NOT NULL""",
        [day],
    )
    week: date | None = one_row(cursor)[0]
    return week


def _count(cursor: Cursor, week: date) -> None:
    cursor.execute(
        f"""SELECT pg_advisory_xact_lock(hashtext('protestwire drift'));
            DELETE FROM drift_counts WHERE week = %(week)s;
            INSERT INTO drift_counts (week, source, model, articles, event_articles, sentences,
                                      event_sentences, mean_probability, histogram)
            SELECT %(week)s, source, model, count(DISTINCT article_id),
                   count(DISTINCT article_id) FILTER (WHERE is_event), count(*),
                   count(*) FILTER (WHERE is_event), avg(probability), ARRAY[{_HISTOGRAM}]
            FROM articles JOIN predictions USING (article_id)
            WHERE published_on BETWEEN %(week)s AND %(week)s + 6 AND model = classified_by
            GROUP BY source, model""",
        {"week": week},
    )


def newest(cursor: Cursor, weeks: int, source: str | None = None) -> list[Drift]:
    """The newest week first, and in each week what is unusual, then the largest sources."""
    cursor.execute(
        f"""SELECT {", ".join(field.name for field in fields(Drift))}
            FROM (SELECT *, dense_rank() OVER (ORDER BY week DESC) AS age FROM drift
                  WHERE %(source)s IS NULL OR source = %(source)s) AS aged
            WHERE age <= %(weeks)s
            ORDER BY week DESC, is_unusual IS TRUE DESC, articles DESC, source, model""",
        {"weeks": weeks, "source": source},
    )
    return [Drift(*row) for row in cursor]
