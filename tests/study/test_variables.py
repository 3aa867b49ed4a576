"""Declaring and coding variables, on events that are stored by SQL."""

import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire.errors import ProtestwireError
from protestwire.exports.typed_variables import parse_answer
from protestwire.schema.study.variables import Variable, written
from protestwire.workflows.study import answering
from tests.exports.samples import invoke
from tests.support import query

AWKWARD = '=HYPERLINK("x") <b>\'%(to)s {0}'


@pytest.fixture
def coded(filled, project):
    invoke("variables", "add", "Police", "yes-no", "--meaning", "Were police | troops there?")
    project.variables.add("side", "choice", ["Left", AWKWARD, "none"])
    invoke("variables", "add", "order", "number")
    # An id that has been merged still leads to its event.
    invoke("variables", "answer", "PW-merged", "police=Y", f"side={AWKWARD}", "order=1,200.5")
    answers = pd.Series({"pw-quay": False, "pw-early": True, "pw-year": None}, dtype="boolean")
    assert project.variables.answer("police", answers) == 2
    project.variables.answer("side", {"pw-quay": " left"})
    project.variables.answer("order", {"pw-quay": 0})
    return project


def test_answers_are_columns_filters_and_groupings(coded):
    for where, expected in [
        ({"police": True}, "early pune"),
        ("police = no", "quay"),
        ({"side": ["left", AWKWARD]}, "pune quay"),
        ("side=none", ""),
        (["order>=0", "police=yes"], "pune"),
        ("order<1", "quay"),
        ("police_basis=none,predicted", "year month nowhere undated"),
        ("police_prob>0.9", "early pune quay"),
    ]:
        assert " ".join(coded.events(where=where).event_id.str[3:]) == expected
    coded.scopes.save("policed", where={"police": True})
    assert coded.counts(scope="policed", where="order>5").events.tolist() == [1]
    panel = coded.panel(scope="policed")
    assert (panel.events.sum(), set(panel.scope)) == (2, {"policed"})

    counts = coded.counts("police").astype(object).fillna("")
    assert counts.values.tolist() == [[False, "person", 1], [True, "person", 2], ["", "", 4]]
    assert "only where a person has answered" in counts.attrs["warnings"][-1]

    invoke("export", "--release", "v1", "--format", "dta", "--where", "order>5")
    (row,) = pd.read_stata("v1/events.dta").to_dict("records")
    own = {"police": 1, "police_basis": "person", "police_prob": 1, "side": AWKWARD}
    assert (own | {"order": 1200.5, "order_basis": "person"}).items() <= row.items()
    assert (
        r"`police` | boolean | Were police \| troops there?" in Path("v1/codebook.md").read_text()
    )
    assert json.loads(Path("v1/manifest.json").read_text())["filters"]["where"] == ["order>5"]
    assert "'=HYPERLINK" in invoke("export", "-").stdout


def test_answers_are_signed_undone_and_never_overwritten_unseen(coded, filled):
    def answer(by, value, seen):
        with filled.transaction() as cursor:
            typed, shown = ({"pw-pune": {"police": one}} for one in (value, seen))
            return answering.answer(cursor, typed, by, shown)

    def standing():
        of_pune = "event_id = 'pw-pune' AND variable = 'police'"
        return query(filled, f"SELECT value, answered_by FROM event_answers WHERE {of_pune}")

    assert answer("ana", "", seen="") == 0
    with pytest.raises(ProtestwireError, match="meanwhile answered police with yes"):
        answer("ana", "no", seen="")
    answer("ana", "no", seen="yes")
    assert standing() == [(False, "ana")]
    answer("bo", "", seen="no")
    assert standing() == []
    assert "Undid police blank." in invoke("variables", "undo", "pw-pune").stdout
    assert standing() == [(False, "ana")]
    coded.variables.undo("pw-pune")
    assert standing()[0][0] is True


def test_mistakes_are_refused_and_lose_nothing(coded):
    variables = coded.variables
    coded.scopes.save("left", where="side=left")
    before = variables.table()
    names = ("kind", "place", "month", "police_basis", "scope", "class", "str12", "function", "é")
    for name in (*names, "2nd", "a b", "x" * 27, "x'; --"):
        with pytest.raises(ProtestwireError, match="name"):
            variables.add(name, "yes-no")
    for mistake, message in [
        (lambda: variables.add("police", "number"), "another type"),
        (lambda: variables.add("side", "choice", ["Right", AWKWARD]), "'Left' has been given"),
        (lambda: variables.add("tone", "choice", "a,A"), "the same"),
        (lambda: variables.answer("police", {"pw-year": 1, "pw-gone": 1}), "No event has the id"),
        (lambda: variables.answer("police", {"pw-pune": 0, "pw-merged": 1}), "another police"),
        (lambda: variables.answer("order", {"pw-year": "1,5"}), "is a number"),
        (lambda: variables.answer("order", {"pw-year": float("inf")}), "is a number"),
        (lambda: variables.fill("police"), r"too few answers.*3 answered events"),
        (lambda: variables.fill("order"), "only people"),
        (lambda: variables.remove("police"), "3 answers.*`force=True`"),
        (lambda: variables.remove("side", force=True), "scope left"),
        (lambda: coded.events(where="polise=yes"), "There are: police, side, order"),
        (lambda: coded.events(where="police>0"), "no number"),
        (lambda: coded.scopes.save("odd", where="side=right"), "is one of"),
    ]:
        with pytest.raises(ProtestwireError, match=message):
            mistake()
    pd.testing.assert_frame_equal(variables.table(), before)
    variables.remove("police", force=True)
    variables.add("police", "number")
    assert variables.table().answered.tolist() == [2, 2, 0]


@given(st.floats(-1e299, 1e299) | st.booleans())
def test_a_value_that_a_form_shows_is_read_back_the_same(value):
    variable = Variable("own", "yes_no" if isinstance(value, bool) else "number")
    assert parse_answer(variable, written(value)) == value
