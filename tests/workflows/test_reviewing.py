"""Labels from the browser: the tables, the splits, the queues and disputes."""

import json

import pytest

from protestwire.errors import ProtestwireError
from protestwire.readers.labelled.sentences import read_labelled
from protestwire.store import threshold
from protestwire.store.labels import review_queues, samples
from protestwire.store.labels.review_labels import Answer
from protestwire.workflows.labels import importing, queues, reviewing
from tests.event_samples import NURSES, WIRE, article_id, cite, grouping, label, reclassify, told
from tests.retraining_samples import LEARNING, sentence, trained
from tests.support import WEATHER, protestwire, query, write_lines

MISSED = "In Lyon on Monday the bakers kept their ovens cold."
SHOWN = "SELECT text, kind, checked_by FROM event_sentences ORDER BY 1"


@pytest.fixture
def news(run, tmp_path):
    records = told("a", NURSES), told("b", f"{MISSED} {WEATHER}"), told("c", WIRE), told("d", WIRE)
    run(write_lines(tmp_path / "news.jsonl", *records))


def next_in(database, queue, by="coder1", sample=None):
    with database.transaction() as cursor:
        sample = (sample or samples.find(cursor)) if queue == "random" else None
        return queues.take_next(cursor, queue, by, sample)


def draw(database):
    with database.transaction() as cursor:
        return queues.draw_sample(cursor, "coder1", samples.find(cursor))


def label_the_sample(database, sample, most=100, is_event=lambda text: True):
    """Whether it is at its end."""
    for _ in range(most):
        if not (item := next_in(database, "random", sample=sample)):
            return True
        with database.transaction() as cursor:
            answer = Answer(is_event(item.text), None, "coder1")
            reviewing.label(cursor, item.article_id, item.text, "random", answer, sample)
    return False


def tally(database, sample):
    with database.transaction() as cursor:
        return samples.tally(cursor, sample)


def counted(database, sample):
    return sum(labelled for labelled, _ in tally(database, sample).values())


def test_labels_amend_the_tables_outlive_another_model_and_can_be_undone(database, run, tmp_path):
    run(write_lines(tmp_path / "1.jsonl", told("a", NURSES), told("b", MISSED)))
    cited = cite(database)
    label(database, "a", NURSES, None)
    label(database, "b", MISSED, "industrial_action")
    for model in (trained(tmp_path / "other", LEARNING), "default"):
        assert query(database, SHOWN) == [(MISSED, "industrial_action", "coder1")]
        assert query(database, "SELECT kind, place FROM events") == [("industrial_action", "Lyon")]
        reclassify(database, model)

    for _ in range(2):
        with database.transaction() as cursor:
            reviewing.undo(cursor, "chosen", "coder1")
    assert (query(database, SHOWN), cite(database)) == ([(NURSES, "demonstration", None)], cited)
    with pytest.raises(ProtestwireError, match="no label left"), database.transaction() as cursor:
        reviewing.undo(cursor, "chosen", "coder1")


def test_removing_labels_restores_the_tables_and_importing_their_export_amends_them(
    database, news, tmp_path
):
    label(database, "a", NURSES, None)
    (tmp_path / "export.jsonl").write_text(protestwire("labels", "export").stdout)
    importing.remove_labels(database, "review: chosen")
    assert grouping(database) == ["a", "cd"]
    importing.import_labels(database, [tmp_path / "export.jsonl"], origin="another project")
    assert grouping(database) == ["a", "cd"]
    importing.import_labels(database, [tmp_path / "export.jsonl"])
    assert grouping(database) == ["cd"]


def test_a_second_opinion_opens_a_dispute_and_the_settlement_decides(database, news):
    label(database, "a", NURSES, "demonstration", way="uncertain")
    assert next_in(database, "second") is None
    assert next_in(database, "second", "coder2").text == NURSES
    label(database, "a", NURSES, None, "coder2", "second")
    assert next_in(database, "second", "coder3") is None
    dispute = next_in(database, "disputes")
    with database.transaction() as cursor:
        reviewing.settle(cursor, dispute.number, Answer(True, "industrial_action", "coder2"))
        (pair,) = review_queues.pairs(cursor, 10)
    assert (pair["sentences"], pair["agreed"], next_in(database, "disputes")) == (1, 0, None)
    assert (NURSES, "industrial_action", "coder2") in query(database, SHOWN)


