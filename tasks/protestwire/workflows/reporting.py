"""The overview as one HTML file."""

from functools import partial
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.exports.drafts import drafted
from protestwire.reports.overview import self_contained
from protestwire.schema.filters import Filters
from protestwire.store.database import Database
from protestwire.store.views.exports import snapshot
from protestwire.workflows.study.scopes import scoped

UNFILTERED = Filters(is_scoped=False)


# In the first bytes of every report.
MARK = b'<meta name="generator" content="protestwire">'


def write_overview(
    database: Database, file: Path, filters: Filters = UNFILTERED, *, force: bool = False
) -> Path:
    with drafted(file, partial(_check, force=force)) as draft, snapshot(database) as cursor:
        draft.write_text(self_contained(cursor, scoped(cursor, filters)), encoding="utf-8")
    return file.resolve()


def _check(file: Path, *, force: bool) -> None:
    if not file.exists():
        return
    if not file.is_file():
        raise ProtestwireError(f"{file} is not an ordinary file. Name one, such as report.html.")
    with file.open("rb") as earlier:
        if not force and MARK not in earlier.read(1000):
            raise ProtestwireError(f"{file} exists, and is no report. Add --force to replace it.")
