from datetime import date

import pytest

from protestwire.store.models import drift
from tests.support import query

# An article has one sentence that scores `probability`, and one that scores 0.
ADD = """
WITH added AS (
    INSERT INTO articles (article_id, text, source, published_on, classified_by,
                          file, record, text_hash, version_rank)
    SELECT gen_random_uuid(), 'a b', %(source)s, %(day)s, %(model)s, '', 1, '', ''
    FROM generate_series(1, %(articles)s) RETURNING article_id
), split AS (
    INSERT INTO sentences SELECT article_id, n, 0, 1, 'a' FROM added, generate_series(0, 1) AS n
    RETURNING article_id, position
)
INSERT INTO predictions
SELECT article_id, position, model, probability >= 0.5, probability
FROM split, LATERAL (VALUES (%(model)s, %(probability)s * position), ('earlier', 1))
            AS judged (model, probability)"""


def add(database, day, articles, probability, source="Wire", model="m"):
    names = {"day": day, "articles": articles, "probability": probability}
    with database.transaction() as cursor:
        cursor.execute(ADD, names | {"source": source, "model": model})


def test_a_source_whose_rate_jumps_is_marked(database):
    for day, events in {"2024-03-04": 10, "2024-03-17": 12, "2024-03-18": 40}.items():
        for source, number in {"Wire": events, None: 10}.items():
            add(database, day, number, 1.0, source)
            add(database, day, 100 - number, 0.25, source)
    add(database, "2024-03-11", 5, 0.25, "Small")
    add(database, "2024-03-18", 5, 1.0, "Small")
    for _ in range(2):
        assert drift.record(database) == [date(2024, 3, day) for day in (18, 11, 4)]
        assert query(database, "SELECT count(*) FROM drift") == [(8,)]

    with database.transaction() as cursor:
        wire, unnamed, small = drift.newest(cursor, 1)
    assert (wire.source, wire.is_unusual) == ("Wire", True)
    assert (wire.event_rate, wire.usual_event_rate) == pytest.approx((0.2, 0.055))
    assert wire.mean_probability == pytest.approx(0.275)
    assert (unnamed.source, unnamed.is_unusual, small.is_unusual) == (None, False, None)
    histogram = "SELECT histogram FROM drift WHERE is_unusual"
    assert query(database, histogram) == [([100, 0, 60, 0, 0, 0, 0, 0, 0, 40],)]


def test_a_new_model_is_not_compared_with_the_old(database):
    add(database, "2024-03-04", 50, 0.1)
    add(database, "2024-03-11", 50, 0.9, model="new")
    drift.record(database)
    assert query(database, "SELECT usual_event_rate, is_unusual FROM drift") == [(None, None)] * 2


def test_only_the_newest_real_weeks_are_counted_and_older_counts_stay(database):
    assert drift.record(database) == []
    add(database, "1999-01-04", 1, 0.9)
    drift.record(database, 1)
    for day in ("1999-01-04", "2024-03-04", "2999-01-01", None):
        add(database, day, 2, 0.9)
    assert drift.record(database, 1) == [date(2024, 3, 4)]
    assert query(database, "SELECT articles FROM drift ORDER BY week") == [(1,), (2,)]
