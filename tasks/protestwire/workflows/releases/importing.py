"""A release's corrections, into another database that has the same articles."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from protestwire.errors import ProtestwireError, first_line
from protestwire.exports.release import corrections, manifest
from protestwire.exports.release.differences import table_differences
from protestwire.exports.release.folder import models_of, write_tables
from protestwire.exports.release.manifest import Manifest
from protestwire.exports.release.quoting import Quoter
from protestwire.exports.typed_filters import parse_filters
from protestwire.places.own import OwnPlace
from protestwire.schema.places import Place
from protestwire.schema.progress import OnProgress
from protestwire.stages import extract
from protestwire.stages.merge import settle_now
from protestwire.store import threshold
from protestwire.store.counts.panel import Shape
from protestwire.store.database import Cursor, Database, NamedRow
from protestwire.store.events import event_backlog, events
from protestwire.store.labels import label_set, review_labels
from protestwire.store.labels.label_set import Label
from protestwire.store.releases import carried, contents, groupings
from protestwire.store.views import exports
from protestwire.store.views.corrections import standing_count
from protestwire.store.views.export_layouts import RELEASE
from protestwire.text.display import count, printable
from protestwire.workflows import placing
from protestwire.workflows.labels.writing import write_labels
from protestwire.workflows.releases.making import Counts, require_settled
from protestwire.workflows.releases.verifying import whole
from protestwire.workflows.study.scopes import scoped

ROWS_AT_ONCE = 5_000

Item = TypeVar("Item")


@dataclass(frozen=True, repr=False)
class Imported:
    corrections: int
    # From the release's events, panel and estimates to those of this database.
    differences: tuple[str, ...]
    # How this database's articles and models differ from the release's.
    warnings: tuple[str, ...]

    @property
    def is_reproduced(self) -> bool:
        return not self.differences

    def __repr__(self) -> str:
        outcome = "reproduces" if self.is_reproduced else "does not reproduce"
        lines = [
            f"Imported {count(self.corrections, 'correction')}.",
            *self.warnings,
            f"This database {outcome} the release's events and counts.",
            *(f"  {line}" for line in self.differences),
        ]
        return printable("\n".join(lines))


def import_release(database: Database, folder: Path, report: OnProgress) -> Imported:
    """Outlets and towns go first, and can be given again. All the rest is one transaction."""
    release = whole(folder)
    if (found := release.fields.get("release_format")) != manifest.FORMAT:
        age = "another version of protestwire" if found else "a version that kept no corrections"
        raise ProtestwireError(f"{folder} cannot be imported: it was made by {age}.")
    file = folder / corrections.FILE
    try:
        with exports.snapshot(database) as cursor:
            _require_fit(cursor, file)
        _set_places(database, file, report)
        with database.transaction() as cursor:
            label_set.lock(cursor)
            _require_fit(cursor, file)
            _load(cursor, file, report)
            imported = standing_count(cursor)
        with database.transaction() as cursor:
            threshold.change(cursor, release.fields["article_threshold"])
        with exports.snapshot(database) as cursor:
            warnings = tuple(_unlike(cursor, release))
            return Imported(imported, tuple(_differences(cursor, release)), warnings)
    except (KeyError, TypeError, ValueError) as error:
        raise ProtestwireError(f"{folder} is damaged ({first_line(error)}).") from error


def _require_fit(cursor: Cursor, file: Path) -> None:
    require_settled(cursor, "A release cannot be imported yet")
    if used := carried.in_use(cursor) + ["labels"] * review_labels.exist(cursor):
        raise ProtestwireError(
            f"People have worked in this database ({', '.join(used[:3])}), and a release would mix "
            "with that. Load the articles into a new one, and import it there."
        )
    quoter = Quoter(partial(contents.words_of, cursor))
    needed = corrections.read(file, corrections.ARTICLES)
    lacking = [
        row["article_id"] for row in needed if quoter.checksum(row["article_id"]) != row["sha256"]
    ]
    if lacking:
        raise ProtestwireError(
            f"The corrections rest on {count(len(lacking), 'article')} that this database lacks, "
            f"or has with another text or headline, such as {', '.join(lacking[:3])}. Look them "
            "up in the release's articles.csv, and load them."
        )


def _set_places(database: Database, file: Path, report: OnProgress) -> None:
    for row in corrections.read(file, corrections.OUTLETS):
        country = row.get("country_code", placing.NONE) if row["is_country_set"] else None
        zone = row.get("time_zone", placing.NONE) if row["is_time_zone_set"] else None
        placing.set_outlet(database, row["name"], country, zone, report)
    rows = corrections.read(file, corrections.TOWNS)
    if towns := [OwnPlace(Place(**row["place"]), tuple(row["other_names"])) for row in rows]:
        placing.add_towns(database, towns, report)


def _load(cursor: Cursor, file: Path, report: OnProgress) -> None:
    quoter = Quoter(partial(contents.words_of, cursor))

    def rows(table: str) -> Iterator[NamedRow]:
        read = corrections.read(file, table)
        return (corrections.with_words(cursor, quoter, table, row) for row in read)

    def load(turn: str) -> None:
        for table in (one for one in carried.CARRIED if one.turn == turn):
            for some in _batches(rows(table.name), ROWS_AT_ONCE):
                carried.load(cursor, table, some)

    load("early")
    pinned = {row["article_id"] for row in corrections.read(file, "pinned_reports")}
    labels = [_label(cursor, row) for row in rows(corrections.LABELS)]
    touched = write_labels(cursor, labels, also_publish=pinned)
    for number, some in enumerate(_batches(touched, extract.ARTICLES_AT_ONCE)):
        report("code", number * extract.ARTICLES_AT_ONCE, len(touched))
        for article_id, error in extract.extract_batch(cursor, some).items():
            raise ProtestwireError(f"Finding events fails on the article {article_id}: {error}")
    report("code", len(touched), len(touched))
    regrouped, emptied = groupings.impose(cursor, corrections.read(file, corrections.REPORTS))
    event_backlog.pass_on(cursor, dict.fromkeys(regrouped, False), {})
    settle_now(cursor, sorted({*touched, *regrouped}))
    events.tidy(cursor, [], emptied)
    carried.clear_open_checks(cursor)
    load("late")


def _label(cursor: Cursor, row: NamedRow) -> Label:
    way = row["origin"].removeprefix("review: ")
    number = review_labels.sentence_for(cursor, row["article_id"], row["text"], row["split"], way)
    verdict = row["is_event"], row.get("kind"), row["is_final"]
    at = datetime.fromisoformat(row["labelled_at"])
    return Label(number, row["origin"], row["labeller"], *verdict, at)


def _unlike(cursor: Cursor, release: Manifest) -> Iterator[str]:
    for key, used in models_of(cursor).items():
        ours, theirs = (
            ", ".join(str(one["version"]) for one in side) for side in (used, release.fields[key])
        )
        if ours != theirs:
            yield f"The release's {key}: {theirs or 'none'}. This database's: {ours or 'none'}."
    stored = contents.checksums(cursor)
    missing = edited = 0
    with release.tables["articles"].open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            own = stored.pop(row["article_id"], None)
            missing += own is None
            edited += own not in (None, row["text_sha256"])
    if missing or edited or stored:
        yield (
            f"This database lacks {missing:,} of its articles, has {edited:,} with another text, "
            f"and has {len(stored):,} more."
        )


def _differences(cursor: Cursor, release: Manifest) -> Iterator[str]:
    filters = scoped(cursor, parse_filters(release.typed_filters()))
    counts = Counts(Shape(**release.fields["panel"]), release.fields["estimates"])
    tables = [exports.table(cursor, RELEASE[0], filters), *counts.tables(cursor, filters)[0]]
    with TemporaryDirectory(prefix="protestwire-") as aside:
        format_name = release.tables["events"].suffix.removeprefix(".")
        written = write_tables(Path(aside), tables, format_name, verbatim=False)
        ours = {table.name: Path(aside, name) for name, table in written.items()}
        for name, theirs in release.tables.items():
            if name in ours:
                yield from table_differences(theirs, ours[name])
            elif name.startswith("estimates"):
                yield f"{name}: there are none here"


def _batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch
