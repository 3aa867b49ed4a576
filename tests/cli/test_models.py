import re

from click.testing import CliRunner

from protestwire.cli import cli
from tests.retraining_samples import LEARNING, TEST, add_labels, sentence, shuffled, trained
from tests.support import protestwire, query, story, write_lines


def command(*arguments):
    """In this process, which has imported the libraries already."""
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return re.sub(r" +", " ", result.stdout)


def test_an_empty_registry_says_what_to_do(database):
    assert "default current minilm+A 47,515" in command("models")
    assert "default-coder current coder" in command("models")
    assert "Spec: coder" in command("models", "show", "default-coder")
    assert "Skipped. The coder has 0 of the 5 texts" in command("models", "retrain")
    assert "Version: minilm-" in command("models", "show")
    assert "No model has been promoted" in command("models", "history")
    assert "Skipped. The train split has 0" in command("models", "retrain")
    assert "There is no test set" in command("models", "evaluate")
    assert "no drift to show" in command("models", "drift")
    assert "no promotion to undo" in protestwire("models", "rollback", expect=1).stderr


def test_the_whole_loop_without_airflow(database, home, tmp_path, monkeypatch):
    trained(home / "models/poor", shuffled(LEARNING))
    assert "poor not registered tfidf+svm" in command("models", "list")
    assert "as poor" in command("models", "add", "poor")
    command("models", "promote", "poor", "--reason", "it's \x1b[31mours")
    add_labels(database, tmp_path, LEARNING)
    assert "retrained-1 is a candidate" in command("models", "retrain")
    assert "retrained-1: waiting" in command("models", "evaluate")
    assert "Waiting: retrained-1. There is no test set" in command("models")
    add_labels(database, tmp_path, TEST)
    assert "retrained-1: better. Macro F1" in command("models", "evaluate")
    assert "Better: retrained-1" in command("models")
    assert "reads the stored articles again" in command("models", "promote", "retrained-1")
    assert "Model: retrained-1 (retrained-1-" in command("status")
    assert "better: Macro F1" in command("models", "show")
    assert "compared with retrained-1-" in command("models", "show", "poor")

    news = story(1, sentence("news", True), date="2024-03-06")
    command("run", write_lines(tmp_path / "news.jsonl", news))
    assert re.search(r"2024-03-04 a.example retrained-1-\w+ 1 100.0%", command("models", "drift"))

    assert "from retrained-1 to poor" in command("models", "rollback", "--reason", "too eager")
    assert "1 article to be read again with the current model, poor-" in command("status")
    command("reclassify")
    assert query(database, "SELECT left(classified_by, 5) FROM articles") == [("poor-",)]
    history = command("models", "history")
    assert "promoted retrained-1" in history
    assert "rolled back to poor too eager" in history
    assert "\x1b" not in history
    assert "Removed retrained-1-" in command("models", "remove", "retrained-1")

    monkeypatch.setenv("PROTESTWIRE_MODEL", "default")
    for arguments in (["status"], ["models"], ["models", "promote", "poor"]):
        assert "PROTESTWIRE_MODEL=default overrides the promoted model, poor" in command(*arguments)
