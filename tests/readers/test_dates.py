from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire.readers.base import UnreadableFileError
from protestwire.readers.dates import is_ambiguous, order_of_column, parse_day


@pytest.mark.parametrize(
    "written",
    [
        "2021-04-07 01:30:00",
        "2021-04-07T01:30:00+05:30",
        "2021-04-07T23:30:00-08:00",
        "2021/4/7",
        "20210407",
        "20210407T013000Z",
        "Wed, 07 Apr 2021 23:30:00 -0800",
        "Wednesday, April 7th, 2021 at 1:30 pm EDT",
        "Published: 7 April 2021",
        "07-Apr-21",
        "2021-Apr-07",
        "1617759000",
        "1617759000000",
        "44293",
        "202104070130",
        "April 7, 2021 10.12.15",
        "Wed Apr 07 01:30:00 +0000 2021",
        "Published 7 April 2021, updated 05/06/2021",
    ],
)
def test_the_publishers_own_day(written):
    assert not is_ambiguous(written)
    assert parse_day(written, None) == date(2021, 4, 7)


@pytest.mark.parametrize(
    "written",
    ["2021", "2021-04", "April 2021", "7 April", "Monday", "3 hours ago", "2021-02-30", "0",
     "0001-01-01T00:00:00", "9" * 5000, "7 avril 2021", "May 5 at 10", "3 March, 12 comments",
     "April 2021 | 5 min read"],
    ids=lambda value: value[:20],
)  # fmt: skip
def test_what_is_not_a_whole_day_stays_missing(written):
    assert parse_day(written, None) is None


def test_one_value_settles_the_column():
    assert order_of_column(["03/04/2021", "", "25/04/2021"], "mdy", "x") == "dmy"
    assert order_of_column(["03/04/2021", "04/25/2021 10:00"], None, "x") == "mdy"


@pytest.mark.parametrize("values", [["03/04/2021"], ["25/04/2021", "04/25/2021"]])
def test_an_unsettled_column_names_the_option(values):
    with pytest.raises(UnreadableFileError, match="--date-order"):
        order_of_column(values, None, "x")
    assert order_of_column(values, "mdy", "x") == "mdy"


@given(st.dates(date(1850, 1, 1), date(2030, 1, 1)))
def test_days_survive_each_spelling(day):
    assert parse_day(f"{day:%d.%m.%Y}", "dmy") == day
    assert parse_day(f"{day:%m/%d/%Y} 23:59", "mdy") == day
    assert parse_day(f"{day:%B %d, %Y}", None) == day
    assert parse_day(day.isoformat(), "dmy") == day
