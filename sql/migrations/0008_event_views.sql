-- Events and their evidence ----------------------------------------------------------------------

CREATE VIEW event_evidence AS
SELECT event_id, article_id, position, sentences.text AS sentence, start_offset, end_offset,
       probability, model, source, title, url, published_on, duplicate_of IS NOT NULL AS is_reprint
FROM event_mentions
-- As outer joins, they are skipped by queries that use none of their columns.
LEFT JOIN articles USING (article_id)
LEFT JOIN sentences USING (article_id, position)
LEFT JOIN loaded_predictions USING (article_id, position)
LEFT JOIN predictions USING (article_id, position, model);
COMMENT ON VIEW event_evidence IS 'One row for each event and sentence that mentions it, reprints included.';
COMMENT ON COLUMN event_evidence.event_id IS 'The event.';
COMMENT ON COLUMN event_evidence.article_id IS 'The article: a hash of the outlet and its own id, else of the URL, else of the content.';
COMMENT ON COLUMN event_evidence.position IS 'Place of the sentence in the article, from 0.';
COMMENT ON COLUMN event_evidence.sentence IS 'The sentence.';
COMMENT ON COLUMN event_evidence.start_offset IS 'Characters of the article''s cleaned text before the sentence.';
COMMENT ON COLUMN event_evidence.end_offset IS 'Characters of that text up to the sentence''s end.';
COMMENT ON COLUMN event_evidence.probability IS 'The model''s probability that this is an event sentence.';
COMMENT ON COLUMN event_evidence.model IS 'Model version: its name and the start of its checksum.';
COMMENT ON COLUMN event_evidence.source IS 'The outlet.';
COMMENT ON COLUMN event_evidence.title IS 'The article''s headline.';
COMMENT ON COLUMN event_evidence.url IS 'The article''s address.';
COMMENT ON COLUMN event_evidence.published_on IS 'Day of the article, which need not be that of the event. Null if unknown.';
COMMENT ON COLUMN event_evidence.is_reprint IS 'Whether the article reprints another.';

CREATE VIEW event_details AS
SELECT event_id, kind::text, event_date, date_precision::text, country_code, country, region, place,
       geoname_id, latitude, longitude, place_precision::text, size_text, size_low, size_high,
       organisations, participants, confidence, told.*, best.*
