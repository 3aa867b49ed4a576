"""Databases that a release wrote must open whole, and go on working."""

import json
import lzma
import os
import re
import subprocess
import uuid
from collections import Counter
from contextlib import closing
from pathlib import Path

import psycopg2
import pytest

from protestwire.settings import Settings
from protestwire.store import analysts, embedded
from protestwire.store.database import open_database
from protestwire.workflows import correcting
from tests.conftest import administer, create_database
from tests.support import WEATHER, protestwire, story, write_lines

DATA = os.environ.get("PROTESTWIRE_TEST_DATA")
DUMPS = sorted(path.name for path in Path(DATA).glob("released/*.sql.xz")) if DATA else []
CORRECTIONS = ["event_corrections", "event_checks", "pinned_reports"]
LABELS = ["labelled_articles", "labelled_sentences", "labels", "samples", "sampled_sentences"]
MODELS = ["models", "model_files", "model_chunks", "model_promotions", "model_evaluations"]
EVENTS = ["events", "event_mentions", "issued_event_ids", "event_ids"]
ARTICLES = ["articles", "article_threshold", "sentences", "event_sentences"]


class Released:
    """A restored dump, and its rows from before any migration."""

    def __init__(self, url):
        self.url = url
        tables = [*ARTICLES, *EVENTS, *CORRECTIONS, *LABELS, *MODELS]
        self.columns = {table: self._columns(table) for table in tables}
        self.stored = {table: self._rows(table) for table in tables}

    def query(self, statement, *values):
        """Not through protestwire, which would migrate."""
        with closing(psycopg2.connect(self.url)) as connection, connection.cursor() as cursor:
            cursor.execute(statement, values or None)
            return cursor.fetchall()

    def losses(self, tables):
        """How many rows of each table are gone or changed."""
        lost = {table: (self.stored[table] - self._rows(table)).total() for table in tables}
        return {table: rows for table, rows in lost.items() if rows}

    def _columns(self, table):
        names = self.query(
            """SELECT quote_ident(attname) FROM pg_attribute
               WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum""",
            table,
        )
        return ", ".join(name for (name,) in names)

    def _rows(self, table):
        return Counter(self.query(f"SELECT md5(ROW({self.columns[table]})::text) FROM {table}"))


@pytest.fixture(params=DUMPS or ["none"])
def released(request, outside_data, database_url):
    assert DUMPS, f"{outside_data}/released has no dumps"
    restored = subprocess.run(
        [embedded.programs() / "psql", "-Xq1", "-v", "ON_ERROR_STOP=1", "-f", "-", database_url],
        input=lzma.decompress((outside_data / "released" / request.param).read_bytes()),
        capture_output=True,
    )
    assert restored.returncode == 0, restored.stderr.decode()
    return Released(database_url)


def fates(released):
    return dict(released.query("SELECT cited_id, event_id FROM event_ids"))


def checked_events(released):
    """Rejected ones have nulls."""
    return released.query(
        """SELECT event_id, events.kind::text, events.event_date, events.country_code, events.place
           FROM event_checks LEFT JOIN events USING (event_id)
           WHERE replaced_by IS NULL ORDER BY 1"""
    )


def test_every_row_is_kept_and_every_id_resolves(released):
    cited = fates(released)
    assert len(cited) == released.stored["issued_event_ids"].total() > 0

    status = protestwire("status").stdout

    ((flagged,),) = released.query("SELECT count(DISTINCT article_id) FROM loaded_predictions")
    assert int(re.search(r"([\d,]+) articles to be coded", status)[1].replace(",", "")) >= flagged
    assert released.losses(released.stored) == {}
    uncounted = """SELECT label_id FROM labels WHERE origin = 'review: random'
                   EXCEPT SELECT label_id FROM sampled_sentences"""
    assert released.query(uncounted) == []
    # The queue gave out twenty at a time, so no more than that may now pass for skipped.
    gaps = """SELECT max(turn) + 1 - count(*) FROM sampled_sentences WHERE label_id IS NOT NULL
              GROUP BY sample_id"""
    assert all(gap < 20 for (gap,) in released.query(gaps))
    events = {event_id for (event_id,) in released.query("SELECT event_id FROM events")}
    assert events == set(cited.values()) - {None}
    for (cited_id,) in released.query("SELECT min(cited_id) FROM event_ids GROUP BY state"):
        shown = protestwire("events", "show", cited_id).stdout
        assert (cited[cited_id] or "this event. It was:") in shown


def test_the_promoted_model_classifies_as_it_did(released, tmp_path):
    promoted = released.query("SELECT version FROM standing_promotions ORDER BY promotion_id DESC")
    if not promoted:
        pytest.skip("this dump has no promoted model")
    (version,) = promoted[0]
    stored = released.query(
        """SELECT text, is_event, probability FROM predictions
           JOIN sentences USING (article_id, position)
           WHERE model = %s ORDER BY article_id, position LIMIT 500""",
        version,
    )
    texts, verdicts, probabilities = zip(*stored, strict=True)
    assert set(verdicts) == {True, False}
    file = write_lines(tmp_path / "sentences.jsonl", *({"sentence": text} for text in texts))

    # The home is empty, so the model can only come from the database.
    answers = [json.loads(line) for line in protestwire("classify", file).stdout.splitlines()]

    assert {answer["model"] for answer in answers} == {version}
    assert tuple(answer["is_event"] for answer in answers) == verdicts
    assert [answer["probability"] for answer in answers] == pytest.approx(probabilities, abs=1e-3)


