import gzip
from datetime import date

import pytest
from click.testing import CliRunner

import protestwire as pw
from protestwire.cli import cli
from tests.support import GERMAN, MARCH, STRIKE, WEATHER, story, write_lines, zipped


@pytest.fixture
def news(tmp_path):
    rows = [f"7,2021-03-09,Nurses,{STRIKE},Ann", f"8,2021-04-01,,{MARCH},Bo", "9,,Empty,,Cy"]
    write_lines(tmp_path / "in/a.csv", "Doc ID,Pub Date,Headline,Body,Author", *rows)
    lines = write_lines(tmp_path / "b.jsonl", story(1, GERMAN), story(2, WEATHER + "\x1b[2J"))
    members = {"b.jsonl.gz": gzip.compress(lines.read_bytes()), "c.csv": "copy,day\nOne.,x\n"}
    (tmp_path / "in/b.zip").write_bytes(zipped(members))
    return tmp_path / "in"


def test_it_says_what_a_load_would_do_and_stores_nothing(news, home):
    found = pw.inspect(news)
    table, lines, unreadable = found.files
    assert (table.format, lines.format) == ("CSV or TSV in utf-8", "JSON Lines in utf-8")
    assert table.columns == {
        "text": "Body",
        "title": "Headline",
        "date": "Pub Date",
        "id": "Doc ID",
    }
    assert (table.unused_columns, table.error) == (["Author"], None)
    assert (unreadable.name, "`text_column`" in unreadable.error) == (f"{news}/b.zip/c.csv", True)
    assert (found.articles, found.undated, found.rejected, len(found.samples)) == (4, 2, 1, 3)
    assert (found.first_day, found.last_day) == (date(2021, 3, 9), date(2021, 4, 1))
    assert found.languages == {"en": 3, "de": 1}
    assert found.rejects["the record has no text"].record == 4
    assert not home.exists()


def test_the_command_needs_no_database_and_fails_as_a_run_would(news, monkeypatch):
    monkeypatch.setenv("PROTESTWIRE_DATABASE_URL", "not a database")
    result = CliRunner().invoke(cli, ["inspect", str(news)])
    assert "1 of the files cannot be read" in str(result.exception)
    assert "2021-03-09 to 2021-04-01" in result.stdout and "--text-column" in result.stdout
    assert CliRunner().invoke(cli, ["inspect", str(news / "a.csv")]).exit_code == 0


def test_a_column_of_dates_under_another_name_is_pointed_out(tmp_path):
    path = write_lines(tmp_path / "a.csv", "text,Erschienen", f"{STRIKE},2021-03-09")
    (warning,) = pw.inspect(path).files[0].warnings
    assert "if Erschienen is the day of publication" in warning
    assert pw.inspect(path, date_column="Erschienen").first_day == date(2021, 3, 9)