FROM events
LEFT JOIN countries USING (country_code)
-- Lateral, so that they are worked out only for the events that a query asks for.
LEFT JOIN LATERAL (
    SELECT count(DISTINCT article_id)::int AS article_count,
           count(DISTINCT article_id) FILTER (WHERE is_reprint)::int AS reprint_count,
           count(DISTINCT source)::int AS source_count,
           min(published_on) AS first_published_on,
           array_remove(array_agg(DISTINCT source COLLATE "C" ORDER BY source COLLATE "C"), NULL) AS sources,
           array_remove(array_agg(DISTINCT url COLLATE "C" ORDER BY url COLLATE "C"), NULL) AS urls
    FROM event_reports LEFT JOIN articles USING (article_id)
    WHERE event_id = events.event_id AND NOT is_withdrawn
) AS told ON true
LEFT JOIN LATERAL (
    SELECT min(sentence) AS evidence, min(article_id) AS evidence_article_id
    FROM (SELECT sentence, article_id FROM event_evidence WHERE event_id = events.event_id
          ORDER BY is_reprint, probability DESC NULLS LAST, published_on, article_id, position
          LIMIT 1) AS surest
) AS best ON true;
COMMENT ON VIEW event_details IS 'One row for each event, with the articles that report it.';
COMMENT ON COLUMN event_details.event_id IS 'For citing. If the event is later merged or withdrawn, this id can still be looked up.';
COMMENT ON COLUMN event_details.kind IS 'demonstration, industrial_action, group_clash or armed_militancy. Null if the model learnt no kinds.';
COMMENT ON COLUMN event_details.event_date IS 'The day on which it began, or the first day of the week, month or year. Null if unknown.';
COMMENT ON COLUMN event_details.date_precision IS 'day, week, month or year, as the text gives it; or publication, where the text gives no date and event_date is the article''s.';
COMMENT ON COLUMN event_details.country_code IS 'ISO 3166-1 alpha-2 code of where it took place. NA is Namibia. Null if unknown.';
COMMENT ON COLUMN event_details.country IS 'That country''s name in English.';
COMMENT ON COLUMN event_details.region IS 'First-level region, such as a state or province.';
COMMENT ON COLUMN event_details.place IS 'The town, as GeoNames names it. Null if only a region or a country is known.';
COMMENT ON COLUMN event_details.geoname_id IS 'The place''s number in GeoNames.';
COMMENT ON COLUMN event_details.latitude IS 'Degrees north (WGS 84), of the town or of the centre of the region or country.';
COMMENT ON COLUMN event_details.longitude IS 'Degrees east (WGS 84).';
COMMENT ON COLUMN event_details.place_precision IS 'city, region or country: what the coordinates stand for.';
COMMENT ON COLUMN event_details.size_text IS 'The number of participants as written, in the article that gives the highest.';
COMMENT ON COLUMN event_details.size_low IS 'The lowest number of participants that any of its articles implies.';
COMMENT ON COLUMN event_details.size_high IS 'The highest number of participants that any of its articles implies.';
COMMENT ON COLUMN event_details.organisations IS 'Organisations named as taking part, calling it or claiming it.';
COMMENT ON COLUMN event_details.participants IS 'Groups named as taking part, such as nurses.';
COMMENT ON COLUMN event_details.confidence IS 'From 0 to 1: its surest sentence''s probability times that article''s score. It says nothing of the date or place.';
COMMENT ON COLUMN event_details.article_count IS 'Articles that mention it, reprints included.';
COMMENT ON COLUMN event_details.reprint_count IS 'Those of its articles that reprint another.';
COMMENT ON COLUMN event_details.source_count IS 'Named outlets that printed its articles, reprints included.';
COMMENT ON COLUMN event_details.first_published_on IS 'Day of its earliest dated article.';
COMMENT ON COLUMN event_details.sources IS 'The outlets, sorted.';
COMMENT ON COLUMN event_details.urls IS 'The articles'' addresses, sorted.';
COMMENT ON COLUMN event_details.evidence IS 'Its surest sentence outside reprints.';
COMMENT ON COLUMN event_details.evidence_article_id IS 'The article that holds that sentence.';

-- Counts by week ---------------------------------------------------------------------------------

CREATE VIEW article_weeks AS
WITH days AS (
    SELECT published_on, count(*) AS articles FROM articles
    WHERE is_event_article IS NOT NULL AND duplicate_of IS NULL GROUP BY published_on
)
SELECT monday::date AS week, coalesce(sum(articles), 0)::bigint AS original_articles
FROM generate_series(date_trunc('week', (SELECT min(published_on) FROM articles)::timestamp),
                     (SELECT max(published_on) FROM articles)::timestamp, '1 week') AS monday
LEFT JOIN days ON date_trunc('week', published_on::timestamp) = monday
GROUP BY monday;
COMMENT ON VIEW article_weeks IS 'Every week from that of the first dated article to that of the last.';
COMMENT ON COLUMN article_weeks.week IS 'Its Monday.';
COMMENT ON COLUMN article_weeks.original_articles IS 'Classified articles published in it, without reprints.';

CREATE VIEW event_weeks AS
SELECT event_id, kind::text, country_code, country, region, place,
       CASE WHEN left_out IS NULL THEN monday END AS week, left_out
