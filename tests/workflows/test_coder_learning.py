"""From checks and imported texts to a promoted coder, with real models."""

import json
from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from protestwire.errors import ProtestwireError
from protestwire.models import catalogue, saved
from protestwire.models.coder.examples import UNKNOWN, Example, targets_of
from protestwire.models.coder.recipe import CoderRecipe
from protestwire.models.coder.words import read_sentences
from protestwire.places.typed import meanings
from protestwire.schema.categories import ROLES
from protestwire.schema.dates import EventDate, When
from protestwire.stages.registry import locate_model, register
from protestwire.workflows import correcting
from protestwire.workflows.coder import own_texts
from protestwire.workflows.coder.importing import import_texts, remove_texts
from protestwire.workflows.coder.retraining import Continuation, plan, retrain
from protestwire.workflows.models.evaluation import evaluate_models
from protestwire.workflows.models.promotion import promote, remove, roll_back
from tests.cli.test_models import command
from tests.event_samples import NURSES, STUDENTS, event_of, told
from tests.retraining_samples import LEARNING, trained
from tests.support import WEATHER, query, with_settings, write_lines

SHIPPED_CODER = catalogue.shipped_for(saved.CODER)
TOWNS = """Lyon Nairobi Madrid Lima Oslo Dublin Vienna Prague Warsaw Lisbon Athens Accra Dakar Quito
    Manila Jakarta Berlin Milan Kampala Bogota Helsinki Budapest Brussels Marseille"""
TAXES = "honey", "hive", "wax"


def beekeepers(number):
    return (
        f"About {200 + 10 * number} beekeepers marched in {TOWNS.split()[number]} on Monday to "
        f"protest against a {TAXES[number % 3]} levy."
    )


def coded(number, **more):
    """By a codebook in which beekeepers' marches are industrial action."""
    event = {"kind": "industrial_action", "sentences": [0], "place": TOWNS.split()[number]}
    return {"text": beekeepers(number), "date": "2024-03-05", "events": [event], **more}


def act(database, action, name, where="true", **facts):
    event_id = event_of(database, name, where)
    with database.transaction() as cursor:
        event = correcting.current(cursor, event_id)
        more = [replace(event.check.facts, **facts)] if facts else []
        getattr(correcting, action)(cursor, event_id, event.version, "ana", *more)


def in_use(database, *splits):
    with database.transaction() as cursor:
        return own_texts.in_use(cursor, splits or ("train", "validation", "test"))


def phrases(text, event):
    return {span.role: text.text_of(span) for span in event.spans}


def altered_coder(folder, **shifts):
    """The shipped one, with some of its head's biases moved."""
    manifest, encoder, head = saved.read(SHIPPED_CODER)
    moved = {name: head.weights[name] + np.float32(shift) for name, shift in shifts.items()}
    kept = ("max_tokens", "threshold", "predicts_kind", "training")
    fields = {name: getattr(manifest, name) for name in kept}
    head = replace(head, weights=head.weights | moved)
    saved.write(folder, encoder, head, set(), name=folder.name, **fields)
    return folder


def test_only_what_a_person_checked_is_learnt(database, run, tmp_path):
    aside = "The health minister, who was in Mombasa on Friday, said that two nurses had been hurt."
    riot = (
        "Hundreds of students rioted in Lyon on Monday and 14 were arrested, "
        "the police in Grenoble said on Sunday."
    )
    articles = told("a", f"{NURSES} {WEATHER}"), told("b", f"{STUDENTS} {aside}"), told("c", riot)
    run(write_lines(tmp_path / "news.jsonl", *articles, told("d", beekeepers(2))))
    assert in_use(database) == []
    act(database, "confirm", "a")
    act(database, "reject", "b")
    sunday = EventDate(When(date(2024, 3, 3), "day"))
    changes = {"date": sunday, "place": meanings("Grenoble")[0], "injured": 14, "arrested": None}
    act(database, "correct", "c", issues=("gender",), targets=("The Police",), **changes)
    texts = {text.url[-1]: text for text in in_use(database)}
    assert texts.keys() == set("abc")

    (confirmed,) = texts["a"].events
    assert (confirmed.kind, confirmed.sentences, texts["a"].unchecked) == (
        "demonstration",
        (0,),
        {1},
    )
    assert phrases(texts["a"], confirmed)["where"] == "Nairobi"
    example = Example(texts["a"], read_sentences(None, texts["a"].sentences), None)
    targets = targets_of([example])
    assert targets["is_mention"].tolist() == [1, 0, UNKNOWN, UNKNOWN]
    for role in ("who", "org", "size", "killed"):
        assert (targets["is_inside"][..., ROLES.index(role)] == UNKNOWN).all()
    assert texts["b"].events == () and texts["b"].is_fully_coded(0)

    (corrected,) = texts["c"].events
    marked = phrases(texts["c"], corrected)
    wanted = {"when": "Sunday", "where": "Grenoble", "injured": "14", "target": "the police"}
    assert wanted.items() <= marked.items()
    assert corrected.issues == ("gender",)
    assert "arrested" not in marked.keys() | set(corrected.unknown_roles)

    # Neither another coder nor its reading of these articles is news to learn from.
    before = own_texts.fingerprint(texts.values())
    promote(database, str(altered_coder(tmp_path / "other", is_inside_bias=1)))
    run()
    assert own_texts.fingerprint(in_use(database)) == before
    with database.transaction() as cursor:
        correcting.undo(cursor, 3, "ana")
    assert {text.url[-1] for text in in_use(database)} == set("ab")


