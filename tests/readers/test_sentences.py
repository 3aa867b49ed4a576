import pytest

from protestwire.errors import ProtestwireError
from protestwire.readers.sentences import read_labelled, read_sentences
from tests.support import write_lines


def test_the_protestnews_layout_is_split_by_article(tmp_path):
    rows = [{"url": f"doc{n // 3}", "sentence": f"S{n}.", "label": n % 3} for n in range(300)]
    labelled = read_labelled(write_lines(tmp_path / "a.jsonl", *rows))
    assert [row.is_event for row in labelled[:3]] == [False, True, False]
    assert all(len({row.split for row in labelled[n : n + 3]}) == 1 for n in range(0, 300, 3))
    assert {row.split for row in labelled} == {"train", "validation", "test"}


def test_labels_as_a_spreadsheet_saves_them(tmp_path):
    path = write_lines(tmp_path / "a.csv", "Sentence;Label;Kind;Split", "S.;TRUE;Group clash;Dev")
    (row,) = read_labelled(path)
    assert (row.is_event, row.kind, row.split) == (True, "group_clash", "validation")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"sentence": "S.", "label": 7}, "record 2: `label` must be"),
        ({"sentence": "S.", "label": 1, "kind": "riot"}, "record 2: `kind` must be"),
        ({"label": 1}, "record 2: there is no `sentence`"),
        ("{broken", "record 2: not valid JSON"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, message):
    with pytest.raises(ProtestwireError, match=message):
        read_labelled(write_lines(tmp_path / "a.jsonl", {"sentence": "S.", "label": 0}, row))


def test_an_empty_sentence_keeps_its_place(tmp_path):
    path = write_lines(tmp_path / "a.jsonl", {"sentence": ""}, {"sentence": "S.", "article_id": 4})
    assert [(row.text, row.article_id) for row in read_sentences(path)] == [("", None), ("S.", 4)]
