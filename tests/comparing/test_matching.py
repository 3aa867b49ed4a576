from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from protestwire.errors import ProtestwireError
from protestwire.events.comparing import matching
from protestwire.events.comparing.extent import OTHER_PERIOD, narrow
from protestwire.events.comparing.figures import Figures
from protestwire.events.comparing.matching import match
from protestwire.schema.filters import Filters
from protestwire.schema.places import Place
from protestwire.schema.study.occurrences import ARMED, Occurrence, Tolerance, TrustedList

START = date(2020, 3, 1)
RALLY = frozenset({"demonstration"})


def at(day, east=0.0, length=0, kinds=RALLY, place=None, **more):
    """Near the 180th meridian, where a degree is some 106 km."""
    first = START + timedelta(day)
    place = place or Place("FJ", "Northern", "Town", None, -17, (east + 359.8) % 360 - 180, "city")
    last = first + timedelta(length)
    return Occurrence(day=first, first=first, last=last, place=place, kinds=kinds, **more)


sides = st.lists(
    st.builds(
        at, st.integers(0, 6), st.floats(0, 0.6), st.integers(0, 2), st.sampled_from([RALLY, ARMED])
    ),
    max_size=9,
)


@settings(max_examples=60)
@given(sides, sides, st.integers(0, 2))
def test_pairs_are_within_the_tolerance_and_as_many_as_can_be(ours, theirs, days):
    def fits(one, other):
        gap = max(one.first - other.last, other.first - one.last).days
        return (
            gap <= days and one.place.kilometres_to(other.place) <= 25 and one.kinds == other.kinds
        )

    pairs = match(ours, theirs, Tolerance(days, 25)).pairs
    assert all(fits(pair.ours, pair.theirs) for pair in pairs)
    assert len({one for pair in pairs for one in pair[:2]}) == 2 * len(pairs)
    table = np.array([fits(one, other) for one in ours for other in theirs])
    table = table.reshape(len(ours), len(theirs))
    assert len(pairs) == table[linear_sum_assignment(table, maximize=True)].sum()


def test_the_closest_and_most_exact_are_paired_first(monkeypatch):
    region = Place("FJ", "Northern", None, None, None, None, "region")
    vague, exact, edge = at(0, place=region), at(0), at(-1, left_out=OTHER_PERIOD)
    same, later, far = at(0), at(1), at(0, east=1)
    found = match([edge, vague, exact], [later, same], Tolerance())
    assert found.pairs == [(exact, same, "town"), (vague, later, "region")]
    assert match([exact], [later, far, same], Tolerance()).taken == {later: exact}
    assert match([edge], [same], Tolerance()).pairs == [(edge, same, "town")]

    monkeypatch.setattr(matching, "MOST_CANDIDATES", 1)
    with pytest.raises(ProtestwireError, match="Narrow the tolerance"):
        match([exact], [same, later], Tolerance())


def test_a_list_covers_only_its_own_region_years_and_level():
    def place(code, region=None):
        return Place(code, region, None, None, None, None, "region" if region else "country")

    rows = [at(day, place=place("US", "Texas")) for day in range(10)]
    rows += [at(-400, place=place("KE"))]
    places = place("US", "Texas"), place("US", "Ohio"), place("US"), place("KE"), place("UG")
    ours = [*(at(0, place=one) for one in places), at(-300, place=places[0]), at(0, kinds=ARMED)]
    days = [START + timedelta(day) for day in range(-400, 10)]
    narrow(ours, TrustedList(rows, (), True, ()), Filters(), lambda code: days)
    assert [one.left_out for one in ours] == [
        None,
        "outside the list's region",
        "placed only by country",
        None,
        "outside the list's countries",
        "outside the list's period",
        "of a kind that the list lacks",
    ]


def test_chance_is_high_only_where_the_list_is_dense():
    def figures(step):
        ours, rows = [at(0), at(50), at(100)], [at(day) for day in range(0, 101, step)]
        days = [row.day for row in rows]
        extent = narrow(ours, TrustedList(rows, (), False, ()), Filters(), lambda code: days)
        return Figures(ours, rows, match(ours, rows, Tolerance()), extent, Tolerance())

    assert [(one.precision, one.chance) for one in map(figures, (1, 50))] == [(1, 1), (1, 0)]
