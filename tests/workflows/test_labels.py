import getpass
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.errors import ProtestwireError
from protestwire.schema.labels import SPLITS, LabelledSentence, split_of_article
from protestwire.settings import Settings
from protestwire.store.database import open_database
from protestwire.store.labels import labels
from protestwire.text.copies import find_copies
from protestwire.workflows.labels.importing import import_labels, remove_labels
from tests.support import MARCH, STRIKE, WEATHER, ingest, query, story, write_lines


def row(sentence, label=1, article=None, **more):
    return {"sentence": sentence, "label": label, "article_id": article, **more}


def prose(seed):
    """A sentence that resembles no other seed's."""
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("abcdefgh", k=5)) for _ in range(10)) + "."


def stored(database, splits=SPLITS):
    with database.transaction() as cursor:
        return labels.labelled(cursor, splits)


def sides(database):
    return [(sentence.text, sentence.split) for sentence in stored(database)]


def tally(result):
    return result.added.total(), result.changed.total(), result.known.total()


@pytest.fixture
def load(database, tmp_path):
    def load_rows(*rows, name="a.jsonl", **options):
        return import_labels(database, [write_lines(tmp_path / name, *rows)], **options)

    return load_rows


def test_the_protestnews_layout(database, load):
    rows = [
        {"id": f"x_{n}", "url": "x.txt", "sent_num": n, "sentence": text, "label": n - 1}
        for n, text in ((3, MARCH), (1, WEATHER), (2, STRIKE))
    ]
    load(*rows, source="Wire", country="India", split="test")
    assert stored(database, ["test"]) == [
        LabelledSentence(text, text == STRIKE, None, "test", "x.txt", n, "Wire", "India")
        for n, text in enumerate((WEATHER, STRIKE, MARCH), 1)
    ]
    assert stored(database, ["train"]) == []
    owners = query(database, "SELECT DISTINCT origin, labeller FROM labels")
    assert owners == [("a.jsonl", getpass.getuser())]


def test_a_workbook_with_labellers(database, tmp_path):
    book = openpyxl.Workbook()
    for cells in (["Sentence", "Label", "Coder"], [STRIKE, 1, "A"], [STRIKE, 1, None]):
        book.active.append(cells)
    book.save(tmp_path / "a.xlsx")
    import_labels(database, [tmp_path / "a.xlsx"], labeller="B")
    assert query(database, "SELECT labeller FROM labels ORDER BY 1") == [("A",), ("B",)]
    assert len(stored(database)) == 1


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ([row(MARCH, 9)], "b.jsonl, record 1: `label`"),
        ([], "b.jsonl has no labelled sentences"),
        ([row("word " * 3000)], "too long for a sentence"),
        ([row(MARCH, n, "a", position=1) for n in (0, 1)], "record 2: .* otherwise in .*record 1"),
    ],
)
def test_a_bad_file_stops_them_all(database, tmp_path, bad, message):
    files = write_lines(tmp_path / "a.jsonl", row(STRIKE)), write_lines(tmp_path / "b.jsonl", *bad)
    with pytest.raises(ProtestwireError, match=message):
        import_labels(database, files)
    assert query(database, "SELECT * FROM labelled_articles") == []


