from datetime import date

import pytest
from babel.dates import format_date
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.readers.base import UnreadableFileError
from protestwire.readers.dates import (
    HEADING_LOCALES,
    heading_day,
    is_ambiguous,
    order_of_column,
    parse_day,
)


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
     "0001-01-01T00:00:00", "9" * 5000, "7 Leute 2021", "May 5 at 10", "3 March, 12 comments",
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


def test_an_order_is_never_guessed():
    assert parse_day("03/04/2021", None) is None
    assert parse_day("04/04/2021", None) == date(2021, 4, 4)
    assert parse_day("04/25/2021", "dmy") == date(2021, 4, 25)


@pytest.mark.parametrize(
    ("written", "month"), [("7 Sept. 2021", 9), ("SEPT 7, 2021", 9), ("7 Febuary 2021", 2)]
)
def test_spellings_that_babel_lacks(written, month):
    assert parse_day(written, None) == date(2021, month, 7)


@pytest.mark.parametrize(
    "line",
    ["30 de febrero de 2021", "7 avril", "April 2021", "7 Leute 2021", "03.04.2021",
     "Talks resume on 7 April 2021"],
)  # fmt: skip
def test_a_heading_must_open_with_a_whole_day(line):
    assert heading_day(line) is None


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.dates(date(1850, 1, 1), date(2030, 1, 1)))
def test_days_survive_babels_formats(day):
    for locale in HEADING_LOCALES:
        for width in ("full", "long", "medium"):
            written = " ".join(format_date(day, width, locale).split())
            is_numeric = not any(map(str.isalpha, written))
            found = parse_day(written, "dmy") if is_numeric else heading_day(written)
            # No vendor heads an article with Danish "onsdag den 7." or Catalan "d'abril".
            is_unread = " den " in written or "d’" in written
            assert found == (None if is_unread else day), written


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.dates(date(1850, 1, 1), date(2030, 1, 1)))
def test_a_column_may_be_in_many_languages(day):
    for locale in (
        *HEADING_LOCALES,
        "tr",
        "id",
        "cs",
        "hu",
        "fi",
        "el",
        "ar",
        "hi",
        "ja",
        "ko",
        "vi",
    ):
        for width in ("full", "long"):
            written = " ".join(format_date(day, width, locale).split())
            assert parse_day(written, None) == day, written


@pytest.mark.parametrize(
    "written",
    ["03-févr-24", "Publié le 3 fevrier 2024 à 10h12", "sáb, 03 feb. 2024", "3. Februar 2024"],
)
def test_other_languages_as_sites_and_spreadsheets_write_them(written):
    assert parse_day(written, None) == date(2024, 2, 3)
