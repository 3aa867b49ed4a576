-- Files that were loaded from a signed URL get the name that readers/files/url_secrets.py gives them.

CREATE FUNCTION pg_temp.hidden_link(link text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE WHEN parts IS NULL OR (parts[2] IS NULL AND NOT has_secret) THEN link
           ELSE parts[1] || parts[3] || '?' || coalesce(shown || '&', '') || '***'
                || coalesce(left(encode(sha256(convert_to(telling, 'UTF8')), 'hex'), 12), '') END
    FROM regexp_match(link, '^(https?://)(?:([^/?#]*)@)?([^?#]*)\??([^#]*)', 'i') AS parts,
    LATERAL (
        SELECT string_agg(pair, '&' ORDER BY place) FILTER (WHERE is_harmless) AS shown,
               string_agg(pair, '&' ORDER BY place) FILTER (WHERE NOT is_harmless AND NOT is_credential) AS telling,
               count(*) FILTER (WHERE NOT is_harmless) > 0 AS has_secret
        FROM unnest(string_to_array(parts[4], '&')) WITH ORDINALITY AS pairs (pair, place),
        LATERAL (SELECT
            pair ~* ('^((year|month|day|date|from|to|start|end|page|limit|offset|format|output|export|type|lang'
                     '|q|feed|file|filename|name|download|dl|raw|ref|version|v|gid)(=[a-z0-9_.,:+%/-]{0,60})?|id=[0-9]+)$')
                AS is_harmless,
            pair ~* ('^(x-amz-[\w-]+|x-goog-[\w-]+|awsaccesskeyid|googleaccessid|key-pair-id|policy|expires'
                     '|signature|sig|s[eprstv]|spr|sip|sk[estv]|sk[ot]id|pass(word|wd)?|pwd|(client_)?secret'
                     '|api[-_]?key|access_token)=') AS is_credential
        ) AS kinds
        WHERE pair <> ''
    ) AS query
$$;

-- An archive's member follows the query, so only a run's own list shows where a URL ends.
CREATE TEMP TABLE secret_links AS
SELECT link, pg_temp.hidden_link(link) AS name
FROM (SELECT file FROM run_files WHERE member = 0 UNION SELECT unnest(paths) FROM runs) AS given,
     unnest(string_to_array(file, '::')) AS link
WHERE link ~* '^https?://.*[?@]' AND link <> pg_temp.hidden_link(link)
GROUP BY link;

CREATE FUNCTION pg_temp.hidden_file(file text) RETURNS text LANGUAGE sql STABLE AS $$
    SELECT coalesce((SELECT replace(file, link, name) FROM secret_links
                     WHERE strpos(file, link) > 0 ORDER BY length(link) DESC LIMIT 1), file)
$$;

-- Messages and Airflow's JSON quote URLs that were never listed: refused ones, and redirections.
CREATE FUNCTION pg_temp.hidden_text(message text) RETURNS text LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    link text;
BEGIN
    message := regexp_replace(message, '(://[^/:@\s"]*):[^/@\s"]*@', '\1@', 'g');
    FOR link IN SELECT hit[1] FROM regexp_matches(message, '(https?://[^\s"\\]+)', 'gi') AS hit
                ORDER BY length(hit[1]) DESC LOOP
        message := replace(message, link, pg_temp.hidden_link(link));
    END LOOP;
    RETURN message;
END $$;

UPDATE runs SET paths = ARRAY(SELECT pg_temp.hidden_file(path) FROM unnest(paths) AS path)
WHERE paths::text ~* 'https?://.*[?@]';
UPDATE runs SET error = pg_temp.hidden_text(error) WHERE error ~ '://.*[?@]';
UPDATE run_files SET error = pg_temp.hidden_text(error) WHERE error ~ '://.*[?@]';
UPDATE unreadable_files SET reason = pg_temp.hidden_text(reason) WHERE reason ~ '://.*[?@]';

DO $$
DECLARE
    secret CONSTANT text := 'https?://.*[?@]';
BEGIN
    -- Most databases have none, and their articles need not be read.
    IF NOT EXISTS (SELECT FROM secret_links) THEN
        RETURN;
    END IF;
    UPDATE run_files
    SET file = pg_temp.hidden_file(file),
        raw_path = (SELECT convert_to(pg_temp.hidden_file(whole.file), 'UTF8') FROM run_files AS whole
                    WHERE (whole.run_id, whole.position, whole.member) = (run_files.run_id, run_files.position, 0))
    WHERE file ~* secret AND file <> pg_temp.hidden_file(file);
    UPDATE files SET file = pg_temp.hidden_file(file) WHERE file ~* secret;
    WITH renamed AS MATERIALIZED (
        SELECT file, pg_temp.hidden_file(file) AS name FROM articles WHERE file ~* secret GROUP BY file
    )
    UPDATE articles SET file = name FROM renamed WHERE articles.file = renamed.file AND name <> renamed.file;

    -- Two signings of one file now share a name. Without a stamp, it is fetched once more.
    WITH old AS (DELETE FROM seen_files WHERE file ~* secret AND file <> pg_temp.hidden_file(file) RETURNING *)
    INSERT INTO seen_files (file, checksums)
    SELECT DISTINCT ON (1) pg_temp.hidden_file(file), checksums FROM old
    ORDER BY 1, (SELECT max(file_id) FROM files WHERE checksum = ANY (checksums)) DESC NULLS LAST;
    WITH old AS (DELETE FROM unreadable_files WHERE file ~* secret AND file <> pg_temp.hidden_file(file) RETURNING *)
    INSERT INTO unreadable_files (file, reason) SELECT pg_temp.hidden_file(file), reason FROM old
    ON CONFLICT DO NOTHING;
END $$;

-- Airflow keeps what a run was given, the request that gave it, and why a task was tried again.
DO $$
DECLARE
    place record;
BEGIN
    FOR place IN
        SELECT table_name, column_name, udt_name FROM information_schema.columns
        WHERE table_schema = 'protestwire_airflow' AND (table_name, column_name) IN (
            ('dag_run', 'conf'), ('backfill', 'dag_run_conf'), ('log', 'extra'),
            ('task_instance', 'retry_reason'), ('task_instance_history', 'retry_reason'))
    LOOP
        EXECUTE format(
            'UPDATE protestwire_airflow.%1$I SET %2$I = pg_temp.hidden_text(%2$I::text)::%3$I WHERE %2$I::text ~ %4$L',
            place.table_name, place.column_name, place.udt_name, '://.*[?@]');
    END LOOP;
END $$;

DROP FUNCTION pg_temp.hidden_text, pg_temp.hidden_file, pg_temp.hidden_link;
DROP TABLE secret_links;
