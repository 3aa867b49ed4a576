import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.errors import ProtestwireError
from protestwire.models import saved
from protestwire.models.catalogue import SHIPPED
from protestwire.models.classifier import Classifier
from protestwire.models.recipe import Recipe
from protestwire.models.training.trainer import train
from protestwire.readers.base import ReadOptions
from protestwire.settings import Settings
from protestwire.stages import model_files
from protestwire.stages.registry import locate_model, register, require_free_name
from protestwire.store.database import open_database
from protestwire.workflows import pipeline, scheduled
from protestwire.workflows.models import promotion
from protestwire.workflows.models.promotion import promote, remove, roll_back
from tests.faults.traps import trap
from tests.retraining_samples import LEARNING, sentence, shuffled, trained
from tests.support import PROTESTWIRE, protestwire, query, story, with_settings, write_lines

PROTEST, PASTIME = sentence("news 1", True), sentence("news 2", False)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("trained")
    return {
        "good": trained(root / "good", LEARNING),
        "poor": trained(root / "poor", shuffled(LEARNING)),
    }


@pytest.fixture
def versions(database, folders, monkeypatch):
    """Both models, in the registry alone and in many pieces."""
    monkeypatch.setattr(model_files, "BYTES_PER_CHUNK", 500)
    return {name: register(database, folder).version for name, folder in folders.items()}


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def in_use(database, name=None):
    return saved.read_manifest(locate_model(name, database)).name


def test_the_registry_holds_what_a_model_was_made_from(database, folders, versions):
    manifest = saved.read_manifest(folders["good"])
    facts = """SELECT spec, seed, data_fingerprint, checksum, validation_scores, training_sentences
               FROM models WHERE name = 'good'"""
    training = manifest.training
    assert query(database, facts) == [
        ("tfidf+svm", 0, training["data_checksum"], manifest.checksum, training["validation"], 320)
    ]
    assert register(database, folders["good"]).version == versions["good"]
    assert query(database, "SELECT count(*) FROM models") == [(2,)]


def test_another_machine_classifies_with_a_model_from_the_database(database, versions, tmp_path):
    promote(database, "good")
    news = write_lines(tmp_path / "news.jsonl", story(1, f"{PASTIME} {PROTEST}"))
    elsewhere = {"PROTESTWIRE_HOME": tmp_path / "elsewhere"}
    assert protestwire("run", news, **elsewhere).stderr.count("Fetching the model") == 1
    found = query(database, "SELECT text, model FROM event_sentences")
    assert found == [(PROTEST, versions["good"])]

    sentences = write_lines(tmp_path / "sentences.jsonl", {"sentence": PROTEST})
    result = protestwire("classify", sentences, **elsewhere)
    assert json.loads(result.stdout)["model"] == versions["good"]
    assert "Fetching" not in result.stderr


def test_a_damaged_copy_is_fetched_again(database, folders, versions):
    folder = locate_model("good", database)
    assert contents(folder) == contents(folders["good"])
    (folder / saved.SEEN).write_bytes(b"")
    (folder / saved.MANIFEST).unlink()
    folder.with_suffix(".draft").mkdir()
    assert contents(locate_model("good", database)) == contents(folders["good"])


def test_workers_that_fetch_at_once_share_one_copy(database, folders, versions):
    with ThreadPoolExecutor(4) as pool:
        (folder,) = set(pool.map(locate_model, ["good"] * 4, [database.settings] * 4))
    assert contents(folder) == contents(folders["good"])


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM model_chunks WHERE position = 1",
        "UPDATE model_chunks SET content = 'x' WHERE position = 0",
        "DELETE FROM model_files",
        "INSERT INTO model_files SELECT version, '../../outside', 0, sha256('') FROM models",
    ],
)
def test_a_model_that_is_damaged_in_the_database_is_refused(database, versions, home, damage):
    query(database, damage)
    with pytest.raises(ProtestwireError, match="copy of the model good is damaged"):
        promote(database, "good")
    assert {path.suffix for path in home.rglob("*") if path.is_file()} <= {".lock"}
    assert in_use(database) == "minilm"


