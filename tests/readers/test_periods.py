from datetime import date, datetime

import pytest

from protestwire.readers.files.periods import period_in_path
from protestwire.schema.dates import Period

DAY = Period(date(2024, 3, 1), date(2024, 3, 1))


@pytest.mark.parametrize(
    ("path", "period"),
    [
        ("/2024-03-01/a.csv", DAY),
        ("/2024/03/01/1999.csv", DAY),
        ("/2024/3/1/a.csv", DAY),
        ("/2024/2024-03/herald_20240301.jsonl", DAY),
        ("/year=2024/month=03/day=01/part-0.parquet", DAY),
        ("/2024/02/a.csv", Period(date(2024, 2, 1), date(2024, 2, 29))),
        ("/2024/3/1/story-20190512.json", DAY),
        ("/2024/03/10-things.html", Period(date(2024, 3, 1), date(2024, 3, 31))),
        ("/2024.csv", None),
        ("/story-20249999.html", None),
    ],
)
def test_the_days_that_a_path_names(path, period):
    assert period_in_path(path) == period


@pytest.mark.parametrize(("end", "last"), [((1, 3), 1), ((2, 2), 1), ((8, 2), 7)])
def test_hourly_nightly_and_weekly_intervals(end, last):
    period = Period.of_interval(datetime(2024, 3, 1, 2), datetime(2024, 3, *end))
    assert period == Period(date(2024, 3, 1), date(2024, 3, last))
