"""A release's codebook, in Markdown, from the schema's comments."""

from collections.abc import Mapping

from protestwire.exports.table import LIST_SEPARATOR, Table

PREFACE = f"""\
# Codebook

A program found these events in news articles. Their kinds, dates, places, sizes and actors are
model-labelled. No sentence or headline of the articles is included. `manifest.json` gives the
versions, filters and checksums.

Null is an empty cell: not known, rather than zero. In formats that have no lists, the items of a
list are joined by `{LIST_SEPARATOR}`.
"""


def codebook(tables: Mapping[str, Table], credit: str) -> str:
    """`tables` has each under the name of its file."""
    lines = [PREFACE, credit]
    for file, table in tables.items():
        lines += ["", f"## {file}", "", table.meaning, ""]
        lines += ["| Column | Type | Meaning |", "| --- | --- | --- |"]
        for column in table.columns:
            meaning = " ".join(column.meaning.replace("|", r"\|").split())
            lines.append(f"| `{column.name}` | {column.type} | {meaning} |")
    return "\n".join(lines) + "\n"
