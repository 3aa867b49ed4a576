"""Writing a release's files."""

import json
from collections.abc import Iterable, Mapping
from datetime import UTC, date, datetime
from importlib.metadata import version
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.exports.codebook import codebook
from protestwire.exports.formats import write_table
from protestwire.exports.release import citation, corrections, manifest
from protestwire.exports.release.citation import Citation
from protestwire.exports.release.manifest import Manifest
from protestwire.exports.release.screening import screened
from protestwire.schema.filters import Filters
from protestwire.schema.tables import Table
from protestwire.store import threshold
from protestwire.store.database import Cursor
from protestwire.store.events import event_reports
from protestwire.store.releases import contents
from protestwire.store.views import exports, status
from protestwire.store.views.corrections import standing_count

CODEBOOK = "codebook.md"
CREDIT = (
    "Place names and coordinates are from GeoNames (https://www.geonames.org), under CC BY 4.0 "
    "(https://creativecommons.org/licenses/by/4.0/)."
)


def write_tables(
    folder: Path, tables: Iterable[Table], format_name: str, *, verbatim: bool
) -> dict[str, Table]:
    """Returns each under the name of its file."""
    written = {}
    for table in tables:
        lacks_places = format_name == "geojson" and "latitude" not in table.names
        # Whoever imports the corrections reads it, and it may outgrow a sheet.
        suffix = "csv" if lacks_places or table.name == "articles" else format_name
        written[name := f"{table.name}.{suffix}"] = table
        with (folder / name).open("wb") as file:
            write_table(screened(table), file, suffix, verbatim=verbatim)
    return written


def write_the_rest(
    cursor: Cursor,
    folder: Path,
    tables: Mapping[str, Table],
    filters: Filters,
    cited: tuple[Citation, str],
    about: Mapping[str, object],
) -> None:
    """`cited` has the name of the final folder too. `about` is more for the manifest."""
    now, scope = datetime.now(UTC), filters.scope
    (folder / CODEBOOK).write_text(codebook(tables, CREDIT), encoding="utf-8")
    (folder / citation.FILE).write_text(cited[0].text(cited[1], now.date()), encoding="utf-8")
    carried = corrections.write(cursor, folder / corrections.FILE)
    files: dict[str, dict[str, object]] = {
        **{name: {"rows": table.size} for name, table in tables.items()},
        corrections.FILE: {"tables": carried},
        CODEBOOK: {},
        citation.FILE: {},
    }
    fields = {
        "release_format": manifest.FORMAT,
        "protestwire_version": version("protestwire"),
        "created_at": now.isoformat(timespec="seconds"),
        "code": manifest.code_versions() | {"postgresql": contents.server_version(cursor)},
        **models_of(cursor),
        "article_threshold": threshold.current(cursor),
        "filters": manifest.recorded(filters),
        "scope": scope and {"name": scope.name, "filters": manifest.recorded(scope.filters)},
        **about,
        "corrections": standing_count(cursor),
        "unsettled_articles": exports.unsettled(cursor),
        "credit": CREDIT,
        "files": {name: facts | manifest.listing(folder / name) for name, facts in files.items()},
    }
    text = json.dumps(fields, indent=2, ensure_ascii=False, default=date.isoformat)
    (folder / manifest.FILE).write_text(text + "\n", encoding="utf-8")


def models_of(cursor: Cursor) -> dict[str, list[dict[str, object]]]:
    """A version is a model's name and the start of its checksum."""
    used = {"models": status.models(cursor), "coders": event_reports.articles_by_coder(cursor)}
    return {key: [{"version": one, "articles": n} for one, n in rows] for key, rows in used.items()}


def check_folder(folder: Path, *, force: bool) -> None:
    """Not even --force removes a file that no release wrote."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ProtestwireError(f"{folder} is a file, and a release is a folder.")
    if folder.samefile(Path.cwd()):
        raise ProtestwireError("A release replaces its folder, so it cannot be the current one.")
    found = sorted(path.name for path in folder.iterdir())
    try:
        others = Manifest.read(folder).strangers()
    except ProtestwireError:
        others = found
    if others:
        raise ProtestwireError(
            f"{folder} holds {others[0]}, which is no part of a release. Choose another folder."
        )
    if found and not force:
        raise ProtestwireError(f"{folder} holds a release. Add --force to replace it.")