def test_the_uncertain_queue_goes_by_doubt_and_leaves_the_test_set_alone(database, news):
    query(
        database,
        f"""UPDATE predictions SET probability = 0.52, is_screened_out = false
            WHERE article_id = '{article_id(database, "b")}' AND position = 1""",
    )
    assert next_in(database, "uncertain").text == WEATHER
    assert next_in(database, "uncertain", "coder2").text != WEATHER
    label(database, "b", MISSED, None, way="random")
    while item := next_in(database, "uncertain"):
        assert item.article_id != article_id(database, "b")
        with database.transaction() as cursor:
            answer = Answer(True, None, "coder1")
            reviewing.label(cursor, item.article_id, item.text, "uncertain", answer)
    tested = query(database, "SELECT text FROM sentence_labels WHERE split = 'test'")
    assert tested == [(MISSED,)] and query(database, "SELECT count(*) > 2 FROM labels") == [(True,)]


def test_a_sample_has_the_models_own_answers_and_asks_nobody_twice(database, news):
    label(database, "a", NURSES, None)
    label(database, "b", MISSED, "industrial_action", way="uncertain")
    assert tally(database, draw(database)) == {}
    strata = dict(query(database, "SELECT text, stratum FROM sampled_sentences"))
    assert (len(strata), strata[NURSES], strata[WEATHER]) == (7, "found", "screened")
    assert label_the_sample(database, 1, most=7, is_event=lambda text: False)
    ((sizes,),), found = query(database, "SELECT stratum_sizes FROM samples"), tally(database, 1)
    assert {name: labelled for name, (labelled, _) in found.items()} == sizes
    assert found[strata[MISSED]][1] == sum(events for _, events in found.values()) == 1


def test_each_sample_counts_only_what_its_own_queue_has_passed(database, run, tmp_path):
    news = (told(number, sentence(number, number < 20)) for number in range(30))
    run(write_lines(tmp_path / "news.jsonl", *news))
    label_the_sample(database, draw(database), most=12)
    before = tally(database, 1)
    assert counted(database, draw(database)) == 0 and counted(database, 1) == 12
    assert label_the_sample(database, 2, most=19) and counted(database, 2) == 30
    assert tally(database, 1) == before
    assert next_in(database, "random", sample=1) is None and counted(database, 1) == 30


def test_the_test_set_is_weighted_by_stratum_in_the_database_and_in_its_export(
    database, news, tmp_path
):
    label_the_sample(database, draw(database))
    drawn = dict(query(database, "SELECT stratum, count(*) FROM sampled_sentences GROUP BY 1"))
    # As if each sentence that was screened out stood for ten.
    sizes = json.dumps(drawn | {"screened": 10 * drawn["screened"]})
    query(database, f"UPDATE samples SET stratum_sizes = '{sizes}'")
    with database.transaction() as cursor:
        weights = {row.text: row.weight for row in importing.in_use(cursor, ["test"])}
    assert weights[WEATHER] == pytest.approx(10 * weights[NURSES])
    assert sum(weights.values()) == pytest.approx(7)
    (tmp_path / "export.jsonl").write_text(protestwire("labels", "export").stdout)
    assert {row.text: row.weight for row in read_labelled(tmp_path / "export.jsonl")} == weights


def test_a_sentence_that_is_printed_twice_does_not_hold_up_the_queue(database, run, tmp_path):
    run(write_lines(tmp_path / "news.jsonl", told("a", f"{NURSES.upper()}\n\n{NURSES}")))
    assert label_the_sample(database, draw(database), most=3)


def test_a_label_lifts_only_its_own_sentence_over_the_threshold(database, news):
    first = WIRE[: WIRE.index(".") + 1]
    label(database, "c", first, "demonstration")
    with database.transaction() as cursor:
        assert threshold.counts_at(cursor, [1.0]) == [(1.0, 2, 2)]
        threshold.change(cursor, 1)
    assert query(database, SHOWN) == [(first, "demonstration", "coder1")] * 2


def test_a_sentence_that_is_picked_from_a_test_article_is_not_scored(database, news):
    label(database, "b", WEATHER, None, way="random")
    label(database, "b", MISSED, "industrial_action")
    with database.transaction() as cursor:
        assert [one.text for one in importing.in_use(cursor)] == [WEATHER]


def test_a_sampled_copy_of_a_training_sentence_is_kept_from_the_test_set(database, news, tmp_path):
    row = {"sentence": NURSES.replace("unpaid", "their unpaid"), "label": 1, "split": "train"}
    importing.import_labels(database, [write_lines(tmp_path / "labels.jsonl", row)])
    label(database, "a", NURSES, "demonstration", way="random")
    label(database, "b", WEATHER, None, way="random")
    with database.transaction() as cursor:
        used = [(one.split, one.text) for one in importing.in_use(cursor)]
    assert used == [("train", row["sentence"]), ("test", WEATHER)]
