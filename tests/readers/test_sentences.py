import pytest

from protestwire.errors import ProtestwireError
from protestwire.readers.labelled.sentences import (
    read_labelled,
    read_labelled_files,
    read_sentences,
)
from protestwire.schema.labels import group_by_article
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
        ({"sentence": "S."}, "record 2: there is no `label`"),
        ({"sentence": "S.", "label": 1, "sent_num": "2b"}, "record 2: `position` or"),
        ({"sentence": "S.", "label": 1, "position": 10**12}, "record 2: `position` or"),
        ({"sentences": ["S."], "labels": [1]}, "Give each sentence a row"),
        ("{broken", "record 2: not valid JSON"),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, message):
    with pytest.raises(ProtestwireError, match=message):
        read_labelled(write_lines(tmp_path / "a.jsonl", {"sentence": "S.", "label": 0}, row))


def test_an_empty_sentence_keeps_its_place(tmp_path):
    path = write_lines(tmp_path / "a.jsonl", {"sentence": ""}, {"sentence": "S.", "article_id": 4})
    assert [(row.text, row.article_id) for row in read_sentences(path)] == [("", None), ("S.", 4)]


def test_numbers_as_pandas_writes_them(tmp_path):
    lines = "doc_id,sent_num,sentence,label,outlet,country", "17.0,3.0,S.,1.0,Herald,Kenya"
    (row,) = read_labelled(write_lines(tmp_path / "a.csv", *lines))
    assert (row.article, row.position, row.source, row.country) == ("17", 3, "Herald", "Kenya")


def test_a_row_without_a_split_follows_its_article(tmp_path):
    lines = "article_id,sentence,label,split", "a,One.,1,test", "a,Two.,0,"
    assert [row.split for row in read_labelled(write_lines(tmp_path / "a.csv", *lines))] == [
        "test"
    ] * 2


def test_two_files_may_number_their_articles_alike(tmp_path):
    def file(name):
        rows = [{"article_id": id, "sentence": name, "label": 0} for id in (1, "https://a.test/1")]
        return write_lines(tmp_path / name, *rows)

    labelled = read_labelled_files([file("a.jl"), file("b.jl"), file("a.jl")])
    assert group_by_article(row.article for row in labelled) == [[0], [1, 3], [2]]


def test_a_sentence_with_several_labellers_counts_once(tmp_path):
    lines = (
        "url,sentence,label,coder,is_final",
        *("u,Most.,1,a,", "u,Most.,1,b,", "u,Most.,0,c,"),
        *("u,Final.,0,a,1", "u,Final.,1,b,", "u,Final.,1,c,"),
        *("u,Tie.,0,a,", "u,Tie.,1,b,"),
        *("u,Twice.,0,a,", "u,Twice.,0,a,"),
    )
    labelled = read_labelled(write_lines(tmp_path / "a.csv", *lines))
    assert [(row.text, row.is_event) for row in labelled] == [
        *(("Most.", True), ("Final.", False), ("Tie.", True)),
        *(("Twice.", False), ("Twice.", False)),
    ]


def test_an_article_is_in_one_split(tmp_path):
    lines = "url,sentence,label,split", "u,One.,1,train", "u,Two.,0,test", "u,Three.,0,train"
    assert {row.split for row in read_labelled(write_lines(tmp_path / "a.csv", *lines))} == {
        "train"
    }


@pytest.mark.parametrize("last", [",Total,1", "TOTAL:,,1", ",Grand total,37"])
def test_a_spreadsheets_total_is_no_sentence(tmp_path, last):
    path = tmp_path / "labels.csv"
    path.write_text(f"n,sentence,label\n1,Total strike.,1\n{last}\n")
    assert [row.text for row in read_labelled(path)] == ["Total strike."]
