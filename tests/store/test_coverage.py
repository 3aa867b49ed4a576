from datetime import date, timedelta

from tests.support import ingest, query, story, write_lines

START = date(2021, 3, 1)


def load(database, tmp_path, source, days):
    dates = [None if day is None else str(START + timedelta(day)) for day in days]
    records = (story(f"{source}{n}", source=source, date=day) for n, day in enumerate(dates))
    ingest(database, write_lines(tmp_path / f"{source}.jsonl", *records))


def test_days_without_articles_are_zeros_and_every_article_is_counted(database, tmp_path):
    load(database, tmp_path, "Herald", [0, 0, 2, None])
    load(database, tmp_path, "Post", [9])
    rows = "SELECT source, published_on - '2021-03-01', articles FROM coverage ORDER BY 1, 2"
    assert query(database, rows) == [
        ("Herald", 0, 2),
        ("Herald", 1, 0),
        ("Herald", 2, 1),
        ("Herald", None, 1),
        ("Post", 9, 1),
    ]


def test_a_gap_is_long_for_its_source(database, tmp_path):
    load(
        database, tmp_path, "Weekdays", [day for day in range(28) if day % 7 < 5 and day // 7 != 2]
    )
    load(database, tmp_path, "Weekly", [0, 7, 14, 21, 28])
    assert query(database, "SELECT source, first_day, last_day, days FROM coverage_gaps") == [
        ("Weekdays", date(2021, 3, 13), date(2021, 3, 21), 9)
    ]
