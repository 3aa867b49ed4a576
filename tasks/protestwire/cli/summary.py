"""What a run did, and what the database holds."""

from protestwire.cli.output import count, print_table, program, say
from protestwire.errors import ProtestwireError
from protestwire.store import reports
from protestwire.store.database import Cursor
from protestwire.store.runs import Run, Summary

FILES_LISTED = 10
EVENTS_SHOWN = 8
WIDTH = 110


def print_run(cursor: Cursor, run: Run, summary: Summary) -> None:
    counts = summary.counts
    say(
        f"Files:    {summary.files_read:,} read, {summary.files_unchanged:,} unchanged, "
        f"{len(summary.unreadable):,} unreadable"
    )
    say(
        f"Records:  {counts.records:,} = {counts.added:,} new + {counts.updated:,} updated + "
        f"{counts.repeated:,} already stored + {counts.rejected:,} rejected"
    )
    if counts.rejected:
        print_rejects(cursor, run)
    if counts.undated:
        say(f"Undated:  {counts.undated:,} of the new and updated articles")
    print_totals(cursor)


def fail_if_unfinished(summary: Summary) -> None:
    if summary.error:
        raise ProtestwireError(summary.explanation)


def print_totals(cursor: Cursor) -> reports.Totals:
    totals = reports.totals(cursor)
    say(f"Stored:   {count(totals.articles, 'article')}, {count(totals.sentences, 'sentence')}")
    say(
        f"Found:    {count(totals.event_sentences, 'event sentence')} "
        f"in {count(totals.event_articles, 'article')}"
    )
    if kinds := reports.kinds(cursor):
        say("          " + ", ".join(f"{number:,} {kind}" for kind, number in kinds))
    if totals.unread_dates:
        say(
            f"Warning:  the date of {count(totals.unread_dates, 'article')} is not a whole, "
            "valid day; see articles.published_as_written"
        )
    return totals


def print_rejects(cursor: Cursor, run: Run | None = None) -> None:
    for file, number, record, reason in reports.rejects_by_file(cursor, FILES_LISTED, run):
        others = f" (and {number - 1:,} more in rejected_records)" if number > 1 else ""
        say(f"          {file}{f', record {record}' if record else ''}: {reason}{others}")


def print_findings(cursor: Cursor) -> None:
    if events := reports.surest_events(cursor, EVENTS_SHOWN):
        say()
        rows = ((day, kind, f"{chance:.2f}", text) for day, kind, chance, text in events)
        print_table(["published", "kind", "prob.", "surest event sentences"], rows, WIDTH)
    say("\nQuery them:")
    say(f'  {program()} sql "SELECT kind, count(*) FROM event_sentences GROUP BY kind"')
    say(f'  {program()} sql --csv "SELECT * FROM event_sentences" > event_sentences.csv')
