"""Articles with the events that each mentions, to score the pipeline by."""

import re
from datetime import date
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.events.places import country_code_of
from protestwire.events.scoring import Listed
from protestwire.models.labels import KINDS
from protestwire.readers.base import Rejected, UnreadableFileError
from protestwire.readers.columns import Columns, Fields, normalise
from protestwire.readers.formats import read_rows
from protestwire.readers.label_rows import YES_OR_NO

_KINDS = {normalise(kind): kind for kind in KINDS}


def read_listed_events(path: Path) -> list[Listed]:
    """Each event's `article_id` is the number of its record."""
    listed = []
    try:
        for row in read_rows(path, Columns(), None):
            where = f"{path}, record {row.record}"
            if isinstance(row, Rejected):
                raise ProtestwireError(f"{where}: {row.reason}.")
            events = next((v for k, v in row.fields.items() if normalise(k) == "events"), None)
            if not isinstance(events, list) or not all(isinstance(one, dict) for one in events):
                raise ProtestwireError(f"{where}: `events` must be a list of objects, or [].")
            listed += [_listed(str(row.record), Fields(one), where) for one in events]
    except UnreadableFileError as error:
        raise ProtestwireError(f"Cannot read {path}: {error}.") from error
    if not listed:
        raise ProtestwireError(f"{path} lists no events.")
    return listed


def _listed(record: str, event: Fields, where: str) -> Listed:
    kind = _KINDS.get(normalise(event.line(("kind",)) or ""))
    if not kind:
        raise ProtestwireError(f"{where}: an event's `kind` is one of {', '.join(KINDS)}.")
    is_main = YES_OR_NO.get(str(event.values.get("main", False)).strip().lower())
    if is_main is None:
        raise ProtestwireError(f"{where}: an event's `main` is true or false.")
    # Not `line`, to which Namibia's NA means that nothing is given.
    country = str(event.values.get("country") or "").strip()
    code = country_code_of(country) if country else None
    if country and not code:
        raise ProtestwireError(f"{where}: {country[:40]!r} is not a country's code or name.")
    day = _day(event.line(("date",)), where)
    return Listed(record, kind, is_main, day, code, event.line(("place",)))


def _day(written: str | None, where: str) -> date | None:
    if not written or re.fullmatch(r"\d{4}(-\d\d)?", written):
        return None
    try:
        return date.fromisoformat(written)
    except ValueError:
        raise ProtestwireError(
            f"{where}: an event's `date` is like 2021-04-25, 2021-04 or 2021, not {written[:40]!r}."
        ) from None
