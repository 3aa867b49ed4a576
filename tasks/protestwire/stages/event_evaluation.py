"""The whole pipeline on a file of articles, against the events that the file lists."""

from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.events.scoring import Found, score_events
from protestwire.readers.base import ReadOptions
from protestwire.readers.event_lists import read_listed_events
from protestwire.stages.pipeline import run_pipeline
from protestwire.store import event_views, reports
from protestwire.store.database import scratch_database


def evaluate_events(file: Path, model: Path) -> dict[str, tuple[int, int]]:
    listed = read_listed_events(file)
    with scratch_database() as database:
        _, summary = run_pipeline(database, [file], ReadOptions(), str(model))
        if summary.error:
            raise ProtestwireError(summary.explanation)
        with database.transaction() as cursor:
            for _, _, record, reason in reports.rejects_by_file(cursor, 1):
                raise ProtestwireError(f"{file}, record {record}: {reason}.")
            rows = event_views.by_line(cursor)
    found = [Found(list(map(str, lines)), *fields) for lines, *fields in rows]
    return score_events(listed, found)
