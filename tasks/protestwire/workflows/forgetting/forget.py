"""Showing what would go, removing it, and letting it back in.

The words go in one transaction. Reprints and events are then mended through their backlogs, so any
run finishes what an interrupted `forget` leaves.
"""

from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from protestwire.errors import ProtestwireError
from protestwire.schema.progress import OnProgress
from protestwire.stages.registry import user_name
from protestwire.stages.reprints import mark_reprints
from protestwire.store.counts import tallies
from protestwire.store.database import Cursor, Database
from protestwire.store.events import event_backlog
from protestwire.store.forgetting import barring, choosing, copies, erasing, quotes
from protestwire.text.display import count, printable
from protestwire.workflows.forgetting.collected import forget_links, sources_to_pause
from protestwire.workflows.forgetting.rewording import reword
from protestwire.workflows.forgetting.selection import Selection, choose, require_known
from protestwire.workflows.forgetting.traces import Traces, find_traces

LISTED = 10
_DELETED = ("articles", "rejects", "labels", "sampled_sentences", "coded_texts", "checked_events")


@dataclass(frozen=True, kw_only=True, repr=False)
class Forgotten:
    """What goes, or has gone."""

    # What `readmit` takes. None while nothing has been removed.
    number: int | None = None
    articles: int
    # Each source with its articles, and their first and last day.
    sources: tuple[tuple[str | None, int, date | None, date | None], ...]
    rejects: int
    labels: int
    sampled_sentences: int
    coded_texts: int
    events_withdrawn: int
    events_merged_again: int
    checked_events: int
    # Originals and reprints of the same stories, which stay.
    printings: int
    # Chosen articles that stay, since `other_files` hold them too, and those of them that go back
    # to such a file's text.
    held_elsewhere: int
    other_files: tuple[str, ...]
    reverted: int
    # Sources that are no longer collected.
    paused: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return printable("\n".join(self._lines()))

    def _lines(self) -> list[str]:
        lines = [f"Articles: {self.articles:,}, with their sentences and earlier versions"]
        for source, articles, first, last in self.sources[:LISTED]:
            days = f", {first} to {last}" if first else ""
            lines.append(f"          {articles:,} of {source or 'no source'}{days}")
        if others := len(self.sources[LISTED:]):
            lines.append(f"          and {count(others, 'other source')}")
        lines += [
            f"Also:     {count(self.labels, 'label')}, {count(self.coded_texts, 'coded text')}, "
            f"{count(self.sampled_sentences, 'sampled sentence')}, "
            f"{count(self.rejects, 'rejected record')}",
            f"Events:   {self.events_withdrawn:,} withdrawn, {self.events_merged_again:,} merged "
            f"again from their other articles; {self.checked_events:,} checked by a person",
        ]
        if self.printings:
            lines.append(f"Kept:     {count(self.printings, 'other printing')} of these stories")
        if self.held_elsewhere:
            held = count(self.held_elsewhere, "article")
            lines.append(f"Kept:     {held}, also loaded from:")
            lines += [f"          {file}" for file in self.other_files[:LISTED]]
        if self.reverted:
            reverted = count(self.reverted, "article")
            lines.append(f"Waiting:  {reverted} with an earlier text again, for the next run")
        lines += [f"Paused:   the collecting of {name}" for name in self.paused]
        return lines


def preview(database: Database, selection: Selection) -> Forgotten:
    """It changes nothing, and holds no lock while a person thinks."""
    with database.transaction() as cursor:
        choosing.keep_to_one_snapshot(cursor)
        return _choose(cursor, selection)[0]


def forget(
    database: Database, selection: Selection, report: OnProgress, shown: Forgotten | None = None
) -> Forgotten:
    """`shown` is the preview that a person agreed to."""
    with database.transaction() as cursor:
        choosing.shut_out_writers(cursor)
        forgotten, traces = _choose(cursor, selection)
        if shown and any(getattr(forgotten, name) > getattr(shown, name) for name in _DELETED):
            raise ProtestwireError(
                "More matches now than was shown, so nothing was forgotten. Repeat the command."
            )
        erasing.lock(cursor)
        number = barring.enter(cursor, str(selection), user_name())
        quotes.note_touched(cursor)
        before = quotes.texts_behind_checks(cursor)
        copies.remove_coded(cursor, traces.keys["coded"])
        erasing.erase(cursor, selection.whole_paths)
        forget_links(cursor, selection)
        reword(cursor, before)
        changed = erasing.to_code_again(cursor)
        event_backlog.add_pinned(cursor, changed)
    with database.transaction() as cursor:
        erasing.refresh_statistics(cursor)
    mark_reprints(database, partial(report, "reprints"), with_backfills=False)
    # Imported here: the coder's libraries take time, and a preview needs none.
    from protestwire.stages.merge import settle_articles

    settle_articles(database, changed, report)
    tallies.fold(database)
    return replace(forgotten, number=number)


def readmit(database: Database, number: int) -> list[str]:
    """Returns the files that hold its records, which the next run over them loads."""
    with database.transaction() as cursor:
        files = barring.readmit(cursor, number)
    if files is None:
        raise ProtestwireError(f"There is no forgetting {number}. See the table forgettings.")
    return files


def _choose(cursor: Cursor, selection: Selection) -> tuple[Forgotten, Traces]:
    choose(cursor, selection)
    if not selection.articles and not selection.period:
        choosing.add_rejects_of_emptied_files(cursor)
    traces = find_traces(cursor, selection)
    require_known(cursor, selection, traces.met)
    choosing.add_orphans(cursor, traces.keys["orphan"])
    choosing.add_rejects(cursor, traces.keys["reject"])
    choosing.choose_sentences(cursor, traces.keys["labels"])
    tally = choosing.tally(cursor)
    if not (any(tally.values()) or any(traces.keys.values()) or selection.whole_paths):
        raise ProtestwireError(f"Nothing stored matches: {selection}.")
    return Forgotten(
        **tally,
        sources=tuple(choosing.by_source(cursor)),
        coded_texts=len(traces.keys["coded"]),
        other_files=tuple(choosing.other_holders(cursor)),
        paused=sources_to_pause(cursor, selection),
    ), traces
