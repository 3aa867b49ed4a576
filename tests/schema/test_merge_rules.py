"""Several reports' facts to an event's."""

from datetime import date

from hypothesis import given
from hypothesis import strategies as st

from protestwire.schema.fields import Facts
from protestwire.schema.places import Place
from protestwire.schema.sizes import Size

KENYA = Place("KE", None, None, None, 0.0, 37.0, "country")
NAIROBI = Place("KE", "Nairobi County", "Nairobi", 184745, -1.3, 36.8, "city")


def merged(*reports):
    """Each is its facts, and may have the `day` of March on which it was published."""
    days = [one.get("day") and date(2024, 3, one["day"]) for one in reports]
    facts = [Facts(**{k: v for k, v in one.items() if k != "day"}, confidence=1) for one in reports]
    return Facts.merged(list(zip(facts, days, strict=True)))


def test_casualties_are_the_latest_days_highest_figure():
    told = [{"killed": 9, "day": 4}, {"killed": 2, "day": 5}, {"killed": 3, "day": 5}]
    facts = merged(*told, {"injured": 0, "day": 6}, {"killed": 40, "arrested": 7})
    assert (facts.killed, facts.injured, facts.arrested) == (3, 0, 7)


@given(st.lists(st.tuples(st.none() | st.integers(0, 9), st.integers(0, 3)), min_size=1))
def test_a_toll_is_always_one_that_a_report_gives(told):
    killed = merged(*({"killed": toll, "day": day or None} for toll, day in told)).killed
    assert killed in ({toll for toll, _ in told} - {None} or {None})


def test_what_few_of_many_reports_say_is_left_out():
    usual = {"forms": ("march",), "issues": ("labour",), "is_violent": False}
    odd = {"forms": ("riot", "march"), "issues": ("land",), "is_violent": True}
    few, fair = merged(odd, *[usual] * 29), merged(odd, usual, usual, {}, {})
    assert (few.forms, few.issues, few.is_violent) == (("march",), ("labour",), False)
    assert (fair.forms, fair.issues, fair.is_violent) == (
        ("march", "riot"),
        ("labour", "land"),
        True,
    )
    assert fair.met_force is None
    assert merged(*({"forms": (form,)} for form in ("rally", "march", "riot", "clash"))).forms


def test_an_unknown_ceiling_stays_unknown():
    sizes = Size("over 500", 500, None), Size("about 300", 270, 330)
    assert merged(*({"size": size} for size in sizes)).size == Size("over 500", 270, None)


def test_the_places_name_and_basis_come_with_the_place():
    vague = {"place": KENYA, "place_as_written": "Kenya", "place_basis": "dateline"}
    facts = merged(vague, vague, {"place": NAIROBI, "place_as_written": "NAIROBI"})
    assert (facts.place, facts.place_as_written, facts.place_basis) == (NAIROBI, "NAIROBI", None)
