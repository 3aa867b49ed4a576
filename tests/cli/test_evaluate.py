import json

import pytest
from click.testing import CliRunner

from protestwire.cli.models.evaluate import evaluate
from protestwire.errors import ProtestwireError
from protestwire.models.recipe import Recipe
from protestwire.models.training import trainer
from protestwire.readers.labelled.sentences import read_labelled
from protestwire.schema.labels import LabelledSentence
from protestwire.settings import Settings
from protestwire.workflows.labels.importing import import_labels
from tests.support import protestwire, write_lines

EVENTS = [f"{who} {what}" for who in ("Nurses", "Miners") for what in ("marched", "picketed")]
OTHERS = [f"{who} {what}" for who in ("Shares", "Prices") for what in ("rose", "fell")]
FILLER = [f"{a}{b}{c}" for a in "bdgk" for b in "aeiou" for c in "lmnrs"]


def rows(articles, first=0, **fields):
    """Each article has one event sentence and one other."""
    return [
        {
            "sentence": f"{texts[number % 4]} {FILLER[number % 100]} {FILLER[number // 100]}.",
            "label": label,
            "article_id": number - first,
            **fields,
        }
        for number in range(first, first + articles)
        for label, texts in ((1, EVENTS), (0, OTHERS))
    ]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """A model that has learnt the task, and one that has learnt its opposite."""
    folder = tmp_path_factory.mktemp("models")
    # TF-IDF drops the words of over 12% of sentences, so these thin the telling ones out.
    padding = [{"sentence": f"{a} {b}.", "label": 0} for a in FILLER[:25] for b in FILLER[:12]]
    for name, event in (("good", 1), ("contrary", 0)):
        labelled = [
            LabelledSentence(row["sentence"], row["label"] == event, None, split)
            for split, part in (("train", rows(48) + padding), ("validation", rows(8, 48)))
            for row in part
        ]
        trainer.train(labelled, Recipe.from_spec("tfidf+svm"), folder / name)
    return folder


@pytest.fixture
def command(models):
    def invoke(*arguments):
        arguments = ["--model", *map(str, (models / "good", *arguments))]
        return CliRunner().invoke(
            evaluate, arguments, catch_exceptions=False, obj=Settings.from_environment()
        )

    return invoke


@pytest.fixture
def held_out(tmp_path):
    return write_lines(tmp_path / "labels.jsonl", *rows(12, 100, country="India"))


@pytest.mark.slow
def test_tables_json_and_page_from_one_run(models, held_out, tmp_path):
    result = protestwire(
        *("evaluate", held_out, "--model", models / "good", "--against", models / "contrary"),
        *("--json", tmp_path / "out.json", "--html", tmp_path / "out.html"),
    )
    figures = json.loads((tmp_path / "out.json").read_text())
    assert figures["scores"]["macro"]["f1"] == {"value": 1, "low": 1, "high": 1}
    assert figures["against"]["difference"]["low"] > 0
    for shown in (result.stdout, (tmp_path / "out.html").read_text()):
        for part in ("1.000 [1.000, 1.000]", "always event", "India", "24 sentences"):
            assert part in shown
        assert f"{figures['model']} is better." in shown
    assert "Warning" not in result.stderr


def test_what_a_model_has_seen_is_left_out_and_warnings_go_beside_json(command, models, tmp_path):
    labels = write_lines(tmp_path / "seen.jsonl", *rows(3), *rows(2, 200, article_id="new"))
    result = command(labels, "--json", "-", "--against", models / "contrary")
    figures = json.loads(result.stdout)
    assert (figures["seen_sentences"], figures["sentences"], figures["articles"]) == (6, 4, 1)
    assert figures["against"]["difference"]["low"] is None and "Too few articles" in result.stderr

    learnt = write_lines(tmp_path / "learnt.jsonl", *rows(3))
    with pytest.raises(ProtestwireError, match="every one of these sentences"):
        command(learnt)
    assert json.loads(command(learnt, "--keep-seen", "--json", "-").stdout)["sentences"] == 6