FROM events LEFT JOIN countries USING (country_code),
LATERAL (SELECT date_trunc('week', event_date::timestamp)::date AS monday) AS dated,
LATERAL (SELECT CASE
    WHEN event_date IS NULL OR date_precision IS NULL THEN 'no date'
    WHEN date_precision IN ('month', 'year') THEN 'only a ' || date_precision
    WHEN monday + 6 >= (SELECT min(published_on) FROM articles)
         AND monday <= (SELECT max(published_on) FROM articles) THEN NULL
    ELSE 'outside the articles'' weeks' END AS left_out) AS judged;
COMMENT ON VIEW event_weeks IS 'Each event with the week that it is counted in, or the reason why it is in none.';
COMMENT ON COLUMN event_weeks.event_id IS 'The event.';
COMMENT ON COLUMN event_weeks.kind IS 'Its kind.';
COMMENT ON COLUMN event_weeks.country_code IS 'Its country''s ISO 3166-1 alpha-2 code.';
COMMENT ON COLUMN event_weeks.country IS 'That country''s name.';
COMMENT ON COLUMN event_weeks.region IS 'Its first-level region.';
COMMENT ON COLUMN event_weeks.place IS 'Its town.';
COMMENT ON COLUMN event_weeks.week IS 'Monday of its week. Null if it is left out.';
COMMENT ON COLUMN event_weeks.left_out IS 'no date, only a month, only a year, or outside the articles'' weeks. Null if it is counted.';

-- An empty row for each week and place, grouped with the events. Unlike a join, that keeps unknown
-- places, and a filter on the place reaches the index of events.
CREATE VIEW weekly_counts AS
WITH weeks AS MATERIALIZED (SELECT * FROM article_weeks)
SELECT week, country_code, country, count(event_id) AS events,
       count(*) FILTER (WHERE kind = 'demonstration') AS demonstration,
       count(*) FILTER (WHERE kind = 'industrial_action') AS industrial_action,
       count(*) FILTER (WHERE kind = 'group_clash') AS group_clash,
       count(*) FILTER (WHERE kind = 'armed_militancy') AS armed_militancy,
       max(original_articles) AS original_articles
FROM (SELECT week, country_code, country, NULL AS event_id, NULL AS kind, original_articles
      FROM weeks, (SELECT DISTINCT country_code, country FROM event_weeks) AS places
      UNION ALL
      SELECT week, country_code, country, event_id, kind, NULL FROM event_weeks
      WHERE left_out IS NULL) AS filled
GROUP BY week, country_code, country;
COMMENT ON VIEW weekly_counts IS 'Events by country and week, with zeros, from the first article''s week to the last''s. Events outside those weeks, undated, or dated only by month or year are not counted: event_weeks lists them.';
COMMENT ON COLUMN weekly_counts.week IS 'Its Monday.';
COMMENT ON COLUMN weekly_counts.country_code IS 'ISO 3166-1 alpha-2 code. Null in the rows for events of unknown country.';
COMMENT ON COLUMN weekly_counts.country IS 'That country''s name.';
COMMENT ON COLUMN weekly_counts.events IS 'Events that began in the week, those of no kind included.';
COMMENT ON COLUMN weekly_counts.demonstration IS 'Those that are demonstrations.';
COMMENT ON COLUMN weekly_counts.industrial_action IS 'Those that are industrial action.';
COMMENT ON COLUMN weekly_counts.group_clash IS 'Those that are group clashes.';
COMMENT ON COLUMN weekly_counts.armed_militancy IS 'Those that are armed militancy.';
COMMENT ON COLUMN weekly_counts.original_articles IS 'The denominator: classified articles of the week, without reprints, whatever country they are about. Where it is 0, the week is a gap.';

CREATE VIEW weekly_counts_by_place AS
WITH weeks AS MATERIALIZED (SELECT * FROM article_weeks)
SELECT week, country_code, country, region, place, count(event_id) AS events,
       count(*) FILTER (WHERE kind = 'demonstration') AS demonstration,
       count(*) FILTER (WHERE kind = 'industrial_action') AS industrial_action,
       count(*) FILTER (WHERE kind = 'group_clash') AS group_clash,
       count(*) FILTER (WHERE kind = 'armed_militancy') AS armed_militancy,
       max(original_articles) AS original_articles
