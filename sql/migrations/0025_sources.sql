-- Sites whose news is collected, and the gaps in that.

CREATE TABLE sources (
    name              text PRIMARY KEY,
    site              text NOT NULL,
    private_addresses text[] NOT NULL,
    is_paused         boolean NOT NULL DEFAULT false,
    added_at          timestamptz NOT NULL DEFAULT now()
);
COMMENT ON TABLE sources IS 'Outlets whose news is collected. Their countries and time zones are in outlets.';
COMMENT ON COLUMN sources.name IS 'As in articles.source and outlets.name.';
COMMENT ON COLUMN sources.site IS 'The scheme and host that the user named.';
COMMENT ON COLUMN sources.private_addresses IS 'The private IP addresses that this host had when it was added. No other is asked.';
COMMENT ON COLUMN sources.is_paused IS 'Whether collecting leaves it out.';
COMMENT ON COLUMN sources.added_at IS 'When it was added.';

CREATE TABLE source_feeds (
    source       text NOT NULL REFERENCES sources ON DELETE CASCADE,
    url          text NOT NULL,
    kind         text,
    is_polled    boolean NOT NULL,
    parent       text,
    depth        integer NOT NULL DEFAULT 0,
    etag         text,
    modified     text,
    last_keys    text[] NOT NULL DEFAULT '{}',
    polled_at    timestamptz,
    succeeded_at timestamptz,
    error        text,
    PRIMARY KEY (source, url),
    FOREIGN KEY (source, parent) REFERENCES source_feeds ON DELETE CASCADE
);
COMMENT ON TABLE source_feeds IS 'Each source''s feeds and sitemaps.';
COMMENT ON COLUMN source_feeds.source IS 'The source.';
COMMENT ON COLUMN source_feeds.url IS 'Its address.';
COMMENT ON COLUMN source_feeds.kind IS 'feed, news sitemap, sitemap or sitemap index. Null until it has been read.';
COMMENT ON COLUMN source_feeds.is_polled IS 'False for a sitemap that serves only backfills.';
COMMENT ON COLUMN source_feeds.parent IS 'The polled index that lists it.';
COMMENT ON COLUMN source_feeds.depth IS 'The number of indexes above it.';
COMMENT ON COLUMN source_feeds.etag IS 'The last ETag, for a conditional request.';
COMMENT ON COLUMN source_feeds.modified IS 'The last Last-Modified, for the same.';
COMMENT ON COLUMN source_feeds.last_keys IS 'The links that it last listed, with which the next poll should overlap.';
COMMENT ON COLUMN source_feeds.polled_at IS 'The last try.';
COMMENT ON COLUMN source_feeds.succeeded_at IS 'The last success.';
COMMENT ON COLUMN source_feeds.error IS 'Why the last try failed.';

