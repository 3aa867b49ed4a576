from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.settings import Settings, shipped
from protestwire.stages import reprints
from protestwire.stages.reprints import mark_reprints
from protestwire.store.database import open_database
from protestwire.store.ingest.reprints import NEIGHBOURS
from tests.stages.test_ingest import ingest
from tests.support import query, wait_until, write_lines
from tests.wire_copy import ABOUT_US, FARMERS, NURSES, STORY, paragraphs

# Each is a reprint of the whole story, but they have nothing in common.
TOP, BOTTOM = paragraphs(0, 1, 2, 3), paragraphs(4, 5, 6, 7)


def put(database, article_id, text, day=None):
    with database.transaction() as cursor:
        cursor.execute(
            """INSERT INTO articles
                   (article_id, text, published_on, text_hash, file, record, version_rank)
               VALUES (%s, %s, date '2024-03-01' + %s::int - 1, md5(%s), '', 1, '')
               ON CONFLICT (article_id) DO UPDATE SET text = excluded.text,
                   text_hash = excluded.text_hash, published_on = excluded.published_on""",
            [article_id, text, day, text],
        )


def delete(database, article_id):
    query(database, f"DELETE FROM articles WHERE article_id = '{article_id}'")


def marks(database):
    mark_reprints(database)
    assert query(database, "SELECT * FROM reprint_backlog") == []
    marked = "SELECT article_id, duplicate_of FROM articles WHERE duplicate_of IS NOT NULL"
    return dict(query(database, marked))


def is_waiting(database):
    return query(database, "SELECT 1 FROM pg_locks WHERE NOT granted")


def test_a_wire_story_in_five_papers(database, tmp_path):
    copies = [f"MARENTH (AP) — {STORY}", f"{STORY}\n\n{ABOUT_US}", TOP, STORY.upper(), STORY]
    for paper, text in enumerate(copies):
        day = f"2024-03-0{9 - paper}" if paper else None
        record = {"source": f"Paper {paper}", "title": f"Head {paper}", "date": day, "text": text}
        ingest(database, write_lines(tmp_path / f"{paper}.jsonl", record))
        mark_reprints(database)
    assert query(
        database,
        """SELECT original.source, count(*) FROM articles LEFT JOIN articles AS original
           ON original.article_id = articles.duplicate_of GROUP BY 1 ORDER BY 1""",
    ) == [("Paper 4", 4), (None, 1)]


def test_groups_are_mended(database):
    for article_id, text, day in ("a", TOP, 1), ("b", BOTTOM, 2), ("c", STORY, 3), ("d", BOTTOM, 4):
        put(database, article_id, text, day)
    assert marks(database) == {"b": "a", "c": "a", "d": "a"}
    put(database, "c", FARMERS, 3)
    assert marks(database) == {"d": "b"}
    put(database, "c", STORY, 3)
    delete(database, "a")
    assert marks(database) == {"c": "b", "d": "b"}
    put(database, "b", BOTTOM, None)
    assert marks(database) == {"b": "c", "d": "c"}


TEXTS = [STORY, TOP, BOTTOM, NURSES, f"{NURSES}\n\n{ABOUT_US}", f"{FARMERS}\n\n{ABOUT_US}", "..."]
# These crowd the story's keys without being reprints of it.
TEXTS += [STORY.replace("Monday", day) for day in ("Tuesday", "Friday")]
TEXTS += [f"{town}: {NURSES}" for town in ("PUNE", "DELHI", "AGRA")]
TEXTS += [f"{STORY} Reuter", STORY.replace("urged", "asked")]
versions = st.tuples(st.sampled_from(TEXTS), st.none() | st.integers(1, 3))
changes = st.tuples(st.sampled_from("abcdefghijkl"), st.none() | versions | versions | versions)


@settings(max_examples=30)
@given(history=st.lists(st.lists(changes, min_size=1, max_size=8), min_size=3, max_size=8))
def test_history_plays_no_part(database, history):
    def outcome():
        return marks(database), sorted(query(database, "SELECT * FROM reprint_links"))

    query(database, "DELETE FROM articles")
    stored = {}
    for step in history:
        for article_id, version in step:
            stored[article_id] = version
            put(database, article_id, *version) if version else delete(database, article_id)
        piecemeal = outcome()

    query(database, "DELETE FROM articles")
    assert outcome() == ({}, [])
    assert query(database, "SELECT * FROM reprint_keys") == []
    for article_id, version in stored.items():
        if version:
            put(database, article_id, *version)
    assert outcome() == piecemeal


