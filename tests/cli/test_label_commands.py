import csv
import io

import pytest
from click.testing import CliRunner

from protestwire.cli.models.labels import labels
from protestwire.errors import ProtestwireError
from protestwire.readers.labelled.sentences import read_labelled
from protestwire.settings import Settings
from tests.support import MARCH, STRIKE, query, write_lines

ROWS = [
    {"sentence": STRIKE, "label": 1, "article_id": 1, "split": "train", "labeller": "=A1"},
    {"sentence": STRIKE, "label": 0, "article_id": 1, "labeller": "b", "country": "Türkiye"},
    {"sentence": '=HYPERLINK("x"),\nand more', "label": 0, "article_id": 1, "position": 4},
    {"sentence": "'-1 was the score.", "label": 2, "split": "train"},
]
LATER = [
    {"sentence": MARCH, "label": 1, "article_id": 1, "kind": "demonstration"},
    {"sentence": STRIKE, "label": 1, "article_id": 2},
]


def command(*arguments):
    result = CliRunner().invoke(
        labels, list(map(str, arguments)), catch_exceptions=False, obj=Settings.from_environment()
    )
    assert result.exit_code == 0, result.output
    return result.stdout


def cells(output):
    return [line.split() for line in output.splitlines()]


@pytest.fixture
def reply(database, tmp_path):
    command("import", write_lines(tmp_path / "a.jsonl", *ROWS))
    later = write_lines(tmp_path / "b.jsonl", *LATER)
    return command("import", later, "--split", "test", "--origin", "gold", "--labeller", "c\x1b")


def test_import_list_and_remove(reply):
    assert ["test", "2", "0", "0", "1"] in cells(reply)
    assert "Withheld: 1 label," in reply and "b.jsonl, record 2" in reply
    assert ["gold", "c", "test", "2", "2", "1"] in cells(command("list"))
    assert ["train", "3", "0", "2", "1"] in cells(command("list"))
    with pytest.raises(ProtestwireError, match=r"There are: a\.jsonl, gold"):
        command("remove", "silver")
    assert "Removed 2 labels of gold: 2 test" in command("remove", "gold")
    command("remove", "a.jsonl")
    assert "No labels yet" in command("list")


@pytest.mark.parametrize(("name", "flags"), [("all.csv", ["--csv"]), ("all.jsonl", [])])
def test_an_export_restores_everything(database, reply, tmp_path, name, flags):
    exported = command("export", *flags)
    (tmp_path / name).write_text(exported, encoding="utf-8")
    view = "SELECT * FROM sentence_labels ORDER BY 1"
    before = query(database, view)
    assert ["all", "0", "0", "6", "1"] in cells(command("import", tmp_path / name))
    query(database, "DELETE FROM labelled_articles")
    command("import", tmp_path / name)
    assert (query(database, view), command("export", *flags)) == (before, exported)
    assert [row.text for row in read_labelled(tmp_path / name) if row.split == "test"] == [MARCH]


def test_csv_holds_no_formula(reply):
    table = list(csv.reader(io.StringIO(command("export", "--csv", "--origin", "a.jsonl"))))
    assert len(table) == 1 + len(ROWS)
    assert not any(cell.startswith(tuple("=+-@")) for line in table for cell in line)