CREATE TABLE source_links (
    key       text PRIMARY KEY,
    source    text NOT NULL,
    state     text NOT NULL DEFAULT 'waiting'
              CHECK (state IN ('waiting', 'fetched', 'failed', 'repeat', 'forgotten')),
    url       text,
    title     text,
    written   text,
    listed_at timestamptz NOT NULL,
    since     date,
    depth     integer,
    attempts  integer NOT NULL DEFAULT 0,
    repeats   integer NOT NULL DEFAULT 0,
    tried_at  timestamptz,
    error     text,
    record    bytea,
    file      text
);
CREATE INDEX ON source_links (source, listed_at);
CREATE INDEX ON source_links (source, attempts, (since IS NOT NULL), listed_at) WHERE state = 'waiting';
CREATE INDEX ON source_links (source, tried_at) WHERE error IS NOT NULL;
CREATE INDEX ON source_links (source) WHERE record IS NOT NULL;
COMMENT ON TABLE source_links IS 'Every link that a source has listed, so that each is fetched once. Of a fetched one, no words stay.';
COMMENT ON COLUMN source_links.key IS 'Hash of its address, without tracking parameters.';
COMMENT ON COLUMN source_links.source IS 'The source that listed it first, which may have been removed.';
COMMENT ON COLUMN source_links.state IS 'waiting, fetched, failed for good, repeat if another link stands for its page, or forgotten.';
COMMENT ON COLUMN source_links.url IS 'Its address.';
COMMENT ON COLUMN source_links.title IS 'Its title as listed.';
COMMENT ON COLUMN source_links.written IS 'Its date as listed.';
COMMENT ON COLUMN source_links.listed_at IS 'When it appeared: the listed day in a first poll or a backfill, and otherwise the poll''s time.';
COMMENT ON COLUMN source_links.since IS 'The first day of the backfill that wants it.';
COMMENT ON COLUMN source_links.depth IS 'For a backfill''s sitemap, the number of indexes above it. Null for an article.';
COMMENT ON COLUMN source_links.attempts IS 'Failed tries.';
COMMENT ON COLUMN source_links.repeats IS 'Other links that redirected to it.';
COMMENT ON COLUMN source_links.tried_at IS 'The last try.';
COMMENT ON COLUMN source_links.error IS 'Why that failed.';
COMMENT ON COLUMN source_links.record IS 'The page as a WARC record, until its file is in the inbox.';
COMMENT ON COLUMN source_links.file IS 'That file, within the inbox.';

CREATE TABLE source_days (
    source  text NOT NULL,
    day     date NOT NULL,
    fetched integer NOT NULL,
    failed  integer NOT NULL,
    waiting integer NOT NULL,
    PRIMARY KEY (source, day)
);
COMMENT ON TABLE source_days IS 'source_links, counted after each collecting.';
COMMENT ON COLUMN source_days.source IS 'The source.';
COMMENT ON COLUMN source_days.day IS 'The day, in UTC, on which the links appeared.';
COMMENT ON COLUMN source_days.fetched IS 'Articles that were fetched.';
COMMENT ON COLUMN source_days.failed IS 'Those whose last try failed.';
COMMENT ON COLUMN source_days.waiting IS 'Those that have not been tried.';

CREATE TABLE missed_polls (
    source   text NOT NULL,
    first_at timestamptz NOT NULL,
    last_at  timestamptz NOT NULL
);
COMMENT ON TABLE missed_polls IS 'Two polls of a feed that had no link in common, so that some may have passed unseen.';
COMMENT ON COLUMN missed_polls.source IS 'The source.';
COMMENT ON COLUMN missed_polls.first_at IS 'The earlier poll.';
COMMENT ON COLUMN missed_polls.last_at IS 'The later one.';

CREATE TABLE host_paces (
    host         text PRIMARY KEY,
    asked_at     double precision NOT NULL,
    delay        double precision,
    paused_until double precision NOT NULL,
    failures     integer NOT NULL
);
COMMENT ON TABLE host_paces IS 'How soon each host may be asked again.';
COMMENT ON COLUMN host_paces.host IS 'Its name, and any port.';
COMMENT ON COLUMN host_paces.asked_at IS 'The end of the last request, in Unix seconds.';
COMMENT ON COLUMN host_paces.delay IS 'Its Crawl-delay.';
COMMENT ON COLUMN host_paces.paused_until IS 'The end of its Retry-After or back-off, in Unix seconds.';
COMMENT ON COLUMN host_paces.failures IS 'Failed requests in a row.';

-- Analysts are given every new table, and an address may hold a subscriber's key.
DO $$
DECLARE
    analyst text;
BEGIN
    FOR analyst IN SELECT rolname FROM pg_roles
                   WHERE shobj_description(oid, 'pg_authid') = 'protestwire analyst'
    LOOP
        EXECUTE format('REVOKE ALL ON source_feeds, source_links FROM %I', analyst);
    END LOOP;
END
$$;

-- Gaps -------------------------------------------------------------------------------------------

CREATE FUNCTION utc_day(moment timestamptz) RETURNS date LANGUAGE sql IMMUTABLE
RETURN (moment AT TIME ZONE 'UTC')::date;

