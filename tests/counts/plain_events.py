"""Many events and articles with no text, straight into their tables."""

from tests.support import query


def add_events(database, numbers):
    """Over four years, some dated by a week or month across New Year. Each has an article."""
    query(
        database,
        f"""INSERT INTO countries VALUES ('KE', 'Kenya'), ('IN', 'India') ON CONFLICT DO NOTHING;
            CREATE TEMPORARY TABLE made ON COMMIT DROP AS
            SELECT 'e' || n AS event_id, md5(n::text) AS article_id, n, unit,
                   CASE WHEN mod(n, 19) > 0 THEN start_of(unit, CASE mod(n, 5)
                       WHEN 0 THEN make_date(2019 + mod(n, 4), 12, 31)
                       ELSE date '2019-01-01' + mod(n * 97, 1461) END) END AS day,
                   CASE WHEN mod(n, 2) = 0 THEN mod(n, 4) ELSE mod(n, 23) END AS town
            FROM unnest(ARRAY{list(numbers)}) AS n,
                 LATERAL (SELECT (ARRAY['week', 'month', 'day'])[1 + mod(n, 3)]) AS _ (unit);
            INSERT INTO events (event_id, kind, event_date, date_precision, country_code, place,
                                place_precision, longitude, latitude, forms, killed, organisations,
                                participants, confidence)
            SELECT event_id, CASE WHEN mod(n, 7) > 0 THEN 'demonstration' END, day,
                   CASE WHEN day IS NOT NULL THEN unit END, (ARRAY['KE', 'IN'])[1 + mod(town, 2)],
                   'Town ' || town, 'city', 30 + town, 0,
                   ARRAY[(ARRAY['march', 'riot'])[mod(n, 2) + 1]],
                   nullif(mod(n, 4), 0), '{{}}', '{{}}', 0.5 FROM made;
            INSERT INTO articles (article_id, source, published_on, is_event_article, text, file,
                                  record, text_hash, version_rank)
            SELECT article_id, 'Coast', day, true, '', '', n, '', '' FROM made;
            INSERT INTO event_reports (article_id, event_id, positions, words, is_reprint,
                                       coded_text_hash, organisations, participants, confidence)
            SELECT article_id, event_id, '{{0}}', '{{}}', false, '', '{{}}', '{{}}', 0.5
            FROM made""",
    )


def check_events(database, condition):
    query(
        database,
        f"""UPDATE events SET confidence = 1 WHERE {condition};
            INSERT INTO event_corrections (action, description, corrected_by)
            VALUES ('confirm', 'Confirmed', 'ana');
            INSERT INTO event_checks (correction_id, event_id, organisations, participants,
                                      confidence, is_rejected, has_new_facts)
            SELECT (SELECT max(correction_id) FROM event_corrections), event_id, '{{}}', '{{}}', 1,
                   false, false FROM events WHERE {condition}""",
    )
