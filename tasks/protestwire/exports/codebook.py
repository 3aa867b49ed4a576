"""Codebooks in Markdown: a release's, and the tables of the manual's."""

from collections.abc import Iterable, Mapping

from protestwire.schema.filters import Filters
from protestwire.schema.tables import LIST_SEPARATOR, Column, Table
from protestwire.store.database import Cursor
from protestwire.store.views import exports
from protestwire.store.views.export_layouts import LAYOUTS, RELEASE, STORED_EVENTS

PREFACE = f"""\
# Codebook

A program found these events in news articles. Their kinds, dates, places, sizes and actors are
model-labelled. No sentence or headline of the articles is included. `manifest.json` gives the
versions, filters and checksums, and `notes` on what the counts leave out.

To reproduce the tables, load the articles of `articles.csv` into a new database with the same
version of protestwire, and run `protestwire release import` on this folder. That applies
`corrections.jsonl`, in which words are given by their places in the articles.

Null is an empty cell: not known, rather than zero. In formats that have no lists, the items of a
list are joined by `{LIST_SEPARATOR}`.
"""


def codebook(tables: Mapping[str, Table], credit: str) -> str:
    """`tables` has each under the name of its file."""
    lines = [PREFACE, credit]
    for file, table in tables.items():
        lines += ["", f"## {file}", "", table.meaning, "", *_listed(table.columns)]
    return "\n".join(lines) + "\n"


def manual_tables(cursor: Cursor) -> str:
    """Every column of `events` and of each export. One that recurs is explained only once."""
    layouts = {
        "The table `events`": STORED_EVENTS,
        **{f"The layout `{name}`": layout for name, layout in LAYOUTS.items()},
        **{f"A release's `{layout.name}`": layout for layout in RELEASE},
    }
    explained: set[Column] = set()
    parts = []
    for heading, layout in layouts.items():
        table = exports.table(cursor, layout, Filters())
        parts += [f"### {heading}", table.meaning]
        if known := [f"`{column.name}`" for column in table.columns if column in explained]:
            parts.append(f"As above: {', '.join(known)}.")
        if new := [column for column in table.columns if column not in explained]:
            parts.append("\n".join(_listed(new)))
        explained.update(new)
    return "\n\n".join(parts)


def _listed(columns: Iterable[Column]) -> list[str]:
    lines = ["| Column | Type | Meaning |", "| --- | --- | --- |"]
    for column in columns:
        meaning = " ".join(column.meaning.replace("|", r"\|").split())
        lines.append(f"| `{column.name}` | {column.type} | {meaning} |")
    return lines
