"""A folder to publish: events, their articles, former ids, a codebook and a manifest."""

import hashlib
import json
from datetime import UTC, date, datetime
from importlib.metadata import version
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.exports.codebook import codebook
from protestwire.exports.formats import write_table
from protestwire.schema.fields import FILTERS
from protestwire.schema.filters import Filters
from protestwire.store import threshold
from protestwire.store.database import Cursor
from protestwire.store.views import corrections, export_layouts, exports, status

MANIFEST = "manifest.json"
CODEBOOK = "codebook.md"
CREDIT = (
    "Place names and coordinates are from GeoNames (https://www.geonames.org), under CC BY 4.0 "
    "(https://creativecommons.org/licenses/by/4.0/)."
)
# Where a manifest's name for a filter is not the filter's own.
_MANIFEST_NAMES = {
    "from": "first",
    "to": "last",
    "country": "countries",
    "kind": "kinds",
    "checked": "is_checked",
}


def write_release(
    cursor: Cursor, folder: Path, filters: Filters, format_name: str, *, verbatim: bool
) -> int:
    """Returns the number of events."""
    folder.mkdir()
    tables = {}
    for layout in export_layouts.RELEASE:
        table = exports.table(cursor, layout, filters)
        lacks_places = format_name == "geojson" and "latitude" not in table.names
        suffix = "csv" if lacks_places else format_name
        tables[name := f"{table.name}.{suffix}"] = table
        with (folder / name).open("wb") as file:
            write_table(table, file, suffix, verbatim=verbatim)
    (folder / CODEBOOK).write_text(codebook(tables, CREDIT), encoding="utf-8")
    files = {name: {"rows": table.size, **_facts(folder / name)} for name, table in tables.items()}
    manifest = {
        "protestwire_version": version("protestwire"),
        "created_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "models": [{"version": model, "articles": n} for model, n in status.models(cursor)],
        "article_threshold": threshold.current(cursor),
        "filters": _recorded(filters),
        "scope": filters.scope
        and {"name": filters.scope.name, "filters": _recorded(filters.scope.filters)},
        "corrections": corrections.standing_count(cursor),
        "unsettled_articles": exports.unsettled(cursor),
        "credit": CREDIT,
        "files": {**files, CODEBOOK: _facts(folder / CODEBOOK)},
    }
    text = json.dumps(manifest, indent=2, ensure_ascii=False, default=date.isoformat)
    (folder / MANIFEST).write_text(text + "\n", encoding="utf-8")
    return tables[f"events.{format_name}"].size


def check_folder(folder: Path, *, force: bool) -> None:
    """Not even --force removes a file that no release wrote."""
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ProtestwireError(f"{folder} is a file, and a release is a folder.")
    if folder.samefile(Path.cwd()):
        raise ProtestwireError("A release replaces its folder, so it cannot be the current one.")
    found = {path.name for path in folder.iterdir()}
    if others := sorted(found - _released_files(folder)):
        raise ProtestwireError(
            f"{folder} holds {others[0]}, which is no part of a release. Choose another folder."
        )
    if found and not force:
        raise ProtestwireError(f"{folder} holds a release. Add --force to replace it.")


def _recorded(filters: Filters) -> dict[str, object]:
    return {
        _MANIFEST_NAMES.get(name, name): filters.given.get(name, () if one.takes_several else None)
        for name, one in FILTERS.items()
        if name != "scope"
    }


def _released_files(folder: Path) -> set[str]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return {MANIFEST, *manifest["files"]} if manifest["protestwire_version"] else set()
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def _facts(path: Path) -> dict[str, object]:
    with path.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    return {"bytes": path.stat().st_size, "sha256": checksum}
