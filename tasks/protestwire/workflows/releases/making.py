"""A release, from one snapshot of a database that has settled."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.exports.drafts import check_room, drafted
from protestwire.exports.release.citation import Citation
from protestwire.exports.release.folder import check_folder, write_tables, write_the_rest
from protestwire.schema.filters import Filters
from protestwire.schema.progress import OnNotice
from protestwire.schema.tables import Table
from protestwire.store.counts.panel import Shape
from protestwire.store.database import Cursor, Database
from protestwire.store.events import event_reports
from protestwire.store.releases import contents
from protestwire.store.views import exports, status
from protestwire.store.views.counts import GROUPINGS
from protestwire.store.views.export_layouts import RELEASE
from protestwire.text.display import count
from protestwire.workflows.estimates.estimating import NoEstimate, estimates
from protestwire.workflows.exporting import omissions
from protestwire.workflows.study.panels import panel
from protestwire.workflows.study.scopes import scoped

# Each is a table of estimates: that of all events, and these.
USUAL_GROUPINGS = ("kind", "country")

_MENDS = {
    "run": "in the backlog: run `protestwire retry`",
    "backfill": "in a backfill that has not ended: run `protestwire reclassify`",
    "coder": "whose events are not settled: run `protestwire events rebuild`",
    "failed": "on which a stage fails: run `protestwire retry`, or remove them with "
    "`protestwire forget`",
}


@dataclass(frozen=True)
class Counts:
    """The panel's shape, and each table of estimates' grouping, as in "country,month"."""

    shape: Shape = field(default_factory=Shape)
    estimates: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in (name for by in self.groupings for name in by):
            if name not in GROUPINGS:
                raise ProtestwireError(
                    f"{name!r:.40} is no grouping. Choose from {', '.join(GROUPINGS)}."
                )

    @property
    def groupings(self) -> list[tuple[str, ...]]:
        asked = self.estimates or (*USUAL_GROUPINGS, f"{self.shape.level},{self.shape.period}")
        split = (tuple(name.strip().lower() for name in by.split(",")) for by in asked)
        return list(dict.fromkeys([(), *split]))

    def tables(self, cursor: Cursor, filters: Filters) -> tuple[list[Table], list[str]]:
        """With what they cover and leave out."""
        cells, notes = panel(cursor, filters, self.shape)
        tables = [cells]
        try:
            for by in self.groupings:
                found = estimates(cursor, by, filters)
                name = "_".join(["estimates", *(["by", *by] if by else [])])
                tables.append(replace(found.table, name=name))
                notes += found.notes
        except NoEstimate as error:
            if self.estimates:
                raise
            notes.append(f"The release has no estimates. {error}")
        return tables, notes


@dataclass(frozen=True)
class Release:
    """It is checked when it is made, before a database is needed."""

    folder: Path
    filters: Filters
    format_name: str | None = None
    force: bool = False
    verbatim: bool = False
    counts: Counts = field(default_factory=Counts)
    citation: Citation = field(default_factory=Citation)

    def __post_init__(self) -> None:
        check_folder(self.folder, force=self.force)
        check_room(self.folder)

    def write(self, database: Database, warn: OnNotice) -> int:
        """Returns the number of events."""
        check = partial(check_folder, force=self.force)
        with drafted(self.folder, check) as draft, exports.snapshot(database) as cursor:
            require_settled(cursor, "A release cannot be made yet")
            filters = scoped(cursor, self.filters)
            events, *others = (exports.table(cursor, layout, filters) for layout in RELEASE)
            counted, notes = self.counts.tables(cursor, filters)
            notes = list(dict.fromkeys([*omissions(cursor, "events", filters), *notes]))
            draft.mkdir()
            tables = (events, *counted, *others, contents.articles(cursor))
            written = write_tables(draft, tables, self.format_name or "csv", verbatim=self.verbatim)
            about = {
                "panel": asdict(self.counts.shape),
                "estimates": list(self.counts.estimates),
                "variables": [asdict(one) for one in filters.variables],
                "notes": notes,
            }
            cited = self.citation, self.folder.resolve().name
            write_the_rest(cursor, draft, written, filters, cited, about)
        for note in notes:
            warn(note)
        return events.size


def require_settled(cursor: Cursor, refusal: str) -> None:
    """Otherwise the counts are about to change, or a trend in them may be a change of model."""
    waiting = contents.waiting(cursor)
    if cause := next((cause for cause in _MENDS if cause in waiting), None):
        articles = count(waiting[cause], "article")
        raise ProtestwireError(f"{refusal}. The database has {articles} {_MENDS[cause]}.")
    for used, verb, command in (
        (status.models(cursor), "classified", "reclassify"),
        (event_reports.articles_by_coder(cursor), "coded", "events rebuild"),
    ):
        if len(used) > 1:
            mixed = ", ".join(f"{n:,} by {one or 'an earlier version'}" for one, n in used)
            raise ProtestwireError(
                f"{refusal}. The articles were {verb} by different models ({mixed}): "
                f"run `protestwire {command}`."
            )
