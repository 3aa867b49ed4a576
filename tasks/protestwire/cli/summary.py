"""What a run did, and what the database holds."""

from protestwire.cli.output import print_table, program, say
from protestwire.schema.filters import Filters
from protestwire.store import threshold
from protestwire.store.database import Cursor
from protestwire.store.events import event_backlog, event_reports
from protestwire.store.forgetting import barring
from protestwire.store.runs import progress
from protestwire.store.runs.runs import Run, Summary
from protestwire.store.views import event_views, overview, status
from protestwire.text.display import count
from protestwire.workflows.models import following

FILES_LISTED = 10
LANGUAGES_LISTED = 8
SOURCES_LISTED = 5
NO_SOURCE = "no source"
EVENTS_SHOWN = 8
WIDTH = 110
AWAITED = {"extract": "to be coded", "merge": "to be merged into events"}
FORMER_RULES = "the rules of an earlier version"


def print_run(cursor: Cursor, run: Run, summary: Summary) -> None:
    counts = summary.counts
    say(
        f"Files:    {summary.files_read:,} read, {summary.files_unchanged:,} unchanged, "
        f"{len(summary.unreadable):,} unreadable"
        + (f", {len(summary.growing):,} still growing" if summary.growing else "")
    )
    say(
        f"Records:  {counts.records:,} = {counts.added:,} new + {counts.updated:,} updated + "
        f"{counts.repeated:,} already stored + {counts.rejected:,} rejected"
        + (f" + {counts.outside:,} outside the days" if counts.outside else "")
        + (f" + {counts.forgotten:,} forgotten" if counts.forgotten else "")
    )
    if counts.rejected:
        print_rejects(cursor, run)
    for file in list(summary.growing)[:FILES_LISTED]:
        say(f"Waiting:  {file} is still being written, and is left for a later run")
    print_warnings(cursor, run)
    if counts.undated:
        say(f"Undated:  {counts.undated:,} of the new and updated articles")
    if run.job.reclassifies:
        say(f"Switched: {count(progress.of_run(cursor, run).done, 'article')} to {run.model}")
    print_totals(cursor)
    print_unfinished(cursor)


def print_totals(cursor: Cursor) -> status.Totals:
    totals = status.totals(cursor)
    say(f"Stored:   {count(totals.articles, 'article')}, {count(totals.sentences, 'sentence')}")
    if totals.reprints:
        say(f"Reprints: {totals.reprints:,} of them, marked in articles.duplicate_of")
    if totals.partial:
        say(f"Partial:  {totals.partial:,} of them, marked in articles.is_partial")
    if languages := status.unclassified_languages(cursor):
        listed = ", ".join(f"{number:,} {code}" for code, number in languages[:LANGUAGES_LISTED])
        total = count(sum(number for _, number in languages), "article")
        say(f"Language: {total} not classified, as the model does not know theirs ({listed})")
    say(
        f"Found:    {count(totals.event_sentences, 'event sentence')} "
        f"in {count(totals.event_articles, 'article')}"
    )
    if kinds := status.kinds(cursor):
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
    for file, number, record, reason in status.rejects_by_file(cursor, FILES_LISTED, run):
        others = f" (and {number - 1:,} more in rejected_records)" if number > 1 else ""
        say(f"          {file}{f', record {record}' if record else ''}: {reason}{others}")


def print_warnings(cursor: Cursor, run: Run | None = None) -> None:
    warnings = status.warnings(cursor, FILES_LISTED, run)
    for file, warning, _ in warnings:
        say(f"Warning:  {file}: {warning}")
    if warnings and (more := warnings[0][-1] - len(warnings)):
        say(f"          and {more:,} more in files.warning")


def print_unfinished(cursor: Cursor) -> None:
    """What keeps the counts from being complete, or comparable."""
    if failed := status.set_aside(cursor):
        say(f"Warning:  a stage fails on {count(failed, 'article')}; see rejected_records")
    records, files = status.left_out(cursor)
    if records:
        say(f"Left out: {count(records, 'record')} of {count(files, 'file')}, by --from and --to")
    if forgotten := barring.article_count(cursor):
        say(f"Kept out: {count(forgotten, 'forgotten article')}; see `forget --list`")
    for model, waiting in status.backfill_backlog(cursor):
        if model == following.awaited_version(cursor):
            by = f"to be read again with the current model, {model}, by a run or `reclassify`"
        else:
            by = f"for `backfill` or `reclassify` with {model}"
        say(f"Waiting:  {count(waiting, 'article')} {by}")
    for stage, waiting in event_backlog.waiting(cursor).items():
        say(f"Waiting:  {count(waiting, 'article')} {AWAITED[stage]}, by a run or `events rebuild`")
    coders = event_reports.articles_by_coder(cursor)
    if len(coders) > 1 or (coders and coders[0][0] is None):
        listed = ", ".join(f"{number:,} by {coder or FORMER_RULES}" for coder, number in coders)
        say(f"Coders:   articles with events: {listed}; `events rebuild` codes all with one")
    if len(models := status.models(cursor)) > 1:
        listed = ", ".join(f"{number:,} by {model}" for model, number in models)
        say(f"Models:   {listed}; `reclassify` switches all articles to one")
    print_unscored(cursor)


def print_unscored(cursor: Cursor) -> None:
    if older := threshold.unscored(cursor):
        say(
            f"Unscored: {count(older, 'article')}, in which any event sentence counts, whatever "
            "the threshold; `reclassify` scores them"
        )


def print_coverage(cursor: Cursor, totals: status.Totals) -> None:
    sources = status.undated_by_source(cursor, SOURCES_LISTED)
    listed = ", ".join(f"{number:,} of {source or NO_SOURCE}" for source, number in sources)
    say(f"Undated:  {count(totals.undated, 'article')}" + (f" ({listed})" if listed else ""))
    gaps = overview.gaps(cursor, Filters(), SOURCES_LISTED)
    say(f"Gaps:     {gaps[0]['total']:,}, listed in coverage_gaps" if gaps else "Gaps:     none")
    for gap in gaps:
        say(
            f"          {gap['source'] or NO_SOURCE}: {gap['reason']} from {gap['first_day']} "
            f"to {gap['last_day']} ({count(gap['days'], 'day')})"
        )


def print_findings(cursor: Cursor) -> None:
    if events := status.surest_events(cursor, EVENTS_SHOWN):
        say()
        rows = ((day, kind, f"{chance:.2f}", text) for day, kind, chance, text in events)
        print_table(["published", "kind", "prob.", "surest event sentences"], rows, WIDTH)
    say("\nQuery them:")
    say(f'  {program()} sql "SELECT kind, count(*) FROM events GROUP BY kind"')
    say(f"  {program()} panel panel.csv --period month")
    say(f"  {program()} export events.csv")
