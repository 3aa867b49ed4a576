"""Invented articles and events, stored by SQL."""

from click.testing import CliRunner

from protestwire.cli import cli

FORMULA = "=SUM(1,2) nurses walked out in पुणे."
SURE = "About 300 nurses staged a sit-in outside the hospital."
OTHER = "Dockers shut the quay for a day."
HEADLINE = "Wards stand empty"

# Weeks begin on 2021-03-01, 03-08, 03-15 (no articles) and 03-22.
ROWS = f"""
INSERT INTO articles (article_id, source, url, published_on, duplicate_of, is_event_article, title,
                      source_article_id, classified_by, text, file, record, text_hash, version_rank)
SELECT id, source, 'https://a.example/' || id, day::date, original, is_event, '{HEADLINE}',
       'own-' || id, CASE WHEN is_event IS NOT NULL THEN 'tiny-1' END, 'Text.', 'f', 1, id, '1'
FROM (VALUES ('a', 'Herald', '2021-03-03', NULL, true), ('b', 'Courier', '2021-03-04', 'a', true),
             ('c', '=Post', '2021-03-07', NULL, true), ('d', 'Herald', '2021-03-08', NULL, true),
             ('e', 'Herald', '2021-03-09', NULL, NULL), ('f', 'Herald', '2021-03-22', NULL, false),
             ('g', NULL, NULL, NULL, true)) AS _ (id, source, day, original, is_event);
CREATE TEMPORARY TABLE said ON COMMIT DROP AS
SELECT * FROM (VALUES ('a', 0, '{SURE}', 0.9), ('a', 1, '{FORMULA}', 0.7), ('b', 0, '{SURE}', 0.99),
                      ('c', 0, '{FORMULA}', 0.8), ('d', 0, '{OTHER}', 0.6), ('g', 0, '{OTHER}', 0.6)
              ) AS _ (id, position, text, probability);
INSERT INTO sentences
SELECT id, position, 60 * position, 60 * position + length(text), text FROM said;
INSERT INTO predictions SELECT id, position, 'tiny-1', true, probability FROM said;
INSERT INTO predictions VALUES ('a', 1, 'tiny-0', true, 1);
INSERT INTO loaded_predictions SELECT id, position, 'tiny-1' FROM said;
INSERT INTO countries VALUES ('IN', 'India', 356), ('NA', 'Namibia', 516);
INSERT INTO events VALUES
    ('pw-pune', 'demonstration', '2021-03-01', 'day', 'IN', 'Maharashtra', 'Pune', 1259229, 18.5,
     73.9, 'city', 'About 300', 270, 330, '{{Ward Union,Care Front}}', '{{nurses}}', 0.9),
    ('pw-quay', 'industrial_action', '2021-03-08', 'week', 'NA', 'Erongo', NULL, NULL, -22.5, 15,
     'region', NULL, NULL, NULL, '{{}}', '{{dockers}}', 0.6);
INSERT INTO events (event_id, kind, event_date, date_precision, country_code, organisations,
                    participants, confidence) VALUES
    ('pw-nowhere', NULL, '2021-03-07', 'publication', NULL, '{{}}', '{{}}', 0.8),
    ('pw-month', 'armed_militancy', '2021-03-01', 'month', 'IN', '{{Red Hill,Blue Hill}}',
     '{{}}', 0.5),
    ('pw-year', 'demonstration', '1848-01-01', 'year', 'IN', '{{}}', '{{}}', 0.5),
    ('pw-early', 'group_clash', '2021-02-28', 'day', 'IN', '{{}}', '{{}}', 0.5),
    ('pw-undated', 'demonstration', NULL, NULL, NULL, '{{}}', '{{}}', 0.4);
INSERT INTO event_reports (event_id, article_id, positions, is_reprint, is_withdrawn, words, kind,
                           event_date, country_code, organisations, participants, confidence)
SELECT event_id, article, positions::int[], article = 'b', event_id IS NULL, '{{hospit}}',
       'demonstration', '2021-03-01', 'IN', '{{}}', '{{}}', 0.5
FROM (VALUES ('pw-pune', 'a', '{{0,1}}'), ('pw-pune', 'a', '{{1}}'), ('pw-pune', 'b', '{{0}}'),
             ('pw-pune', 'c', '{{0}}'), ('pw-quay', 'd', '{{0}}'), ('pw-nowhere', 'c', '{{0}}'),
             ('pw-month', 'd', '{{0}}'), ('pw-year', 'd', '{{0}}'), ('pw-early', 'd', '{{0}}'),
             ('pw-undated', 'g', '{{0}}'), (NULL, 'f', '{{0}}')
     ) AS _ (event_id, article, positions);
UPDATE events SET (district, forms, issues, is_violent, met_force, killed, last_date, claims) =
  ('Pune Division', '{{occupation,riot}}', '{{labour}}', true, true, 2, '2021-03-02', '{{=pay}}')
WHERE event_id = 'pw-pune';
UPDATE event_reports SET coded_text_hash = 'a', spans = '[[0, 0, 9, "size"], [0, 10, 16, "who"]]'
WHERE article_id = 'a' AND 0 = ANY(positions);
INSERT INTO issued_event_ids (cited_id, report_id)
SELECT coalesce(event_id, 'pw-gone'), min(report_id) FROM event_reports GROUP BY event_id
UNION ALL SELECT 'pw-merged', max(report_id) FROM event_reports WHERE event_id = 'pw-pune';
TRUNCATE reprint_backlog;
"""
IN_ORDER = ["pw-year", "pw-early", "pw-month", "pw-pune", "pw-nowhere", "pw-quay", "pw-undated"]


def invoke(*arguments, expect=0):
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == expect, result.output
    return result