def test_an_interrupted_registration_leaves_nothing(database, folders):
    command = [*PROTESTWIRE, "models", "add", folders["good"]]
    in_the_last_file = trap(database, "model_chunks", f"NEW.file = '{saved.SEEN}'")
    with in_the_last_file as sprung, subprocess.Popen(command) as process:
        sprung()
        process.kill()
    for table in ("models", "model_files", "model_chunks"):
        assert query(database, f"SELECT * FROM {table}") == []
    register(database, folders["good"])
    assert contents(locate_model("good", database)) == contents(folders["good"])


def test_only_a_whole_model_with_a_free_name_is_registered(database, folders, tmp_path):
    damaged = shutil.copytree(folders["good"], tmp_path / "damaged")
    (damaged / saved.SEEN).write_bytes(b"x")
    register(database, folders["poor"])
    for folder, name, cause in [
        (damaged, None, "do not match"),
        (SHIPPED, None, "shipped model"),
        (folders["good"], "poor", "is taken"),
        (folders["good"], "current", "is taken"),
        (folders["good"], "../good", "letters"),
        (folders["poor"], "twin", "already registered, as poor"),
    ]:
        with pytest.raises(ProtestwireError, match=cause):
            register(database, folder, name)
    with pytest.raises(ProtestwireError, match="is taken"):
        require_free_name(database, "poor")
    require_free_name(database, "good")


def test_a_huge_model_is_refused_unread(database, folders, tmp_path):
    folder = shutil.copytree(folders["good"], tmp_path / "huge")
    os.truncate(folder / saved.SEEN, model_files.MOST_BYTES + 1)
    with pytest.raises(ProtestwireError, match="over 4 GB"):
        register(database, folder)


def test_a_name_beats_the_variable_which_beats_a_promotion(database, versions, caplog):
    assert in_use(database) == "minilm"
    promote(database, "good")
    assert [in_use(database), in_use(database.settings), in_use(database, "current")] == [
        "good"
    ] * 3
    assert in_use(database, "default") == "minilm"
    database = with_settings(database, model_override="poor")
    assert in_use(database, versions["good"]) == "good"
    assert "overrides" not in caplog.text
    assert in_use(database) == "poor"
    assert "PROTESTWIRE_MODEL=poor overrides the promoted model, good" in caplog.text
    with pytest.raises(ProtestwireError, match="one of: default, default-coder, good, poor"):
        locate_model("godo", database)


def test_a_home_without_a_database_gets_none(home, folders):
    local = shutil.copytree(folders["good"], home / "models/good")
    where = Settings(home=home)
    assert locate_model(None, where) == SHIPPED
    assert locate_model("good", where) == locate_model(str(local), where) == local
    with pytest.raises(ProtestwireError, match="no model other"):
        locate_model("other", where)
    assert not (home / "postgresql").exists()


def test_promoting_a_model_of_the_home_registers_it(database, folders, home):
    local = shutil.copytree(folders["good"], home / "models/good")
    assert promote(database, "good")
    assert locate_model(None, database) == local
    shutil.rmtree(local)
    # Another model under its name does not pass for it.
    shutil.copytree(folders["poor"], local)
    assert in_use(database) == "good"


@settings(max_examples=15)
@given(st.lists(st.sampled_from(["good", "poor", "default", None]), max_size=8))
def test_rollbacks_undo_promotions_from_the_end(database, versions, steps):
    query(database, "TRUNCATE model_promotions")
    stack = ["default"]
    for name in steps:
        if name:
            assert promote(database, name) == (name != stack[-1])
            stack += [name] * (name != stack[-1])
        elif len(stack) > 1:
            assert roll_back(database) == (stack.pop(), stack[-1])
        else:
            with pytest.raises(ProtestwireError, match="no promotion"):
                roll_back(database)
        assert in_use(database) == stack[-1].replace("default", "minilm")


