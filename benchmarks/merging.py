"""CPU seconds of merging generated reports of one day, alone and through the database.

Usage: python benchmarks/merging.py [--alone] [SMALL LARGE]. The database's times include its own.
"""

import gc
import hashlib
import random
import sys
import time
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial

import psutil

from protestwire.events.merging import merge
from protestwire.schema.dates import EventDate, When
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.schema.places import Place
from protestwire.settings import Settings
from protestwire.stages.extract import replace_reports
from protestwire.stages.merge import merge_reports
from protestwire.store.database import Database, one_row, scratch_database
from protestwire.store.events import event_backlog

DAY = EventDate(When(date(2024, 3, 13), "day"))
# For a number of reports, the numbers of stories and of towns.
CASES: dict[str, Callable[[int], tuple[int, int]]] = {
    "one story": lambda size: (1, 1),
    "two stories": lambda size: (2, 1),
    "stories of ten": lambda size: (size // 10, 1),
    "all distinct": lambda size: (size, 1),
    "40 towns": lambda size: (40, 40),
    "towns of ten": lambda size: (size // 10, size // 10),
}


def generated(size: int, stories: int, towns: int) -> list[Report]:
    """Each has five words of its story and fourteen of its own."""
    chance, reports = random.Random(1), []
    for number in range(size):
        story, town = number % stories, number % towns
        north, east = 8 + town % 45 * 0.6, 70 + town // 45 * 0.5
        place = Place("IN", f"Region {town % 30}", f"Town {town}", town, north, east, "city")
        words = {f"{story}-{n}" for n in range(5)} | {chance.randbytes(4).hex() for _ in range(14)}
        facts = Facts(kind="demonstration", date=DAY, place=place, confidence=0.9)
        name = hashlib.sha256(str(number).encode()).hexdigest()[:24]
        reports.append(Report(name, (0,), frozenset(words), facts))
    return reports


def alone(reports: Sequence[Report]) -> tuple[int, float]:
    gc.collect()
    started = time.process_time()
    return len(merge(reports)), time.process_time() - started


def stored(database: Database, reports: Sequence[Report]) -> float:
    """From the coder's answers to rows of `events`."""
    server = psutil.Process(database.connection.info.backend_pid)
    started = time.process_time() + sum(server.cpu_times()[:2])
    for start in range(0, len(reports), 100):
        some = list(reports[start : start + 100])
        names = [report.article_id for report in some]
        with database.transaction() as cursor:
            replace_reports(cursor, names, some, None)
            event_backlog.pass_on(cursor, dict.fromkeys(names, False), {})
    merge_reports(database, lambda done, total: None, with_backfills=True)
    return time.process_time() + sum(server.cpu_times()[:2]) - started


def through(database: Database, reports: Sequence[Report]) -> tuple[int, float, float]:
    """The events, the seconds for all reports but one, and then those for that one."""
    with database.transaction() as cursor:
        cursor.execute(
            """TRUNCATE articles, all_events, event_reports, issued_event_ids CASCADE;
               TRUNCATE event_backlog;
               INSERT INTO articles (article_id, text, file, record, text_hash, version_rank)
               SELECT id, '', '', 0, id, '' FROM unnest(%s::text[]) AS id""",
            [[report.article_id for report in reports]],
        )
    seconds = stored(database, reports[:-1]), stored(database, reports[-1:])
    with database.transaction() as cursor:
        cursor.execute("SELECT count(*) FROM events")
        return one_row(cursor)[0], *seconds


def compare(measure: Callable[[list[Report]], tuple[float, ...]], small: int, large: int) -> None:
    measure(generated(200, 2, 1))
    for name, case in CASES.items():
        few, (events, many, *more) = (measure(generated(n, *case(n))) for n in (small, large))
        line = (
            f"  {name}: {few[1]:.2f} s; {many:.2f} s, {many / few[1]:.0f} times; {events:,} events"
        )
        print(line + "".join(f"; one more report {one:.1f} s" for one in more), flush=True)


def main(*arguments: str) -> None:
    small, large = [int(one) for one in arguments if one.isdigit()] or (1_000, 20_000)
    print(f"merge() alone, {small:,} and {large:,} reports")
    compare(alone, small, large)
    if "--alone" not in arguments:
        print("Through the database")
        with scratch_database(Settings.from_environment()) as database:
            compare(partial(through, database), small, large)


if __name__ == "__main__":
    main(*sys.argv[1:])