def test_imports_at_once_store_each_label_once(database, tmp_path):
    path = write_lines(tmp_path / "a.jsonl", *(row(prose(n), 1, n // 5) for n in range(300)))

    def run(_):
        with open_database(Settings.from_environment()) as own:
            return tally(import_labels(own, [path]))

    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(run, range(3))) == [(0, 0, 300), (0, 0, 300), (300, 0, 0)]


def test_a_corrected_file_corrects_labels_and_wording(database, load):
    load(row(STRIKE, 0, 1, position=0), row(MARCH.replace("the", "teh"), 1, 1, position=1))
    fixed = row(STRIKE, 1, 1, position=0, kind="industrial_action"), row(MARCH, 1, 1, position=1)
    result = load(*fixed)
    assert (tally(result), result.absent) == ((0, 2, 0), 0)
    found = [(s.text, s.is_event, s.kind, s.article) for s in stored(database)]
    assert found == [(STRIKE, True, "industrial_action", "1"), (MARCH, True, None, "1")]


def test_rows_that_a_file_has_lost_go_only_when_asked(database, load):
    load(row(STRIKE), row(MARCH))
    load(row(WEATHER), labeller="other")
    assert (load(row(STRIKE)).absent, len(stored(database))) == (1, 3)
    with pytest.raises(ProtestwireError, match="needs --origin"):
        load(row(STRIKE), remove_absent=True)
    load(row(STRIKE), remove_absent=True, origin="a.jsonl")
    assert [sentence.text for sentence in stored(database)] == [STRIKE, WEATHER]


def test_majority_then_latest_unless_a_label_is_final(database, load):
    def after(labeller, label, **more):
        load(row(STRIKE, label, 1, **more), name=f"{labeller}{label}.jsonl", labeller=labeller)
        (found,) = query(database, "SELECT is_event, kind, is_disputed FROM sentence_labels")
        return found

    assert after("a", 1, kind="demonstration") == (True, "demonstration", False)
    assert after("b", 0) == (False, None, True)
    assert after("b", 1) == (True, "demonstration", False)
    assert after("c", 0) == (True, "demonstration", True)
    assert after("d", 0, is_final=True) == (False, None, False)
    assert after("e", 1) == (False, None, False)


def test_a_reprint_follows_the_stored_article(database, load):
    load(row(STRIKE, 1, "first"), split="test")
    assert split_of_article("second") != "test"
    result = load(row(f"LAGOS - {STRIKE}", 1, "second"), row(MARCH, 1, "second"), name="b.jsonl")
    assert (result.added, result.withheld_rows) == ({"test": 2}, [])


def test_an_article_between_two_splits_loses_one_copy(database, load):
    load(row(STRIKE, split="train"), row(WEATHER, split="test"))
    result = load(row(STRIKE, 1, 7), row(WEATHER, 0, 7), name="b.jsonl")
    assert result.withheld == {"train": 1}
    assert result.withheld_rows[0].endswith("b.jsonl, record 2")
    assert sides(database) == [(STRIKE, "train"), (WEATHER, "test"), (STRIKE, "train")]


def test_test_wins_within_an_import_and_its_removal_frees_the_copy(database, load):
    load(row(STRIKE, 1, 1, split="train"), row(STRIKE, 1, 2, split="test", origin="gold"))
    assert sides(database) == [(STRIKE, "test")]
    assert remove_labels(database, "gold") == {"test": 1}
    assert sides(database) == [(STRIKE, "train")]


def test_what_was_trained_on_never_enters_the_test_set(database, load):
    load(row(STRIKE, 1, 1), split="train")
    load(row(STRIKE.upper(), 1, 2), row(MARCH, 1, 2), name="b.jsonl", split="test")
    assert sides(database) == [(STRIKE, "train"), (MARCH, "test")]
    remove_labels(database, "a.jsonl")
    assert sides(database) == [(MARCH, "test")]


def test_an_article_has_one_split_for_good(database, load):
    rows = row(STRIKE, 1, 1, split="train"), row(MARCH, 1, 1, split="test"), row(WEATHER, 0, 1)
    assert len(load(*rows).moved_rows) == 1
    result = load(*(each | {"split": "train"} for each in rows))
    assert (result.known, len(result.moved_rows)) == ({"test": 3}, 3)


def test_files_may_number_their_articles_alike(database, load):
    adverts = row("Advertisement", 0, 1), row("Read more", 0, 1)
    load(row(STRIKE, 1, 1), *adverts, split="train")
    assert load(row(MARCH, 1, 1), *adverts, name="b.jsonl", split="test").moved_rows == []
    articles = {sentence.text: (sentence.article, sentence.split) for sentence in stored(database)}
    assert (articles[STRIKE], articles[MARCH]) == (("1", "train"), ("1 #2", "test"))


@pytest.mark.parametrize(
    ("first", "second", "name"),
    [(1, 1, "a.jsonl"), ("https://www.a.example/x", "http://a.example/x?utm_source=y", "b.jsonl")],
)
def test_a_later_batch_continues_an_article(database, load, first, second, name):
    load(row(STRIKE, 1, first, position=0), split="validation")
    load(row(MARCH, 1, second, position=1), name=name)
    assert len({(sentence.article, sentence.split) for sentence in stored(database)}) == 1


def test_a_label_keeps_its_sentence_when_another_file_numbers_otherwise(database, load):
    url = "https://a.example/1"
    load(row(STRIKE, 1, url, position=0))
    load(row(STRIKE, 1, url, position=1), name="b.jsonl")
    load(*(row(STRIKE, 1, url, position=n) for n in (0, 1)), name="c.jsonl")
    assert tally(load(row(STRIKE, 1, url, position=1), name="b.jsonl")) == (0, 0, 1)


def test_stored_articles_that_are_reprints_share_a_side(database, load, tmp_path):
    ingest(database, write_lines(tmp_path / "news.jsonl", *(story(n, prose(n)) for n in range(3))))
    ids = [own for (own,) in query(database, "SELECT article_id FROM articles ORDER BY url")]
    mark = f"UPDATE articles SET duplicate_of = '{ids[0]}' WHERE article_id = '%s'"
    query(database, mark % ids[1])
    load(row(STRIKE, 1, ids[0], split="test"), row(WEATHER, 0, ids[2], split="train"))
    query(database, mark % ids[2])
    result = load(row(MARCH, url="https://a.example/1"), name="b.jsonl")
    assert result.newly_withheld == 1
    assert sides(database) == [(STRIKE, "test"), (MARCH, "test")]
    query(database, "DELETE FROM articles")
    assert len(stored(database)) == 2


TEXTS = [
    *(edit(prose(n)) for n in range(5) for edit in (str, str.upper, "so {}".format)),
    "Advertisement",
]
ROW = st.builds(
    row,
    st.sampled_from(TEXTS),
    st.integers(0, 2),
    st.sampled_from([None, 1, 2, 3, "https://a.example/1"]),
    split=st.sampled_from([None, None, *SPLITS]),
    labeller=st.sampled_from("ab"),
)
EVERYTHING = """SELECT * FROM labels JOIN labelled_sentences USING (labelled_sentence_id)
                JOIN labelled_articles USING (labelled_article_id) ORDER BY label_id"""
SIDES = "SELECT labelled_sentence_id, split, is_withheld FROM sentence_labels"


@settings(max_examples=40)
@given(st.lists(st.lists(ROW, min_size=1, max_size=10), min_size=2, max_size=4), st.booleans())
def test_imports_are_stable_leakless_and_idempotent(database, load, files, has_positions):
    query(database, "DELETE FROM labelled_articles")
    if has_positions:
        files = [[each | {"position": n} for n, each in enumerate(rows)] for rows in files]
    copies = find_copies(TEXTS)
    for number, rows in enumerate(files):
        before = set(query(database, SIDES))
        assert tally(load(*rows, name=f"{number}.jsonl")) == (len(rows), 0, 0)
        assert before <= set(query(database, SIDES))
        for one, other in combinations(stored(database), 2):
            if other.text in copies[one.text] or (one.article and one.article == other.article):
                assert one.split == other.split

    everything = query(database, EVERYTHING)
    for number, rows in enumerate(files):
        assert tally(load(*rows, name=f"{number}.jsonl")) == (0, 0, len(rows))
    assert query(database, EVERYTHING) == everything