FROM (SELECT week, country_code, country, region, place, NULL AS event_id, NULL AS kind,
             original_articles
      FROM weeks, (SELECT DISTINCT country_code, country, region, place FROM event_weeks) AS places
      UNION ALL
      SELECT week, country_code, country, region, place, event_id, kind, NULL FROM event_weeks
      WHERE left_out IS NULL) AS filled
GROUP BY week, country_code, country, region, place;
COMMENT ON VIEW weekly_counts_by_place IS 'weekly_counts for each place that has an event. It leaves out the same events: see event_weeks.';
COMMENT ON COLUMN weekly_counts_by_place.week IS 'Its Monday.';
COMMENT ON COLUMN weekly_counts_by_place.country_code IS 'ISO 3166-1 alpha-2 code. Null in the rows for events of unknown country.';
COMMENT ON COLUMN weekly_counts_by_place.country IS 'That country''s name.';
COMMENT ON COLUMN weekly_counts_by_place.region IS 'First-level region. Null in the rows for events of unknown region.';
COMMENT ON COLUMN weekly_counts_by_place.place IS 'The town. Null in the rows for events of unknown town, which are not totals.';
COMMENT ON COLUMN weekly_counts_by_place.events IS 'Events that began in the week, those of no kind included.';
COMMENT ON COLUMN weekly_counts_by_place.demonstration IS 'Those that are demonstrations.';
COMMENT ON COLUMN weekly_counts_by_place.industrial_action IS 'Those that are industrial action.';
COMMENT ON COLUMN weekly_counts_by_place.group_clash IS 'Those that are group clashes.';
COMMENT ON COLUMN weekly_counts_by_place.armed_militancy IS 'Those that are armed militancy.';
COMMENT ON COLUMN weekly_counts_by_place.original_articles IS 'The denominator: classified articles of the week, without reprints, whatever place they are about. Where it is 0, the week is a gap.';

-- ACLED's layout ---------------------------------------------------------------------------------

CREATE VIEW acled_events AS
SELECT event_id AS event_id_cnty, event_date, extract(year FROM event_date)::int AS year,
       CASE date_precision WHEN 'day' THEN 1 WHEN 'month' THEN 3 ELSE 2 END AS time_precision,
       disorder_type, event_type, sub_event_type,
       coalesce(inter1 || coalesce(' (' || country || ')', ''), militants) AS actor1,
       nullif(array_to_string(
           CASE WHEN militants IS NULL THEN organisations ELSE organisations[2:] END
           || CASE WHEN kind = 'industrial_action'
                   THEN 'Labor Group' || coalesce(' (' || country || ')', '') END
           || participants, '; '), '') AS assoc_actor_1,
       inter1, NULL::text AS actor2, NULL::text AS assoc_actor_2, NULL::text AS inter2,
       NULL::text AS interaction, NULL::text AS civilian_targeting,
       iso_number AS iso, NULL::text AS region, country, region AS admin1, NULL::text AS admin2,
       NULL::text AS admin3, place AS location, latitude, longitude,
       CASE WHEN place_precision = 'city' THEN 1
            WHEN place_precision IS NOT NULL THEN 3 END AS geo_precision,
       nullif(array_to_string(sources, '; '), '') AS source, NULL::text AS source_scale,
       evidence AS notes, NULL::int AS fatalities,
       'crowd size=' || replace(size_text, ';', ',') AS tags, NULL::bigint AS "timestamp"
