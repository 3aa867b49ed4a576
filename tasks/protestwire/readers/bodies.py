"""Which of a record's columns make its text, and whether that text is all of the article."""

import html
import re
from typing import NamedTuple

from protestwire.readers.base import LONGEST_TEXT
from protestwire.readers.columns import Columns, Fields, Names, names
from protestwire.text.cleaning import clean_body

# Excel cuts a cell at 32,767 characters, or a little before when it opens a CSV file, and line
# ends may have shrunk since. Google Sheets cuts at 50,000.
_CELL_LIMITS = (32_767, 50_000)
_SHRINKAGE = 800
# A longer text that trails off does so on purpose.
_LONGEST_TEASER = 1_000
_COMPARED_LETTERS = 60
# A column named "lead" may as well hold a name, or yes and no.
_FEWEST_WORDS_IN_LEAD = 6

_SUMMARIES = names("lead_paragraph summary description abstract snippet excerpt teaser trail_text")
# Only Factiva's Snapshots have these. Elsewhere a snippet is an extract of the body.
_FACTIVA = names(
    "an source_code publisher_name publication_datetime ingestion_datetime modification_datetime"
)
_CUT_FLAGS = names("truncated is_truncated")

_COUNT_OF_REST = re.compile(
    r"\s?(?:\[\+?|\(\+|\((?=[\d,]+ more))\d[\d,]{0,8} (?:more )?"
    r"(?:char(?:acter)?s|symbols|(?<=more )words)(?: more| remaining)?[\])]\s*$"
)
_NOTE_OF_REST = re.compile(
    r"(?:(?:…|\.\.\.)[\s\[\]()]{0,4}"
    r"(?:(?:read (?:more|the full)|continue reading)[^.\n]{0,40}|read on|more)"
    r"|[\[(](?:…|\.\.\.|truncated)[\])])\W{0,5}$",
    re.IGNORECASE,
)
_TAG = re.compile(r"</?[a-z][^<>]*>")
_SENTENCE_END = re.compile(r"(?<!\.)[.!?。][\"'”’)\]]*\s*$")


class Body(NamedTuple):
    """`text` is as written."""

    text: str
    is_partial: bool
    # That of the text, after that of a lead which stands apart.
    columns: Names = ()


def body_of(fields: Fields, columns: Columns) -> Body:
    """The first column with a text, unless a later one has more of it."""
    best = Body("", False)
    for name in columns.text:
        if name not in fields.values or not (text := fields.text((name,))):
            continue
        is_summary = name in _SUMMARIES
        if not best.text or (not is_summary and _is_fuller(name, text, best)):
            ending = _COUNT_OF_REST.search(text, max(0, len(text) - 100))
            is_partial = is_summary or ending is not None or _is_cut(text)
            best = Body(text[: ending.start()] if ending else text, is_partial, (name,))
    if (
        str(next((fields.values[n] for n in _CUT_FLAGS if n in fields.values), "")).lower()
        == "true"
    ):
        best = best._replace(is_partial=best.is_partial or "full" not in "".join(best.columns))
    return _with_lead(best, fields, columns) if columns.lead else best


def _is_fuller(name: str, text: str, best: Body) -> bool:
    if len(text) <= len(best.text):
        return False
    if best.is_partial or "full" in name or text.startswith(best.text):
        return True
    if len(best.text) > _LONGEST_TEASER or len(text) > LONGEST_TEXT:
        return False
    # One that has the first text further down is the page around it.
    short, long = (_letters(clean_body(one)) for one in (best.text, text))
    if long.startswith(short):
        return len(long) > len(short) + _COMPARED_LETTERS
    return len(long) > 3 * len(short) and short[:_COMPARED_LETTERS] not in long


def _is_cut(text: str) -> bool:
    ending = html.unescape(_TAG.sub("", text[-400:]))[-100:].rstrip()
    if len(text) <= _LONGEST_TEASER and ending.endswith(("…", "...")):
        return True
    # Spreadsheets count in UTF-16.
    length = len(text.encode("utf-16-le", "surrogatepass")) // 2
    is_near_limit = any(0 <= limit - length <= _SHRINKAGE for limit in _CELL_LIMITS)
    is_at_limit = length in _CELL_LIMITS or (is_near_limit and not _SENTENCE_END.search(ending))
    return is_at_limit or _NOTE_OF_REST.search(ending) is not None


def _with_lead(body: Body, fields: Fields, columns: Columns) -> Body:
    """Some sources set the first paragraph apart, and leave it out of the body."""
    is_factiva = fields.has(_FACTIVA)
    wanted = ("snippet",) if is_factiva and fields.has(("snippet",)) else columns.lead
    taken = tuple(name for name in wanted if fields.text((name,)))[:1]
    lead = fields.text(taken)
    if not lead or len(lead) + len(body.text) > LONGEST_TEXT:
        return body
    if not body.text:
        # Factiva's briefs are all lead.
        words = fields.line(("wordcount",)) or ""
        lacks_words = re.fullmatch(r"\d{1,9}", words) and int(words) > 2 * len(lead.split()) + 20
        return Body(lead, bool(lacks_words), taken) if is_factiva else body
    if not is_factiva and len(lead.split()) < _FEWEST_WORDS_IN_LEAD:
        return body
    # Apart, since only one of them may be HTML.
    lead, text = clean_body(lead), clean_body(body.text)
    if _letters(lead)[:_COMPARED_LETTERS] in _letters(text):
        return body
    return Body(f"{lead}\n\n{text}", body.is_partial, (*taken, *body.columns))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
