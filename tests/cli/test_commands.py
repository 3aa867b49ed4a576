import json
import subprocess
import sys

import pytest

from protestwire import settings
from protestwire.models.catalogue import find_model
from protestwire.models.saved import read_manifest
from protestwire.settings import Settings
from tests.support import (
    GERMAN,
    MARCH,
    PROTESTWIRE,
    STRIKE,
    WEATHER,
    protestwire,
    query,
    story,
    wait_until,
    write_lines,
)


def test_help_imports_nothing_heavy():
    code = "import sys, protestwire.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"airflow", "keras", "numpy", "psycopg2", "rich", "spacy"} & set(loaded)
    assert "classify" in protestwire("--help").stdout


def test_run_then_status(database, tmp_path):
    inbox = tmp_path / "in"
    write_lines(inbox / "a.jsonl", {"text": STRIKE}, "{broken")
    assert (
        "2 = 1 new + 0 updated + 0 already stored + 1 rejected" in protestwire("run", inbox).stdout
    )
    assert "0 read, 1 unchanged" in protestwire("run", inbox).stdout

    write_lines(inbox / "notes.ps", "%!PS")
    assert "notes.ps: it is in no format" in protestwire("run", inbox, expect=1).stderr
    status = protestwire("status").stdout
    for part in (
        "1 event sentence in",
        "a.jsonl, record 2: not valid",
        "Backlog:  empty",
        "failed",
    ):
        assert part in status


def test_status_points_out_gaps_undated_articles_and_other_languages(database, run, tmp_path):
    days = [f"2021-03-{day:02}" for day in (1, 2, 3, 4, 12, 13)]
    records = [story(day, f"{WEATHER} So it is on {day}.", date=day) for day in days]
    run(write_lines(tmp_path / "a.jsonl", *records, story(0, GERMAN)))
    status = protestwire("status").stdout
    assert "a.example: no articles from 2021-03-05 to 2021-03-11 (7 days)" in status
    assert "Undated:  1 article (1 of a.example)" in status
    assert "1 article not classified, as the model does not know theirs (1 de)" in status


def test_a_killed_run_shows_in_status_and_the_next_one_finishes(database, run):
    with subprocess.Popen([*PROTESTWIRE, "run", settings.sample_news()]) as process:
        wait_until(lambda: query(database, "SELECT 1 FROM backlog WHERE stage = 'classify'"))
        process.kill()
    status = protestwire("status").stdout
    assert "interrupted" in status
    assert "10 articles to classify" in status
    assert run(settings.sample_news()).error is None
    assert query(database, "SELECT count(is_event_article) FROM articles") == [(10,)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "no-such-file.csv"], "no file or folder"),
        (["demo", "no-such-file.csv"], "no file or folder"),
        (["run", ".", "--model", "typo"], "no model typo"),
        (["backfill"], "Give a path"),
        (["backfill", ".", "--from", "2021-02-01", "--to", "2021-01-01"], "is after the last"),
        (["run", "nosuchscheme://bucket/news"], "Protocol not known"),
        (["run", "ftp://me:secret@127.0.0.1/news"], "A password or key in a URL"),
        (["sql", "SELEC 1"], "syntax error"),
        (["sql", "DELETE FROM articles"], "--write"),
        (["train", __file__, "--name", "../out"], "A model's name"),
        (["classify", __file__], "Cannot read"),
    ],
)
def test_mistakes_get_one_line(database, arguments, message):
    result = protestwire(*arguments, expect=1)
    (line,) = result.stderr.splitlines()
    assert (message in line, result.stdout) == (True, "")


def test_sql_output_is_safe_for_spreadsheets_and_terminals(database):
    select = r"SELECT '=1+1' AS f, -5 AS n, '50%' AS p, true AS b, NULL AS z, E'a,\nb' AS t"
    expected = 'f,n,p,b,z,t\n\'=1+1,-5,50%,true,,"a,\nb"\n'
    assert protestwire("sql", "--csv", select).stdout == expected
    assert protestwire("sql", "--csv", "--verbatim", "-", feed=select).stdout == expected.replace(
        "'", ""
    )
    assert "\ufffd]0;x" in protestwire("sql", r"SELECT E'\x1b]0;x'").stdout


def test_classify_keeps_the_order(tmp_path):
    rows = ["article_id,sentence", f"a,{WEATHER * 3}", f"a,{MARCH}", "b,", f"b,{STRIKE}"]
    result = protestwire("classify", write_lines(tmp_path / "sentences.csv", *rows))
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(answer["article_id"], answer["is_event"], answer["kind"]) for answer in answers] == [
        ("a", False, None),
        ("a", True, "demonstration"),
        ("b", False, None),
        ("b", True, "industrial_action"),
    ]
    assert all((answer["probability"] >= 0.5) == answer["is_event"] for answer in answers)
    assert result.stderr.startswith(f"Classifying with {answers[0]['model']} on the ")


def test_a_trained_model_learns_its_labels_and_serves_the_pipeline(database, tmp_path):
    # Labels that the shipped model would not give, so only training can explain the result.
    rows = [
        {"sentence": f"{subject} on day {day}.", "label": label, "article_id": day}
        for day in range(100)
        for subject, label in [("Heavy rain fell", 1), ("Workers marched", 0)]
    ]
    labels = write_lines(tmp_path / "labels.jsonl", *rows)
    recipe = ["--tuned-layers", 1, "--epochs", 2, "--batch-size", 8, "--learning-rate", 0.001]
    assert "1.000" in protestwire("train", labels, "--name", "rain", *recipe).stdout
    assert "is taken" in protestwire("train", labels, "--name", "rain", expect=1).stderr

    news = write_lines(tmp_path / "a.jsonl", {"text": "Workers marched today. Heavy rain fell."})
    protestwire("run", news, "--model", "rain")
    assert query(database, "SELECT text, kind, left(model, 5) FROM event_sentences") == [
        ("Heavy rain fell.", None, "rain-")
    ]
    assert read_manifest(find_model("rain", Settings.from_environment().home)).languages == ["en"]