def test_a_lost_link_splits_a_group_until_it_is_found_again(database):
    put(database, "a", f"PUNE: {NURSES}")
    put(database, "z", f"PUNE: {NURSES}")
    assert marks(database) == {"z": "a"}
    for town in ("DELHI", "AGRA")[:NEIGHBOURS]:
        put(database, f"m {town}", f"{town}: {NURSES}")
    assert marks(database) == {}
    delete(database, "m DELHI")
    assert marks(database) == {"z": "a"}


def test_a_crowd_of_copies_has_few_links(database):
    for number in range(200):
        put(database, f"{number:03}", NURSES, 1)
    progress = []
    mark_reprints(database, lambda done, total: progress.append((done, total)))
    assert (progress[0], progress[-1]) == ((0, 200), (200, 200))
    assert all(earlier < later for earlier, later in pairwise(progress))
    assert list(marks(database).values()) == ["000"] * 199
    assert len(query(database, "SELECT * FROM reprint_links")) <= 200 * NEIGHBOURS


def test_an_interrupted_run_is_finished_by_two_at_once(database):
    for number in range(120):
        put(database, f"{number:03}", STORY, 200 - number)

    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    def work():
        with open_database(Settings.from_environment()) as own:
            mark_reprints(own)

    with pytest.raises(KeyboardInterrupt):
        mark_reprints(database, interrupt)
    with ThreadPoolExecutor() as pool:
        for future in [pool.submit(work), pool.submit(work)]:
            future.result()
    assert query(database, "SELECT * FROM reprint_backlog") == []
    assert list(marks(database).values()) == ["119"] * 119


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("SELECT FROM articles WHERE article_id = 'c' FOR NO KEY UPDATE", {"b": "a", "c": "a"}),
        ("DELETE FROM articles WHERE article_id = 'a'", {"c": "b"}),
        ("UPDATE articles SET text = 'Other.' WHERE article_id = 'b'", {"c": "a"}),
    ],
)
def test_a_locked_article_is_waited_for_with_no_lock_held(database, statement, expected):
    for article_id in "abc":
        put(database, article_id, STORY)
    with (
        open_database(Settings.from_environment()) as stage,
        open_database(Settings.from_environment()) as marker,
        ThreadPoolExecutor() as pool,
    ):
        with stage.transaction() as cursor:
            cursor.execute(statement)
            marking = pool.submit(mark_reprints, marker)
            wait_until(lambda: is_waiting(database), seconds=30)
            cursor.execute("SELECT FROM articles FOR UPDATE")
            cursor.execute("SELECT pg_advisory_xact_lock(hashtext('protestwire reprints'))")
        marking.result()
    assert marks(database) == expected


def test_an_article_that_raises_does_not_stop_the_rest(database, monkeypatch, caplog):
    real = reprints.fingerprint
    monkeypatch.setattr(reprints, "fingerprint", lambda text: real(None if text == TOP else text))
    for article_id, text in ("a", TOP), ("b", STORY), ("c", STORY):
        put(database, article_id, text)
    assert marks(database) == {"c": "b"}
    assert "Article a is not checked" in caplog.text


def test_truncating_articles_empties_the_index(database):
    put(database, "a", STORY)
    mark_reprints(database)
    query(database, "TRUNCATE articles CASCADE")
    put(database, "b", STORY)
    assert marks(database) == {}
    assert query(database, "SELECT article_id FROM reprint_index") == [("b",)]


def test_the_migration_queues_stored_articles(database):
    first, *later = sorted((shipped("sql") / "migrations").glob("*.sql"))
    query(database, f"CREATE SCHEMA old; SET search_path = old; {first.read_text()}")
    put(database, "a", STORY)
    put(database, "b", STORY)
    for migration in later:
        query(database, migration.read_text())
    assert marks(database) == {"b": "a"}