def test_corrections_can_be_undone(released):
    standing = released.query(
        """SELECT correction_id, action, min(event_id) FROM event_corrections
           JOIN event_checks USING (correction_id)
           GROUP BY 1 HAVING count(replaced_by) = 0 ORDER BY 1"""
    )
    if not standing:
        pytest.skip("this dump has no corrections")
    cited, checked = fates(released), checked_events(released)
    latest_of_each_action = {action: (number, event_id) for number, action, event_id in standing}

    for number, event_id in latest_of_each_action.values():
        # Only the pages can undo: there is no command.
        with (
            open_database(Settings.from_environment()) as database,
            database.transaction() as cursor,
        ):
            correcting.undo(cursor, number, "coder2")
        assert released.query(
            "SELECT undone_by FROM event_corrections WHERE correction_id = %s", number
        ) == [("coder2",)]
        # Whether it is an event is then for the coder to say.
        assert event_id in fates(released)

    undone = {event_id for _, event_id in latest_of_each_action.values()}
    assert checked_events(released) == [row for row in checked if row[0] not in undone]
    assert fates(released).keys() >= cited.keys()


def test_coding_again_keeps_ids_and_corrections_and_so_does_more_news(released, tmp_path):
    before, checked = fates(released), checked_events(released)

    protestwire("run", write_lines(tmp_path / "night.jsonl", story("w", WEATHER)))

    status = protestwire("status").stdout
    assert "Waiting:" not in status and "Coders:" not in status
    cited = fates(released)
    assert cited.keys() >= before.keys()
    stored = {event_id for (event_id,) in released.query("SELECT event_id FROM all_events")}
    assert set(cited.values()) - {None} == stored
    # The rules found much that is no event, but the ids of the rest must be handed on.
    assert sum(cited[one] is not None for one in before) > len(before) / 4
    assert checked_events(released) == checked
    counted = released.query("SELECT event_id FROM events WHERE confidence = 1 AND forms <> '{}'")
    assert len(counted) >= len(checked) / 2
    assert (
        released.query("SELECT event_id FROM all_events WHERE forms = '{}' AND confidence < 1")
        == []
    )
    assert released.losses(["sentences", *CORRECTIONS, *LABELS, *MODELS]) == {}
    assert released.query("SELECT count(*) - 1 FROM articles") == [
        (released.stored["articles"].total(),)
    ]
    # A series of two sentence models would have a step in it.
    assert released.query("SELECT count(DISTINCT classified_by) FROM articles") == [(1,)]

    # Stored events are told again, corrected ones first, so that the run must regroup them.
    told = released.query(
        """SELECT text, published_on::text FROM event_sentences
           JOIN event_mentions USING (article_id, position)
           LEFT JOIN event_checks USING (event_id) WHERE replaced_by IS NULL
           ORDER BY has_new_facts DESC NULLS LAST, article_id, position LIMIT 20"""
    )
    news = [story(number, text, date=day) for number, (text, day) in enumerate(told)]

    protestwire("run", write_lines(tmp_path / "more.jsonl", *news))

    joined = released.query(
        """SELECT event_id FROM event_mentions JOIN articles USING (article_id)
           WHERE url LIKE 'https://a.example/%'"""
    )
    assert {event_id for (event_id,) in joined} & set(cited.values())
    now = fates(released)
    # A new report may join two events, or part them, but it withdraws none.
    assert all(bool(now[cited_id]) == bool(event_id) for cited_id, event_id in cited.items())
    assert sum(now[cited_id] != cited[cited_id] for cited_id in cited) <= len(news)
    assert checked_events(released) == checked
    assert released.losses([*CORRECTIONS, *LABELS, *MODELS]) == {}


def test_own_views_keys_and_grants_outlast_the_upgrade_and_a_dump(released, server_url):
    analyst, reader = (f"role_{uuid.uuid4().hex}" for _ in range(2))
    administer(
        released.url,
        f"""ANALYZE; CREATE ROLE {analyst}; CREATE ROLE {reader};
            COMMENT ON ROLE {analyst} IS '{analysts.MARK}';
            CREATE VIEW mine AS SELECT * FROM events JOIN event_mentions USING (event_id);
            CREATE TABLE notes (event_id text COLLATE "C" REFERENCES events);
            INSERT INTO notes SELECT event_id FROM events;
            GRANT SELECT ON events, event_details, acled_events, event_ids, mine TO {reader};
            ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT SELECT ON TABLES TO {analyst}""",
    )
    relations = ["events", "mine", "event_details", "acled_events", "event_ids"]
    sizes = ", ".join(f"(SELECT count(*) FROM {name})" for name in relations)
    counts = f"SET ROLE {reader}; SELECT {sizes}"
    before = released.query(counts)

    with open_database(Settings.from_environment()):
        assert released.query(counts) == before
    for table in analysts.PRIVATE.split():
        may_read = f"SELECT has_table_privilege('{analyst}', '{table}', 'SELECT')"
        assert released.query(may_read) == [(False,)], table
    programs, copy = embedded.programs(), create_database(server_url, reader)
    dump = subprocess.check_output([programs / "pg_dump", "-Fc", "-Z0", released.url])
    subprocess.run([programs / "pg_restore", "-1", "-d", copy], input=dump, check=True)

    released.url = copy
    assert released.query(counts) == before
    assert released.query(f"SET ROLE {analyst}; SELECT count(*) FROM all_events") == [before[0][:1]]
    with pytest.raises(psycopg2.errors.ForeignKeyViolation):
        released.query("DELETE FROM all_events")
    administer(server_url, f"DROP DATABASE {reader}")
