"""What a run did, and what the database holds."""

from protestwire.cli.output import count, print_table, program, say
from protestwire.errors import ProtestwireError
from protestwire.exports.table import Filters
from protestwire.store import event_backlog, event_views, overview, progress, reports, threshold
from protestwire.store.database import Cursor
from protestwire.store.runs import Run, Summary

FILES_LISTED = 10
LANGUAGES_LISTED = 8
SOURCES_LISTED = 5
NO_SOURCE = "no source"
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
        + (f" + {counts.outside:,} undated or outside the days" if counts.outside else "")
    )
    if counts.rejected:
        print_rejects(cursor, run)
    print_warnings(cursor, run)
    if counts.undated:
        say(f"Undated:  {counts.undated:,} of the new and updated articles")
    if run.job.reclassifies:
        say(f"Switched: {count(progress.of_run(cursor, run).done, 'article')} to {run.model}")
    print_totals(cursor)
    print_unfinished(cursor)


def fail_if_unfinished(summary: Summary) -> None:
    if summary.error:
        raise ProtestwireError(summary.explanation)


def print_totals(cursor: Cursor) -> reports.Totals:
    totals = reports.totals(cursor)
    say(f"Stored:   {count(totals.articles, 'article')}, {count(totals.sentences, 'sentence')}")
    if totals.reprints:
        say(f"Reprints: {totals.reprints:,} of them, marked in articles.duplicate_of")
    if languages := reports.unclassified_languages(cursor):
        listed = ", ".join(f"{number:,} {code}" for code, number in languages[:LANGUAGES_LISTED])
        total = count(sum(number for _, number in languages), "article")
        say(f"Language: {total} not classified, as the model does not know theirs ({listed})")
    say(
        f"Found:    {count(totals.event_sentences, 'event sentence')} "
        f"in {count(totals.event_articles, 'article')}"
    )
    if kinds := reports.kinds(cursor):
        say("          " + ", ".join(f"{number:,} {kind}" for kind, number in kinds))
    if others := totals.passing_mentions:
        say(f"          and {others:,} more in other articles; see all_event_sentences")
    events, dated, placed = event_views.totals(cursor)
    say(f"Events:   {events:,}, of which {dated:,} dated by the text and {placed:,} placed")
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


def print_warnings(cursor: Cursor, run: Run | None = None) -> None:
    warnings = reports.warnings(cursor, FILES_LISTED, run)
    for file, warning, _ in warnings:
        say(f"Warning:  {file}: {warning}")
    if warnings and (more := warnings[0][-1] - len(warnings)):
        say(f"          and {more:,} more in files.warning")


def print_unfinished(cursor: Cursor) -> None:
    """What keeps the counts from being complete, or comparable."""
    if failed := reports.set_aside(cursor):
        say(f"Warning:  a stage fails on {count(failed, 'article')}; see rejected_records")
    records, files = reports.left_out(cursor)
    if records:
        say(f"Left out: {count(records, 'record')} of {count(files, 'file')}, by --from and --to")
    for model, waiting in reports.backfill_backlog(cursor):
        say(f"Waiting:  {count(waiting, 'article')} for `backfill` or `reclassify` with {model}")
    if unsettled := event_backlog.waiting(cursor):
        say(f"Waiting:  the events of {count(unsettled, 'article')}, for a `run` or `backfill`")
    if len(models := reports.models(cursor)) > 1:
        listed = ", ".join(f"{number:,} by {model}" for model, number in models)
        say(f"Models:   {listed}; `reclassify` switches all articles to one")
    print_unscored(cursor)


def print_unscored(cursor: Cursor) -> None:
    if older := threshold.unscored(cursor):
        say(
            f"Unscored: {count(older, 'article')}, in which any event sentence counts, whatever "
            "the threshold; `reclassify` scores them"
        )


def print_coverage(cursor: Cursor, totals: reports.Totals) -> None:
    sources = reports.undated_by_source(cursor, SOURCES_LISTED)
    listed = ", ".join(f"{number:,} of {source or NO_SOURCE}" for source, number in sources)
    say(f"Undated:  {count(totals.undated, 'article')}" + (f" ({listed})" if listed else ""))
    gaps = overview.gaps(cursor, Filters(), SOURCES_LISTED)
    say(f"Gaps:     {gaps[0]['total']:,}, listed in coverage_gaps" if gaps else "Gaps:     none")
    for gap in gaps:
        say(
            f"          {gap['source'] or NO_SOURCE}: no articles from {gap['first_day']} "
            f"to {gap['last_day']} ({gap['days']:,} days)"
        )


def print_findings(cursor: Cursor) -> None:
    if events := reports.surest_events(cursor, EVENTS_SHOWN):
        say()
        rows = ((day, kind, f"{chance:.2f}", text) for day, kind, chance, text in events)
        print_table(["published", "kind", "prob.", "surest event sentences"], rows, WIDTH)
    say("\nQuery them:")
    say(f'  {program()} sql "SELECT kind, count(*) FROM event_sentences GROUP BY kind"')
    say(f'  {program()} sql --csv "SELECT * FROM event_sentences" > event_sentences.csv')
    say(f"  {program()} export events.csv")
