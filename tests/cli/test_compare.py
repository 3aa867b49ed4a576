import csv
import re

import pytest

from protestwire.errors import ProtestwireError
from protestwire.models.baselines.grid import read_grid
from protestwire.settings import shipped
from tests.models.samples import articles, word_vectors
from tests.support import protestwire, write_lines


def write_labels(path, rows):
    records = (
        {"sentence": r.text, "label": r.is_event, "split": r.split, "article_id": r.article}
        for r in rows
    )
    return write_lines(path, *records)


@pytest.mark.slow
def test_the_tables_show_what_context_gains_and_a_rerun_trains_only_what_is_missing(tmp_path, home):
    sizes = {"train": 80, "validation": 15, "test": 15}
    rows = [row for split, size in sizes.items() for row in articles(split, size, True)]
    labels = write_labels(tmp_path / "labels.jsonl", rows)
    other = write_labels(tmp_path / "other.jsonl", articles("test", 12))
    grid = tmp_path / "grid.toml"
    grid.write_text(f"""
        encoder = "{word_vectors(tmp_path / "vectors.txt")}"
        [[models]]
        spec = ["vectors+svm", "vectors+G+window3"]
        epochs = 3
        [[models]]
        spec = "vectors+A"
        epochs = [1, 2]
    """)
    first = protestwire("compare", grid, labels, "--test", other)
    every, without, against = (table.splitlines()[3:] for table in first.stdout.split("\n\n"))
    assert len(without) == 2
    *_, gain = against
    assert re.match(r"gain from context .* \+\d\d\.\d \[\+\d\d", gain)

    # As a run that was killed between two epochs leaves it.
    next(home.glob("comparison/vectors-svm-*/finished")).unlink()
    again = protestwire("compare", grid, labels, "--test", other, "--csv")
    assert again.stderr.count("Training vectors") == 1
    header, *scores = csv.reader(again.stdout.splitlines())
    assert header == ["model", "sentences", "validation", "test", "other"]
    assert [" ".join(row) for row in scores] == [" ".join(line.split()) for line in every[-4:]]


@pytest.mark.slow
def test_one_model_that_fails_does_not_lose_the_others(tmp_path):
    labels = write_labels(tmp_path / "a.jsonl", articles("train", 120) + articles("validation", 20))
    grid = tmp_path / "grid.toml"
    grid.write_text(f'[[models]]\nspec = ["vectors:{tmp_path}/none.bin+svm", "tfidf+svm"]')
    result = protestwire("compare", grid, labels, expect=1)
    assert "tfidf+svm" in result.stdout and "1 model could not" in result.stderr


def test_the_example_grid_has_every_head_and_sequencing():
    recipes = read_grid(shipped("examples") / "comparison.toml")
    assert len({(r.head, r.sequencing) for r in recipes if r.uses_context}) == 17


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sentence,label", "not a TOML grid"),
        ('spec = "bert"', r"\[\[models\]\]"),
        ("[[models]]\nepochs = 2", "needs a `spec`"),
        ('[[models]]\nspec = "bert"\nepochs = []', "`epochs` needs a value"),
        ('[[models]]\nspec = "bert"\nrate = 1', "table 1: There is no setting rate"),
        (f'[[models]]\nspec = "bert"\nseed = {list(range(1001))}', "more than 1,000"),
    ],
)
def test_a_wrong_grid_says_why(tmp_path, text, message):
    (tmp_path / "grid.toml").write_text(text)
    with pytest.raises(ProtestwireError, match=message):
        read_grid(tmp_path / "grid.toml")