def test_what_a_rollback_needs_cannot_be_removed(database, versions):
    promote(database, "poor")
    promote(database, "good")
    for name, cause in {"good": "current", "poor": "rollback", "default": "no model"}.items():
        with pytest.raises(ProtestwireError, match=cause):
            remove(database, name)
    roll_back(database)
    copy = locate_model("good", database)
    remove(database, "good")
    assert query(database, "SELECT DISTINCT version FROM model_chunks") == [(versions["poor"],)]
    assert not copy.exists()
    assert query(database, "SELECT count(*) FROM model_promotions") == [(3,)]


def test_a_context_model_is_given_whole_articles(database, tmp_path):
    folder = tmp_path / "context"
    train(LEARNING, Recipe.from_spec("tfidf+E+window3", epochs=1), folder)
    texts = [sentence(f"news {number}", number % 3 == 0) for number in range(6)]
    stories = story(1, " ".join(texts[:3])), story(2, " ".join(texts[3:]))
    news = write_lines(tmp_path / "news.jsonl", *stories)
    pipeline.run_pipeline(database, [news], ReadOptions(), str(folder))

    stored = """SELECT probability FROM predictions JOIN articles USING (article_id)
                ORDER BY url, position"""
    found = [probability for (probability,) in query(database, stored)]
    classifier = Classifier.load(folder)
    for articles, is_same in {"aaabbb": True, "abcdef": False, "aaaaaa": False}.items():
        expected = [answer.probability for answer in classifier.predict(texts, articles)]
        assert (found == pytest.approx(expected, abs=2e-4)) == is_same


def test_a_promotion_in_mid_run_waits_for_the_next_run(database, versions, tmp_path):
    promote(database, "poor")
    first = write_lines(tmp_path / "1.jsonl", story(1, PROTEST))
    (files,) = scheduled.begin(database.settings, "night", {"paths": [str(first)]})
    promote(database, "good")
    scheduled.ingest(database.settings, "night", files)
    (shards,) = scheduled.plan(database.settings, "night")
    for stage in pipeline.SHARD_STAGES:
        scheduled.process(database.settings, "night", stage, shards)
    for articles in scheduled.plan_coding(database.settings, "night"):
        scheduled.code(database.settings, "night", articles)
    scheduled.events(database.settings, "night")
    scheduled.finish(database.settings, "night")

    second = write_lines(tmp_path / "2.jsonl", story(2, PASTIME))
    with open_database(Settings.from_environment()) as next_night:
        pipeline.run_pipeline(next_night, [second], ReadOptions(), None)
    models = query(database, "SELECT classified_by FROM articles ORDER BY url")
    assert models == [(versions["good"],)] * 2
    assert query(database, "SELECT model_name FROM runs ORDER BY run_id") == [("poor",), ("good",)]


def test_the_next_run_reads_stored_articles_with_the_current_model(database, versions, tmp_path):
    def run(number, model=None, opened=database):
        news = write_lines(tmp_path / f"{number}.jsonl", story(number, f"{PASTIME} {number}."))
        pipeline.run_pipeline(opened, [news], ReadOptions(), model)[1].require_success()
        rows = query(database, "SELECT classified_by FROM articles ORDER BY url")
        return [version.split("-")[0] for (version,) in rows]

    waiting = "SELECT backfill_model FROM backlog"
    promote(database, "poor")
    assert run(1) == ["poor"]
    promote(database, "good")
    assert query(database, waiting) == [(versions["good"],)]
    roll_back(database)
    assert query(database, waiting) == []

    fixed = with_settings(database, model_override="poor")
    promote(fixed, "good")
    assert run(2, opened=fixed) == ["poor"] * 2 and query(database, waiting) == []
    with database.transaction() as cursor:
        for override, version in {None: "good", "poor": "poor", "default": "minilm"}.items():
            settings = with_settings(database, model_override=override).settings
            name, model = promotion.in_use(cursor, settings, "sentences")
            assert name == (override or "good") and model.version.startswith(version)
    assert run(3) == ["good"] * 3
    # What a person asks for afterwards stays.
    assert run(4, "poor") == run(5)[:4] == ["good", "good", "good", "poor"]
