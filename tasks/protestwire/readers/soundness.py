"""A few bad records are a file's own. Mostly bad ones show that it is read in the wrong way."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from protestwire.errors import TransientError, first_line
from protestwire.readers import dates, wires
from protestwire.readers.articles import read_articles
from protestwire.readers.base import (
    Article,
    CutShortError,
    ReadOptions,
    Rejected,
    UnreadableFileError,
)
from protestwire.readers.columns import NO_COLUMN, Columns
from protestwire.readers.files.blocks import Converter, in_turn
from protestwire.readers.files.opening import InputFile
from protestwire.readers.web import walls, warc

MOST_REASONS = 100


@dataclass
class Reading:
    """One pass over a file. With a `fault` its articles are sound, but the file fails."""

    path: Path
    options: ReadOptions
    warnings: list[str] = field(default_factory=list)
    fault: str | None = None
    articles: int = 0
    dated: int = 0
    rejected: int = 0
    walls: int = 0
    reasons: Counter[str] = field(default_factory=Counter)
    unread_dates: int = 0
    unread_date: str = ""

    def records(self, convert: Converter = in_turn) -> Iterator[Article | Rejected]:
        """May raise UnreadableFileError, even after the last record."""
        try:
            for record in read_articles(self.path, self.options, self.warnings.append, convert):
                self._count(record)
                yield record
        except CutShortError as error:
            read = self.articles + self.rejected
            self.fault = str(error) + (f" (its first {read:,} records were read)" if read else "")
        except (UnreadableFileError, TransientError):
            raise
        except Exception as error:
            # Whatever one file does to a parser, the other files must load.
            reason = f"reading it failed with {type(error).__name__}: {first_line(error)}"
            raise UnreadableFileError(reason) from error
        self._require_dates()
        self.fault = self.fault or self._why_mostly_rejected()

    def _count(self, record: Article | Rejected) -> None:
        if isinstance(record, Rejected):
            self.rejected += 1
            # However many walls a scraper met, its file is read rightly.
            if record.reason.endswith(walls.NO_ARTICLE):
                self.walls += 1
                return
            if record.reason in self.reasons or len(self.reasons) < MOST_REASONS:
                self.reasons[record.reason] += 1
            return
        self.articles += 1
        written = record.published_as_written
        if record.published_on:
            self.dated += 1
        # A month, a year or a program's empty date is read rightly as no day.
        elif written and not dates.parse_period(written, "dmy"):
            self.unread_dates += 1
            self.unread_date = self.unread_date or f"{written[:40]} in record {record.record}"

    def _require_dates(self) -> None:
        if self.options.date_column != NO_COLUMN and _are_most(self.unread_dates, self.articles):
            raise UnreadableFileError(
                f"{self.unread_dates:,} of its {self.articles:,} dates cannot be read, such as "
                f"{self.unread_date}: write them as 2021-04-25, or name another column with "
                f"--date-column ({NO_COLUMN} loads the articles without)"
            )

    def _why_mostly_rejected(self) -> str | None:
        records = self.articles + self.rejected
        if not _are_most(self.rejected - self.walls, records) or self._holds_other_things():
            return None
        ((reason, _),) = self.reasons.most_common(1)
        advice = "" if "--" in reason else ": mend or remove them"
        if reason.endswith("record has no text"):
            advice = ": name the right column with --text-column, or remove them"
        return (
            f"{self.rejected:,} of its {records:,} records are rejected, "
            f"most often because {reason}{advice}"
        )

    def _holds_other_things(self) -> bool:
        """A crawl has its images and redirects, and a wire its pictures."""
        file = InputFile(self.path, Columns(), self.options.encoding)
        return any(mixed.recognises(file) for mixed in (warc, *wires.FORMATS))


def _are_most(bad: int, of: int) -> bool:
    """One or two may be chance."""
    return bad > of / 2 and (bad > 2 or bad == of == 2)
