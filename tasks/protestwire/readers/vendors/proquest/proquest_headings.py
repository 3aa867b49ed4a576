"""ProQuest's newer layout, with the headings FULL TEXT and DETAILS, rewritten as labelled lines."""

import re
from collections.abc import Iterable
from itertools import pairwise

from protestwire.readers.vendors.paragraphs import one_line
from protestwire.readers.vendors.proquest.proquest_sections import (
    CITED_DAY,
    LINK,
    NAMES,
    OPENER,
    RULE,
    field,
)

_OTHER_DETAILS = (
    "subject|business indexing term|location|people|company / organization|identifier / keyword"
    "|author|volume|issue|pages|first page|number of pages|section|column|edition|publisher|issn"
    "|place of publication|country of publication|publication subject|source type|document type"
    "|accession number|document url|copyright|last updated|database|full text availability"
)
_LABELS = "|".join([_OTHER_DETAILS, *(labels for key, labels in NAMES.items() if key != "text")])
# A label may be wrapped in its cell, and may lack its colon.
_LABEL = re.compile(
    r"^[ \t]*(?=[A-Z])((?i:{}))(?: ?:|(?=\s))".format(
        "|".join(sorted(_LABELS.split("|"), key=len, reverse=True)).replace(" ", r"\s{1,4}")
    ),
    re.MULTILINE,
)
_DETAILS = re.compile(r"^[ \t]*(?:DETAILS|Details|DÉTAILS|DETALLES)[ \t]*\n", re.MULTILINE)
_ABSTRACT = re.compile(r"abstract(?: \(\w+\))?", re.IGNORECASE)


def is_text_heading(line: str) -> bool:
    return line[:1].isupper() and field(f"{line}:") == ("text", "")


def starts_field(line: str) -> bool:
    return bool(_LABEL.match(line) and (field(line)[0] or "\t" in line))


def labelled(lines: Iterable[str]) -> list[str]:
    """Lines that have their labels already stay as they are."""
    text = "\n".join(lines)
    places = [heading.start() for heading in _DETAILS.finditer(text)]
    pieces = (text[start:end] for start, end in pairwise([0, *places, len(text)]))
    return _with_headings_as_labels("".join(map(_with_details_as_fields, pieces)).split("\n"))


def _with_details_as_fields(piece: str) -> str:
    heading = _DETAILS.match(piece)
    table = piece[heading.end() :].lstrip() if heading else ""
    if not _LABEL.match(table):
        return piece
    fields: list[str] = []
    for label, following in pairwise([*_LABEL.finditer(table), None]):
        assert label is not None
        name = one_line(label[1])
        value = table[label.end() : following and following.start()].strip()
        key = field(f"{name}:")[0]
        if key == "id":
            own_id, _, rest = table[label.end() :].lstrip().partition("\n")
            return "\n\n".join(["", *fields, f"{name}: {one_line(own_id)}", rest])
        if any(map(_is_outside_details, value.split("\n"))):
            break
        if key in NAMES:
            fields.append(f"{name}: {one_line(value)}")
    # Without an ID, it was a subheading of the article.
    return piece


def _is_outside_details(line: str) -> bool:
    line = line.strip()
    is_mark = any(mark.fullmatch(line) for mark in (RULE, OPENER, LINK))
    return is_mark or is_text_heading(line) or field(line)[0] == "text"


def _with_headings_as_labels(lines: list[str]) -> list[str]:
    is_in_text, above = False, 0
    for place, written in enumerate(lines):
        if not (line := one_line(written)):
            continue
        if "\t" in written.strip() and starts_field(written):
            label, _, value = written.strip().partition("\t")
            lines[place] = line = one_line(f"{label.rstrip(': ')}: {value}")
        key = field(line)[0]
        # In a table, a label and its value are cells of their own.
        if not key and (label := lines[above].strip()).endswith(":") and _LABEL.fullmatch(label):
            lines[above], lines[place] = f"{label} {line}", ""
            continue
        if LINK.fullmatch(line):
            lines[above] = _as_citation(lines[above])
        elif not is_in_text and is_text_heading(line):
            lines[place], key = "Full text:", "text"
        elif not is_in_text and _ABSTRACT.fullmatch(line):
            lines[place] = "Abstract:"
        is_end = key == "id" or LINK.fullmatch(line) or OPENER.fullmatch(line)
        is_in_text = key == "text" or (is_in_text and not is_end)
        above = place
    return lines


def _as_citation(line: str) -> str:
    """As in "Example, Pat . Harbour Post ; Pune [Pune]. 20 Sep 2024: A.1."."""
    day = CITED_DAY.search(line)
    if day is None or field(line)[0] == "citation":
        return line
    outlet, bracket, place = line[: day.start()].partition("[")
    outlet = outlet.rpartition(" . ")[2].strip()
    return f"Publication info: {outlet} {bracket}{place}{line[day.start() :]}"
