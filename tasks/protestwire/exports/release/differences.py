"""What differs between two releases, whatever the formats of their tables."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from protestwire.errors import ProtestwireError, first_line
from protestwire.exports.release import corrections
from protestwire.exports.release.manifest import Manifest
from protestwire.schema.tables import LIST_SEPARATOR
from protestwire.text.display import count

EXAMPLES = 3
LONGEST_VALUE = 70

# Those of them that a table has tell its rows apart.
_KEYS = {
    "events": ("event_id",),
    "crosswalk": ("event_id", "article_id", "position"),
    "former_ids": ("cited_id",),
    "articles": ("article_id",),
    "panel": ("country_code", "region", "period_start"),
}
# In the estimates, all the columns before this one do.
_FIRST_FIGURE = "raw"
_NUMBERED_IN_EACH = {"place_id"}
_UNTOLD = {"created_at", "files", "notes"}


def differences(old: Manifest, new: Manifest) -> list[str]:
    lines = list(_of_fields(old.fields, new.fields))
    for name in dict.fromkeys([*old.tables, *new.tables]):
        if name in old.tables and name in new.tables:
            lines += table_differences(old.tables[name], new.tables[name], new.tables)
        else:
            lines.append(f"{name}: only in {(old if name in old.tables else new).folder}")
    listed = {path.name for one in (old, new) for path in one.tables.values()}
    for name in sorted({*old.files, *new.files} - listed):
        before, after = (one.files.get(name) for one in (old, new))
        if not (before and after):
            lines.append(f"{name}: only in {(old if before else new).folder}")
        elif before["sha256"] != after["sha256"]:
            lines.append(f"{name}: differs")
            if name == corrections.FILE:
                rows = _of_fields(before.get("tables", {}), after.get("tables", {}))
                lines += [f"  rows of {line}" for line in rows]
    return lines


def table_differences(old: Path, new: Path, beside: Mapping[str, Path] = {}) -> list[str]:
    """`beside` are the new release's tables, of which one says what became of events."""
    before, after = _read(old), _read(new)
    common = [name for name in before if name in after and name not in _NUMBERED_IN_EACH]
    lines = [
        f"columns {word}: {', '.join(names)}"
        for word, one, other in (("added", after, before), ("removed", before, after))
        if (names := [name for name in one if name not in other])
    ]
    figures = common.index(_FIRST_FIGURE) if _FIRST_FIGURE in common else 0
    keys = [name for name in _KEYS.get(old.stem, common[:figures]) if name in common]
    before, after = _keyed(before, keys), _keyed(after, keys)
    if added := list(after.index.difference(before.index)):
        lines.append(f"{count(len(added), 'row')} added: {_some(added)}")
    if removed := list(before.index.difference(after.index)):
        if old.stem == "events" and "former_ids" in beside:
            fates = _fates(_read(beside["former_ids"]))
            removed = [f"{key} ({fates[key]})" if key in fates else key for key in removed]
        lines.append(f"{count(len(removed), 'row')} removed: {_some(removed)}")
    both = before.index.intersection(after.index)
    for name in common:
        was, now = before.loc[both, name], after.loc[both, name]
        if len(changed := both[(was != now).to_numpy()]):
            cells = [
                f"{key} from {_shown(was[key])} to {_shown(now[key])}" for key in changed[:EXAMPLES]
            ]
            more = ", ..." if len(changed) > EXAMPLES else ""
            lines.append(
                f"{name} changed in {count(len(changed), 'row')}: {', '.join(cells)}{more}"
            )
    return [f"{old.stem}: {line}" for line in lines]


def _of_fields(old: Mapping[str, Any], new: Mapping[str, Any], within: str = "") -> Iterator[str]:
    for name in dict.fromkeys([*old, *new]):
        before, after = old.get(name), new.get(name)
        if isinstance(before, dict) and isinstance(after, dict) and name not in _UNTOLD:
            yield from _of_fields(before, after, f"{within}{name}.")
        elif (
            before != after and name not in _UNTOLD and {str(before), str(after)} != {"None", "[]"}
        ):
            values = (_shown(json.dumps(one, ensure_ascii=False)) for one in (before, after))
            yield f"{within}{name}: from {' to '.join(values)}"


def _fates(former: pd.DataFrame) -> dict[str, str]:
    return {
        row["cited_id"]: f"merged into {row['event_id']}"
        if row["state"] == "merged"
        else row.get("status") or row["state"]
        for row in former.to_dict("records")
    }


def _keyed(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    names = pd.Series("", index=table.index, dtype=str)
    for key in keys:
        names = (names + " " + table[key]).str.strip()
    repeats = names.groupby(names).cumcount()
    names = names.replace("", "all").where(repeats == 0, names + " #" + (repeats + 1).astype(str))
    return table.set_axis(pd.Index(names))


def _read(path: Path) -> pd.DataFrame:
    """Every cell as text, spelt the same for every format."""
    try:
        match path.suffix:
            case ".parquet":
                table = pd.read_parquet(path)
            case ".xlsx":
                table = pd.read_excel(path, dtype=object, keep_default_na=False)
            case ".dta":
                table = pd.read_stata(path, convert_categoricals=False)
            case ".geojson":
                features = json.loads(path.read_bytes())["features"]
                table = pd.DataFrame([one["properties"] for one in features], dtype=object)
            case _:
                table = pd.read_csv(path, dtype=str, keep_default_na=False)
    except Exception as error:
        # No two of these readers have one error for a bad file.
        raise ProtestwireError(f"Cannot read {path}: {first_line(error)}.") from error
    return pd.DataFrame({name: _as_text(table[name]) for name in table})


def _as_text(column: pd.Series) -> pd.Series:
    if not isinstance(column.dtype, pd.StringDtype):
        column = column.astype(object).map(_cell).astype(str)
    text = column.fillna("").replace({"true": "1", "false": "0", "True": "1", "False": "0"})
    # A leading ' keeps a spreadsheet from taking a cell of CSV for a formula.
    return text.str.replace(r"^'|^(-?\d+)\.0$|^([\d-]{10}) 00:00:00$", r"\1\2", regex=True)


def _cell(cell: object) -> str:
    if pd.api.types.is_list_like(cell):
        return LIST_SEPARATOR.join(cell)  # type: ignore[arg-type]
    return "" if pd.isna(cell) else str(cell)


def _some(names: list[str]) -> str:
    return ", ".join(names[:EXAMPLES]) + (", ..." if len(names) > EXAMPLES else "")


def _shown(value: str) -> str:
    return value[:LONGEST_VALUE] + "..." * (len(value) > LONGEST_VALUE) or "null"
