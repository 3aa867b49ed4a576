"""What `run` and `export` return."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from protestwire.api.wording import in_python_terms
from protestwire.store.database import Cursor
from protestwire.store.forgetting import barring
from protestwire.store.runs.runs import Run, Summary
from protestwire.store.views import event_views, status
from protestwire.text.display import count, printable

FILES_LISTED = 10


@dataclass(frozen=True)
class Exported:
    path: Path
    rows: int
    # What the file lacks.
    warnings: tuple[str, ...]


@dataclass(frozen=True, kw_only=True, repr=False)
class RunSummary:
    """Up to `undated`, what this run did. From `articles` on, what the project now holds."""

    model: str | None
    files_read: int
    files_unchanged: int
    records: int
    added: int
    updated: int
    repeated: int
    rejected: int
    forgotten: int
    undated: int
    articles: int
    sentences: int
    event_sentences: int
    events: int
    warnings: tuple[str, ...]

    def __repr__(self) -> str:
        lines = [
            f"Files:    {self.files_read:,} read, {self.files_unchanged:,} unchanged",
            f"Records:  {self.records:,} = {self.added:,} added + {self.updated:,} updated + "
            f"{self.repeated:,} repeated + {self.rejected:,} rejected"
            + (f" + {self.forgotten:,} forgotten" if self.forgotten else ""),
            f"Stored:   {count(self.articles, 'article')}, "
            f"{count(self.event_sentences, 'event sentence')}, {count(self.events, 'event')}",
            *(f"Warning:  {warning}" for warning in self.warnings),
        ]
        return printable("\n".join(lines))


def summarise(cursor: Cursor, run: Run, summary: Summary) -> RunSummary:
    counts, totals = summary.counts, status.totals(cursor)
    return RunSummary(
        model=run.model,
        files_read=summary.files_read,
        files_unchanged=summary.files_unchanged,
        records=counts.records,
        added=counts.added,
        updated=counts.updated,
        repeated=counts.repeated,
        rejected=counts.rejected,
        forgotten=counts.forgotten,
        undated=counts.undated,
        articles=totals.articles,
        sentences=totals.sentences,
        event_sentences=totals.event_sentences,
        events=event_views.totals(cursor)[0],
        warnings=tuple(map(in_python_terms, _warnings(cursor, run, summary))),
    )


def _warnings(cursor: Cursor, run: Run, summary: Summary) -> Iterator[str]:
    for file, number, record, reason in status.rejects_by_file(cursor, FILES_LISTED, run):
        yield f"{file}: {number:,} rejected, first record {record}: {reason}"
    for file, warning, _ in status.warnings(cursor, FILES_LISTED, run):
        yield f"{file}: {warning}"
    for file in list(summary.growing)[:FILES_LISTED]:
        yield f"{file}: it is still being written, and is left for a later run"
    if undated := summary.counts.undated:
        yield f"no day of publication for {count(undated, 'article')}"
    for language, number in status.unclassified_languages(cursor):
        yield f"{count(number, 'article')} not classified, as the model does not know {language}"
    if forgotten := barring.article_count(cursor):
        yield f"{count(forgotten, 'forgotten article')} kept out; see the table forgettings"
    if failed := status.set_aside(cursor):
        yield f"a stage fails on {count(failed, 'article')}; see rejected_records"