FROM event_details
LEFT JOIN (SELECT country_code, iso_number FROM countries) AS numbers USING (country_code)
LEFT JOIN (VALUES ('demonstration', 'Demonstrations', 'Protests', NULL, 'Protesters'),
                  ('industrial_action', 'Demonstrations', 'Protests', NULL, 'Protesters'),
                  ('group_clash', 'Political violence', 'Riots', 'Mob violence', 'Rioters'),
                  ('armed_militancy', 'Political violence', NULL, NULL, NULL)
          ) AS kinds (kind, disorder_type, event_type, sub_event_type, inter1) USING (kind),
LATERAL (SELECT CASE WHEN kind = 'armed_militancy' THEN organisations[1] END AS militants) AS armed
WHERE date_precision IN ('day', 'week', 'month', 'publication');
COMMENT ON VIEW acled_events IS 'Events under ACLED''s column names, null where unknown. Undated events and those dated only by year are left out, as ACLED has no code for them.';
COMMENT ON COLUMN acled_events.event_id_cnty IS 'The event_id.';
COMMENT ON COLUMN acled_events.event_date IS 'The day on which it began, or the first day of the week or month.';
COMMENT ON COLUMN acled_events.year IS 'The year of that day.';
COMMENT ON COLUMN acled_events.time_precision IS '1 for a day, 2 for a week or the day of publication, 3 for a month.';
COMMENT ON COLUMN acled_events.disorder_type IS 'Demonstrations, or Political violence for group clashes and armed militancy.';
COMMENT ON COLUMN acled_events.event_type IS 'Protests, or Riots for group clashes. Null for armed militancy.';
COMMENT ON COLUMN acled_events.sub_event_type IS 'Mob violence for group clashes, else null.';
COMMENT ON COLUMN acled_events.actor1 IS 'Protesters or Rioters, with the country. For armed militancy, the first organisation.';
COMMENT ON COLUMN acled_events.assoc_actor_1 IS 'The other organisations, Labor Group for industrial action, and the participants.';
COMMENT ON COLUMN acled_events.inter1 IS 'Protesters or Rioters. Null for armed militancy.';
COMMENT ON COLUMN acled_events.actor2 IS 'Not known: always null.';
COMMENT ON COLUMN acled_events.assoc_actor_2 IS 'Not known: always null.';
COMMENT ON COLUMN acled_events.inter2 IS 'Not known: always null.';
COMMENT ON COLUMN acled_events.interaction IS 'Not known: always null.';
COMMENT ON COLUMN acled_events.civilian_targeting IS 'Not known: always null.';
COMMENT ON COLUMN acled_events.iso IS 'ISO 3166-1 numeric code of the country.';
COMMENT ON COLUMN acled_events.region IS 'ACLED''s region of the world. Always null.';
COMMENT ON COLUMN acled_events.country IS 'The country''s name, which ACLED may spell otherwise.';
COMMENT ON COLUMN acled_events.admin1 IS 'First-level region, such as a state or province.';
COMMENT ON COLUMN acled_events.admin2 IS 'Not known: always null.';
COMMENT ON COLUMN acled_events.admin3 IS 'Not known: always null.';
COMMENT ON COLUMN acled_events.location IS 'The town. Null if only a region or a country is known.';
COMMENT ON COLUMN acled_events.latitude IS 'Degrees north (WGS 84).';
COMMENT ON COLUMN acled_events.longitude IS 'Degrees east (WGS 84).';
COMMENT ON COLUMN acled_events.geo_precision IS '1 for a town, 3 for the centre of a region or a country.';
COMMENT ON COLUMN acled_events.source IS 'The outlets.';
COMMENT ON COLUMN acled_events.source_scale IS 'Not known: always null.';
COMMENT ON COLUMN acled_events.notes IS 'Its surest sentence, as the article has it.';
COMMENT ON COLUMN acled_events.fatalities IS 'Not known: always null, which does not mean none.';
COMMENT ON COLUMN acled_events.tags IS '"crowd size=" and the size as written. Null if none is given.';
COMMENT ON COLUMN acled_events."timestamp" IS 'Not recorded: always null.';
