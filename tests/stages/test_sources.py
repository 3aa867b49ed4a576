"""Ingesting archives and URLs, and passing over what has not changed."""

import json
import os
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import fsspec
import pytest

from protestwire.errors import ProtestwireError
from protestwire.readers.files import finding
from protestwire.workflows import scheduled
from tests.support import STRIKE, WEATHER, ingest, query, story, texts, write_lines, zipped


def line(number, text):
    return json.dumps(story(number, text)) + "\n"


def test_an_unknown_member_is_named_and_the_others_load(database, tmp_path):
    path = tmp_path / "news.zip"
    files = {"a.jsonl": line(1, "One.") + "{broken\n", "b/c.csv": "text\nTwo.\n"}
    path.write_bytes(zipped({"scan.pdf": b"%PDF-1.7\n\xff\x00", **files}))
    for _ in range(2):
        assert [file for file, _ in ingest(database, tmp_path / "news.zip").unreadable] == [
            f"{path}/scan.pdf"
        ]
    assert texts(database) == ["One.", "Two."]

    path.write_bytes(zipped(files))
    summary = ingest(database, path)
    assert (summary.files_read, summary.files_unchanged, summary.unreadable) == (0, 2, [])
    assert query(database, "SELECT file, record FROM rejected_records") == [(f"{path}/a.jsonl", 2)]


def test_an_archives_readme_is_no_article(database, tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"in/README.txt": WEATHER, "in/dockers.txt": STRIKE}))
    assert len(ingest(database, tmp_path / "a.zip").unreadable) == 1
    assert texts(database) == [STRIKE]


def test_a_file_is_read_once_whether_packed_or_not(database, tmp_path):
    write_lines(tmp_path / "in/a.jsonl", story(1, "One."))
    (tmp_path / "in/b.zip").write_bytes(zipped({"copy": line(1, "One.")}))
    summary = ingest(database, tmp_path / "in")
    assert (summary.files_read, summary.files_unchanged, summary.counts.records) == (1, 1, 1)


def test_an_untouched_file_gets_no_task_and_a_backdated_edit_does(database, tmp_path, monkeypatch):
    monkeypatch.setattr(finding, "SECONDS_TO_SETTLE", -1)
    path = write_lines(tmp_path / "in/a.jsonl", story(1, "One."))
    (tmp_path / "in/b.zip").write_bytes(zipped({"b": line(2, "Two.")}))
    ingest(database, path.parent)
    assert scheduled.begin(database.settings, "again", {"paths": [path.parent]}) == []
    assert scheduled.begin(
        database.settings, "options", {"paths": [path.parent], "source": "Herald"}
    ) == [[0, 1]]

    assert ingest(database, path, text_column="typo").unreadable
    ingest(database, path)
    assert query(database, "SELECT * FROM rejected_records") == []

    before = path.stat()
    os.utime(write_lines(path, story(1, "Uno.")), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ingest(database, path.parent).counts.updated == 1


def test_folders_behind_a_url(database, tmp_path):
    memory = fsspec.filesystem("memory")
    memory.pipe(f"{tmp_path}/2021/a b.jsonl", line(1, "One.").encode())
    memory.pipe(f"{tmp_path}/c.zip", zipped({"c.jsonl": line(2, "Two.")}))
    memory.pipe(f"{tmp_path}/d.jsonl.part", b"{")
    (tmp_path / "e.zip").write_bytes(zipped({"in/e.jsonl": line(3, "Three."), "out.pdf": "%PDF"}))
    write_lines(tmp_path / "f g.jsonl", story(4, "Four."))
    urls = [f"memory:/{tmp_path}", f"zip://in::{tmp_path}/e.zip", (tmp_path / "f g.jsonl").as_uri()]
    assert ingest(database, *urls).unreadable == []
    assert texts(database) == ["One.", "Two.", "Three.", "Four."]
    assert query(database, "SELECT file FROM articles ORDER BY url LIMIT 1") == [
        (f"memory:/{tmp_path}/2021/a b.jsonl",)
    ]
    assert ingest(database, *urls).files_read == 0


def test_over_http_only_the_url_itself_is_fetched(database, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    asked = set()

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *arguments):
            asked.add(self.path)

    write_lines(tmp_path / "site/a.jsonl", story(1, "One."))
    handler = partial(Handler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        try:
            ingest(database, f"{site}/")
            assert asked == {"/"}
            ingest(database, f"{site}/a.jsonl")
            with pytest.raises(ProtestwireError, match="404"):
                ingest(database, f"{site}/typo.jsonl")
        finally:
            server.shutdown()
    assert "One." in texts(database)


def test_a_file_that_grows_leaves_its_copy_loaded(database, tmp_path):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text("text,id\nOne.,1")
        ingest(database, tmp_path / name)
    ingest(database, write_lines(tmp_path / "a.csv", "text,id", "One.,10"))
    assert query(database, "SELECT source_article_id FROM articles ORDER BY 1") == [("1",), ("10",)]


def test_an_export_that_the_first_release_took_for_a_page_is_read_again(database, outside_data):
    path = outside_data / "formats/factiva/factivia.htm"
    ingest(database, path)
    query(
        database,
        """UPDATE files SET size = NULL; DELETE FROM seen_files; TRUNCATE records, articles CASCADE;
           INSERT INTO articles (article_id, text, file, record, text_hash, version_rank)
           VALUES ('page', 'All nine.', '', 1, '', '');
           INSERT INTO records SELECT file_id, 1, 'page' FROM files""",
    )
    assert ingest(database, path).counts.added == len(texts(database)) == 9


def test_a_warning_stays_with_its_file(database, tmp_path):
    ingest(database, write_lines(tmp_path / "a.csv", "date,text"))
    assert query(database, "SELECT warning FROM files") == [("it holds no articles",)]
