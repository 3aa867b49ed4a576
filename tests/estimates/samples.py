"""An invented archive, stored by SQL, and a person who checks it."""

from protestwire.store.estimates import samples
from protestwire.store.events import article_checks, events
from protestwire.store.events.article_checks import ToldEvent
from tests.support import query

# Articles 0 to 39 have an event each: in Kenya if even, else in Nigeria; doubtful from 30.
# 40 to 42 share one, which 200 reprints. 50 to 59 score high, and 190 to 199 are in German.
SHARED, REPRINT = "e40", 200


def add_articles(database, first, last):
    query(
        database,
        f"""INSERT INTO articles (article_id, source, published_on, event_score, duplicate_of, text,
                                  file, record, text_hash, version_rank)
            SELECT n, CASE n WHEN {REPRINT} THEN 'Courier' ELSE 'Herald' END, '2021-03-09',
                   CASE WHEN n < 60 THEN 0.5 WHEN n NOT BETWEEN 190 AND 199 THEN 0.01 END,
                   CASE n WHEN {REPRINT} THEN '40' END, 'Text.', 'f', n, n, '1'
            FROM generate_series({first}, {last}) AS n;
            INSERT INTO sentences
            SELECT n, 0, 0, 5, CASE n WHEN 3 THEN 'Nurses marched.' ELSE 'Text.' END
            FROM generate_series({first}, {last}) AS n;
            TRUNCATE reprint_backlog, event_backlog""",
    )


def event_sql(event_id, country, confidence=0.9):
    return f"""INSERT INTO events (event_id, kind, event_date, date_precision, country_code, forms,
                                   organisations, participants, confidence)
               VALUES ('{event_id}', 'demonstration', '2021-03-08', 'day', '{country}',
                       '{{march,rally}}', '{{Ward Union}}', '{{}}', {confidence});"""


def report_sql(event_id, article):
    return f"""WITH added AS (
                   INSERT INTO event_reports (event_id, article_id, positions, is_reprint, words,
                                              organisations, participants, confidence)
                   VALUES ('{event_id}', {article}, '{{0}}', {article == REPRINT}, '{{}}', '{{}}',
                           '{{}}', 1) RETURNING event_id, report_id)
               INSERT INTO issued_event_ids (cited_id, report_id) TABLE added
               ON CONFLICT DO NOTHING;"""


def archive(database):
    """41 events: 21 in Kenya, and 20 in Nigeria."""
    add_articles(database, 0, 200)
    statements = [
        "INSERT INTO countries VALUES ('KE', 'Kenya'), ('NG', 'Nigeria'), ('GH', 'Ghana');",
        *(event_sql(f"e{n}", ("KE", "NG")[n % 2], 0.5 if n >= 30 else 0.9) for n in range(41)),
        *(report_sql(f"e{n}", n) for n in range(41)),
        *(report_sql(SHARED, n) for n in (41, 42, REPRINT)),
    ]
    query(database, "".join(statements))


def queue(database, number=-1):
    with database.transaction() as cursor:
        return [turn.article_id for turn in samples.series(cursor)[number].queue]


def check(database, article_ids, corrections=(), sample_id=1, state="done"):
    """Each article's `corrections` are made, and then it is finished as its events stand."""
    with database.transaction() as cursor:
        for key in article_ids:
            if int(key) in corrections:
                cursor.execute(corrections[int(key)])
            cursor.execute(
                """SELECT DISTINCT event_id FROM event_reports JOIN all_events USING (event_id)
                   WHERE article_id = %s""",
                [key],
            )
            told = [ToldEvent(one, events.facts(cursor, one)) for (one,) in cursor.fetchall()]
            article_checks.record(cursor, key, "coder1", told, state=state, sample_id=sample_id)