def test_copies_without_an_article_share_a_split_and_count_as_one_article(command, tmp_path):
    stem = "Hundreds of angry dockers marched on the harbour office over their unpaid wages"
    endings = [
        f"{stem} {word}."
        for word in ["today", "again", "too", "then", "now", "still", "once", "here"]
    ]
    endings += [stem.upper(), f"{stem}!", f"{stem}?", "Shares rose."]
    labels = write_lines(tmp_path / "lone.jsonl", *({"sentence": s, "label": 1} for s in endings))
    assert len({row.split for row in read_labelled(labels)[:-1]}) == 1
    assert json.loads(command(labels, "--json", "-").stdout)["articles"] == 2


def test_several_files_keep_their_articles_apart_and_stand_in_for_sources(command, tmp_path):
    india = write_lines(tmp_path / "india.jsonl", *rows(6, 100))
    china = write_lines(tmp_path / "china.jsonl", *rows(5, 200))
    figures = json.loads(command(india, china, "--json", "-").stdout)
    assert figures["articles"] == 11
    groups = figures["breakdowns"]["source"]["groups"]
    assert [group["name"] for group in groups] == [str(india), str(china)]
    with pytest.raises(ProtestwireError, match="given twice"):
        command(india, india)


def test_a_split_of_a_file_in_another_encoding(command, tmp_path):
    labels = tmp_path / "labels.csv"
    text = "sentence,label,split\nCafé staff marched.,1,test\nShares rose.,0,train\n"
    labels.write_bytes(text.encode("cp1252"))
    assert "on 1 sentence " in command(labels, "--split", "test", "--encoding", "cp1252").stdout
    with pytest.raises(ProtestwireError, match="no sentences to score in the validation split"):
        command(labels, "--split", "validation", "--encoding", "cp1252")


def test_without_files_the_database_s_test_split_is_scored(command, database, held_out, tmp_path):
    with pytest.raises(ProtestwireError, match="no labels in the test split"):
        command()
    import_labels(database, [held_out], split="test")
    more = write_lines(tmp_path / "more.jsonl", *rows(1, 350, article_id="other"))
    import_labels(database, [more], split="train")
    assert "on 24 sentences (12 labelled event) of 12 articles" in command().stdout
    assert "on 2 sentences" in command("--split", "train").stdout


def test_many_groups_are_cut_short_and_their_names_stay_text(command, tmp_path):
    records = [row | {"source": f"\x1b[2J[red]{row['article_id']}"} for row in rows(30, 100)]
    shown = command(write_lines(tmp_path / "labels.jsonl", *records), "--by", "source").stdout
    assert "the 20 largest of 30" in shown
    assert "Plain average over the 30 with both classes: macro F1 1.000" in shown
    assert shown.count("[red]") == 20
    assert "\x1b" not in shown


def test_a_breakdown_by_what_the_labels_lack_is_refused(command, held_out):
    with pytest.raises(ProtestwireError, match="No label has a source"):
        command(held_out, "--by", "source")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("labels.jsonl --json labels.jsonl", "is an input"),
        ("labels.jsonl --html link", "is an input"),
        ("--json labels.jsonl", "holds labels"),
        ("labels.jsonl --json out --html ./out", "two outputs"),
        ("labels.jsonl --json out --html missing/out", "its folder does not exist"),
        ("labels.jsonl --json labels.jsonl/out", "Cannot write"),
    ],
)
def test_outputs_are_checked_before_a_model_is_looked_for(
    command, held_out, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "link").symlink_to(held_out)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(ProtestwireError, match=message):
        command(*arguments.split(), "--model", "no-such-model")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_earlier_report_is_replaced_but_not_a_model_s_file(command, models, held_out, tmp_path):
    outputs = ("--json", tmp_path / "out.json", "--html", tmp_path / "out.html")
    assert [command(held_out, *outputs).exit_code for _ in range(2)] == [0, 0]
    with pytest.raises(ProtestwireError, match="is an input"):
        command(held_out, "--json", models / "good" / "model.json")
