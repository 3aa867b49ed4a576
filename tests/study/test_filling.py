"""Variables through the pipeline, with the shipped models. The news is fictional."""

from itertools import product

import pytest

from protestwire.errors import ProtestwireError
from protestwire.schema.fields import Facts
from protestwire.workflows import correcting
from tests.event_samples import article_id, event_of, told
from tests.support import query, write_lines
from tests.workflows.correcting.steps import act, rebuild, undo

MISSED = "University students say that their tuition fees and exams are unfair."
NEWS = [
    f"{who} marched in {town} on Monday to protest against {what}."
    for town, (who, what) in product(
        ["Nairobi", "Lyon", "Lima", "Manila", "Accra", "Dhaka", "Warsaw", "Madrid", "Sydney"],
        [
            ("University students", "tuition fees"),
            ("Hundreds of farmers", "diesel prices"),
            ("School students", "cancelled exams"),
            ("Retired miners", "unpaid pensions"),
        ],
    )
]


def test_predictions_follow_the_events_and_answers_outlast_everything(
    project, database, run, tmp_path
):
    def load(first, last):
        stories = (told(n, NEWS[n], f"{1980 + n}-03-07") for n in range(first, last))
        run(write_lines(tmp_path / f"{first}.jsonl", *stories))

    def values(*numbers):
        events = project.events().set_index("event_id")
        rows = events.loc[[event_of(database, n) for n in numbers], ["students", "students_basis"]]
        return list(map(tuple, rows.astype(object).fillna("").values))

    load(0, 34)
    ids = [event_of(database, n) for n in range(34)]
    project.variables.add("students", "yes-no")
    project.variables.add("coin", "yes-no")
    project.variables.answer("coin", {ids[n]: n % 3 == 0 for n in range(32)})
    with pytest.raises(ProtestwireError, match="little better than guessing"):
        project.variables.fill("coin")
    # The first answer is wrong, and the classifier must leave it so.
    project.variables.answer("students", {ids[n]: n > 0 and n % 2 == 0 for n in range(32)})
    stored = query(database, "SELECT * FROM events ORDER BY 1")
    score = project.variables.fill("students")
    assert (score.answers, score.baseline) == (32, 17 / 32)
    assert 0.8 < score.accuracy < 1
    assert query(database, "SELECT * FROM events ORDER BY 1") == stored

    load(34, 36)
    expected = [(False, "person"), (True, "person"), (True, "predicted"), (False, "predicted")]
    assert values(0, 2, 34, 35) == expected
    assert str(score) in project.counts(where="students=yes").attrs["warnings"][0]

    # An answer goes with its event into a merge, and out of it again.
    act(database, "merge", ids[32], ids[1])
    act(database, "merge", ids[3], ids[2])
    assert values(32, 3) == [(False, "person"), (True, "person")]
    act(database, "split", event_of(database, 3), {(article_id(database, 3), 0)})
    assert values(2, 3) == [(True, "person"), (False, "person")]
    undo(database, 1)
    act(database, "confirm", ids[33])
    assert values(32, 33) == [(True, "predicted"), (False, "predicted")]

    # The coder sees no event in this sentence, and it is predicted all the same.
    run(write_lines(tmp_path / "missed.jsonl", told(36, MISSED)))
    missed, facts = article_id(database, 36), Facts(kind="demonstration", confidence=1)
    with database.transaction() as cursor:
        correcting.add(cursor, missed, [0], "ana", facts)
    assert values(36) == [(True, "predicted")]

    # To the classifier, today's coder is then a new one: it must learn again, not read on.
    query(database, "UPDATE variable_classifiers SET coder = 'older'")
    rebuild(database)
    assert values(0, 2, 34, 35) == expected
    assert query(database, "SELECT coder FROM variable_classifiers") != [("older",)]
    # And the vectors of another coder are neither learnt from nor predicted.
    query(database, f"UPDATE event_reports SET coder = 'other' WHERE event_id IN {ids[4], ids[32]}")
    assert project.variables.fill("students").answers == 31
    assert values(4, 32) == [(True, "person"), ("", "")]

    project.variables.unfill("students")
    tally = project.variables.table().iloc[0]
    assert (tally.answered, tally.predicted, tally.blank) == (32, 0, 5)