CREATE VIEW collection_gaps AS
WITH gaps (source, first_day, last_day, reason) AS (
    SELECT source, utc_day(coalesce(succeeded_at, added_at)), utc_day(now()),
           CASE WHEN error IS NULL OR is_paused THEN 'not polled' ELSE 'a feed fails' END
    FROM source_feeds JOIN sources ON name = source
    WHERE is_polled AND (error IS NOT NULL OR coalesce(polled_at, added_at) < now() - interval '1 day')
    UNION ALL
    SELECT source, utc_day(first_at), utc_day(last_at), 'polls did not overlap' FROM missed_polls
    UNION ALL
    -- Twice its longest recent pause allows for weekends. The mean keeps one outage from hiding the next.
    SELECT name, utc_day(coalesce(newest, added_at)), utc_day(now()), 'silent'
    FROM sources,
         LATERAL (SELECT max(listed_at) AS newest FROM source_links
                  WHERE source = name AND depth IS NULL) AS latest,
         LATERAL (SELECT least(2 * max(pause), interval '4 days' + 4 * avg(pause)) AS usual
                  FROM (SELECT listed_at, listed_at - lag(listed_at) OVER (ORDER BY listed_at) AS pause
                        FROM (SELECT listed_at FROM source_links WHERE source = name AND depth IS NULL
                                AND newest < now() - interval '1 day'
                              ORDER BY listed_at DESC LIMIT 1000) AS recent) AS pauses
                  WHERE listed_at > newest - interval '28 days' AND pause > interval '0') AS rhythm
    WHERE (SELECT max(succeeded_at) FROM source_feeds WHERE source = name) - coalesce(newest, added_at)
          > greatest(interval '1 day', coalesce(usual, interval '4 days'))
    UNION ALL
    SELECT source, day, day, 'articles are missing' FROM source_days
    WHERE 5 * (failed + CASE WHEN day < utc_day(now()) - 1 THEN waiting ELSE 0 END)
          >= fetched + failed + waiting
    UNION ALL
    SELECT source, since, utc_day(listed_at), 'a backfill''s sitemap fails' FROM source_links
    WHERE error IS NOT NULL AND depth IS NOT NULL
), marked AS (
    SELECT *, first_day > 1 + max(last_day) OVER (
                  PARTITION BY source, reason ORDER BY first_day, last_day
                  ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS is_apart
    FROM gaps
)
SELECT source, min(first_day) AS first_day, max(last_day) AS last_day, reason
FROM (SELECT *, count(*) FILTER (WHERE is_apart)
                OVER (PARTITION BY source, reason ORDER BY first_day, last_day) AS stretch
      FROM marked) AS stretches
GROUP BY source, reason, stretch;
COMMENT ON VIEW collection_gaps IS 'Days on which collecting missed some or all of a source''s articles, or may have.';
COMMENT ON COLUMN collection_gaps.source IS 'The source.';
COMMENT ON COLUMN collection_gaps.first_day IS 'The first such day, in UTC.';
COMMENT ON COLUMN collection_gaps.last_day IS 'The last.';
COMMENT ON COLUMN collection_gaps.reason IS 'What went wrong.';

CREATE OR REPLACE VIEW coverage_gaps AS
SELECT *, 'no articles' AS reason FROM kept_gaps AS gap WHERE NOT EXISTS
    (SELECT FROM article_changes WHERE coalesce(source, '') = coalesce(gap.source, ''))
UNION ALL SELECT *, 'no articles' FROM changed_gaps
UNION ALL SELECT source, first_day, last_day, last_day - first_day + 1, NULL, reason FROM collection_gaps;
COMMENT ON VIEW coverage_gaps IS 'Stretches without articles, where a source''s next day comes at least four times later than usual, or after 100 days; and collection_gaps.';
COMMENT ON COLUMN coverage_gaps.reason IS '"no articles", or what went wrong in collecting. Then some articles may be there, and usual_step is null.';