def test_an_import_is_all_or_nothing_and_can_be_corrected(database, tmp_path):
    file = write_lines(tmp_path / "ours.jsonl", coded(0), coded(1), coded(1), coded(2, split="dev"))
    assert "train 2 0 0\nvalidation 1 0 0" in command("events", "import", file, "--split", "train")
    for last, error in [
        ({"text": "No list."}, "record 2: its `events`"),
        (coded(3, events=[]), "ours.jsonl:2 has the text of ours.jsonl:1"),
    ]:
        with pytest.raises(ProtestwireError, match=error):
            import_texts(database, [write_lines(file, coded(3), last)])
    assert "ours.jsonl train 2 2" in command("events", "imported")

    write_lines(file, coded(0, events=[{"kind": "demonstration"}]), coded(1))
    printed = command("events", "import", file, "--split", "train")
    assert "train 0 1 1" in printed and "Kept: 1 text" in printed
    assert "missing in 1 train text; the first is ours.jsonl:1" in printed
    assert "Removed: 1 text" in command("events", "import", file, "--split", "train", "--replace")
    assert "has 1 of the 5 texts" in plan(database).reason

    table = tmp_path / "later.csv"
    cell = json.dumps(coded(1)["events"]).replace('"', '""')
    table.write_text(f'text,split,events\n"{beekeepers(1)} {WEATHER}",test,"{cell}"\n')
    import_texts(database, [table])
    assert [text.name for text in in_use(database, "train")] == ["ours.jsonl:1"]
    assert "Removed 1 text" in command("events", "imported", "--remove", "later.csv")
    assert len(in_use(database, "train")) == 2
    with pytest.raises(ProtestwireError, match="No coded texts have the origin"):
        remove_texts(database, "later.csv")
    assert query(database, "SELECT * FROM all_events") == []


def test_each_task_has_its_own_current_model(database, run, tmp_path):
    run(write_lines(tmp_path / "news.jsonl", told("a", NURSES)))
    ours, cited = trained(tmp_path / "ours", LEARNING), event_of(database, "a")
    promote(database, str(ours))
    assert query(database, "SELECT * FROM event_backlog") == []
    other = altered_coder(tmp_path / "other", is_inside_bias=0.01)
    assert "next run codes the stored articles again" in command("models", "promote", other)
    assert dict(query(database, "SELECT name, state FROM model_states")) == {
        "ours": "current",
        "other": "current",
    }
    coded_by = "SELECT event_id, coder FROM event_reports WHERE NOT is_withdrawn"
    run()
    assert query(database, coded_by) == [(cited, saved.read_manifest(other).version)]
    with pytest.raises(ProtestwireError, match="other is a coder"):
        locate_model("other", database)
    with pytest.raises(ProtestwireError, match="It is no coder"):
        locate_model("ours", database, saved.CODER)
    with pytest.raises(ProtestwireError, match="is the current model"):
        remove(database, "other")
    overridden = with_settings(database, coder_override="default")
    assert locate_model(None, overridden, saved.CODER) == SHIPPED_CODER

    assert roll_back(database, name="ours") == ("ours", "default")
    assert promote(database, "default-coder")
    with pytest.raises(ProtestwireError, match="No promotion of other is in force"):
        roll_back(database, name="other")
    assert roll_back(database) == ("default-coder", "other")
    assert roll_back(database) == ("other", "default-coder")
    run()
    assert query(database, coded_by) == [(cited, saved.read_manifest(SHIPPED_CODER).version)]


def test_a_coder_that_gains_by_forgetting_is_not_promoted(database, tmp_path):
    """To it, every event is industrial action."""
    for name in ("first", "second"):
        folder = altered_coder(tmp_path / name, kind_bias=[0, 30, 0, 0])
        register(database, folder, is_candidate=True)
        result = evaluate_models(database)[0]
        assert "on general texts its strict F1 is" in result.reason
        assert result.outcome == {"first": "rejected", "second": "waiting"}[name]
        test = write_lines(tmp_path / "test.jsonl", *map(coded, range(12)))
        import_texts(database, [test], split="test")
    assert result.difference_low > 0
    assert locate_model(None, database, saved.CODER) == SHIPPED_CODER


def test_a_candidate_learns_a_correction_and_waits_to_be_promoted(database, run, tmp_path):
    run(write_lines(tmp_path / "news.jsonl", *(told(n, beekeepers(n)) for n in range(12))))
    for number in range(11):
        act(database, "correct", number, kind="industrial_action")
    unchecked = f"SELECT kind FROM events WHERE event_id = '{event_of(database, 11)}'"
    assert query(database, unchecked) == [("demonstration",)]
    brief = Continuation(CoderRecipe(tuned_layers=1, epochs=3, learning_rate=1e-4), 24)
    candidate = retrain(database, brief)
    assert (candidate.name, candidate.state) == ("coder-1", "candidate")
    assert candidate.continued_from == saved.read_manifest(SHIPPED_CODER).version
    assert "no new checks or coded texts since coder-1-" in retrain(database).reason

    test = write_lines(tmp_path / "test.jsonl", *map(coded, range(12, 24)))
    import_texts(database, [test], split="test")
    assert evaluate_models(database)[0].outcome == "better"
    assert query(database, "TABLE event_backlog") == []
    promote(database, "coder-1")
    run()
    assert query(database, unchecked) == [("industrial_action",)]
