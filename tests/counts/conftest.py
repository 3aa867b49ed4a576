import pytest

import protestwire as pw
from tests.support import query

# Invented. Two national papers, a wire and a small site, from January to April 2021.
ROWS = """
INSERT INTO outlets (name, country_code, is_country_set)
VALUES ('Coast', 'KE', false), ('Deccan', 'IN', true), ('Wire', NULL, true);
INSERT INTO articles (article_id, source, published_on, duplicate_of, is_event_article, text, file,
                      record, text_hash, version_rank)
SELECT id, source, day::date, original, is_event, 'Text.', 'f', 1, id, '1'
FROM (VALUES ('k1', 'Coast', '2021-01-04', NULL, true), ('k2', 'Coast', '2021-01-20', NULL, false),
             ('k3', 'Coast', '2021-03-10', NULL, false), ('k4', 'Coast', '2021-02-10', NULL, NULL),
             ('i1', 'Deccan', '2021-01-05', NULL, true), ('i2', 'Deccan', '2021-02-09', NULL, true),
             ('i3', 'Deccan', '2021-02-11', 'i2', true), ('w1', 'Wire', '2021-04-06', NULL, false),
             ('n1', 'Site', '2021-03-02', NULL, true)) AS _ (id, source, day, original, is_event);
INSERT INTO countries VALUES ('IN', 'India', 356), ('KE', 'Kenya', 404), ('NA', 'Namibia', 516);
CREATE TEMPORARY TABLE told ON COMMIT DROP AS SELECT * FROM (VALUES
    ('march', 'k1', 'demonstration', '2021-01-04', 'day', 'KE', 'Kisumu', '{march,riot}', 300, 2),
    ('week', 'k1', 'industrial_action', '2021-01-11', 'week', 'KE', NULL, '{strike}', NULL, NULL),
    ('month', 'k1', 'demonstration', '2021-01-01', 'month', 'KE', 'Kisumu', '{march}', 50, 1),
    ('early', 'k1', 'demonstration', '2020-10-31', 'day', 'KE', NULL, '{}', NULL, NULL),
    ('astride', 'k1', 'demonstration', '2021-03-29', 'week', 'KE', NULL, '{}', NULL, NULL),
    ('pune', 'i1', 'group_clash', '2021-01-05', 'publication', 'IN', NULL, '{clash}', NULL, 4),
    ('abroad', 'i2', 'demonstration', '2021-02-08', 'day', 'NA', NULL, '{rally}', 20, NULL),
    ('quay', 'n1', 'industrial_action', '2021-03-01', 'day', 'NA', NULL, '{strike}', NULL, NULL),
    ('nowhere', 'i1', 'demonstration', '2021-01-05', 'day', NULL, NULL, '{}', NULL, NULL),
    ('undated', 'i1', 'demonstration', NULL, NULL, 'IN', NULL, '{}', NULL, NULL)
) AS _ (id, article, kind, day, dated_by, country, region, forms, size, killed);
INSERT INTO events (event_id, kind, event_date, date_precision, country_code, region, forms,
                    size_low, killed, organisations, participants, confidence)
SELECT id, kind, day::date, dated_by, country, region, forms::text[], size, killed, '{}', '{}', 0.5
FROM told;
INSERT INTO event_reports (event_id, article_id, positions, words, is_reprint, organisations,
                           participants, confidence)
SELECT id, article, '{0}', '{}', false, '{}', '{}', 0.5 FROM told;
TRUNCATE reprint_backlog;
"""


@pytest.fixture
def project(database, database_url, tmp_path, monkeypatch):
    query(database, ROWS)
    monkeypatch.chdir(tmp_path)
    with pw.open(database_url) as opened:
        yield opened
