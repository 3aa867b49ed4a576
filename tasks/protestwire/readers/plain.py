"""Plain text, one article a file. It is the last resort, so it must not take everything."""

import re
from collections.abc import Iterator

from protestwire.readers.base import LONGEST_TEXT, Notice, Record, Rejected, Story
from protestwire.readers.columns import NAMEABLE, Columns, normalise
from protestwire.readers.dates import is_only_a_day
from protestwire.readers.files.opening import InputFile, fault_in
from protestwire.readers.prose import is_prose, is_something_else
from protestwire.readers.wires.body import of_text
from protestwire.readers.wires.credits import is_byline, story_text

LONGEST_TITLE = 200
LONGEST_USUAL_ARTICLE = 60_000
SEEMS_MANY = Notice("it seems to hold several articles, but is loaded as one: give each a file")

# A dot in a name such as "2021.04.07 strike" starts no real suffix.
_OTHER_SUFFIX = re.compile(r"\.(?!(?:txt|text|story|news)$)[a-z][a-z0-9]{0,7}")
_NOTES_NAME = re.compile(
    r"(?:\w+[-_])?(?:read[-_ ]?me|licen[cs]e)(?:[-_](?:\w+|\d\.\d))?|copying|notice|authors|changes"
    r"|changelog|contributing|install|todo|notes?|codebook|manifest|citation|requirements|robots"
)
_LABELLED = re.compile(r"([A-Za-z][A-Za-z _-]{0,24}):(?:\s+(.*))?")
_FIELDS = {name: field for field in (*NAMEABLE, "language") for name in getattr(Columns(), field)}
_UNUSED_LABELS = re.compile(
    r"authors?|by|byline|section|category|tags|keywords|length|words|wordcount|page|edition"
    r"|(?:date)?(?:updated|modified|retrieved|accessed|scraped|crawled|downloaded)(?:at|on)?"
)
# Each pattern is a sign of several articles if it occurs this often.
_SIGNS_OF_MANY = {
    re.compile(r"^(?:title|headline|date|url):", re.IGNORECASE | re.MULTILINE): 1,
    re.compile(r"^[ \t]*[-=_~#]{5,}[ \t]*$|\f", re.MULTILINE): 2,
    re.compile(r"^.{0,50}\((?:AP|AFP|Reuters|UPI|PTI|Xinhua)\) ?[-–—:]", re.MULTILINE): 2,
    re.compile(r"^\W*(?:article|document|story) \d+\b.{0,12}$", re.IGNORECASE | re.MULTILINE): 2,
    re.compile(r"^.{1500}", re.MULTILINE): 5,
}


def recognises(file: InputFile) -> bool:
    if _OTHER_SUFFIX.fullmatch(file.suffix) or is_named_as_notes(file):
        return False
    _, body = split_top(file.head_text.split("\n"))
    return not is_something_else(file.head_text) and is_prose("\n".join(body).strip())


def is_named_as_notes(file: InputFile) -> bool:
    stem = re.sub(r"(?:\.txt|\.pdf)?(?:\.gz)?$", "", file.path.name.lower())
    return _NOTES_NAME.fullmatch(stem) is not None


def read(file: InputFile) -> Iterator[Record]:
    with file.open_text() as stream:
        text = stream.read(LONGEST_TEXT + 1)
    fault = fault_in(text)
    if len(text) > LONGEST_TEXT:
        fault = f"the text is longer than {LONGEST_TEXT:,} characters: give each article a file"
    if fault:
        yield Rejected(1, fault, text[:LONGEST_TEXT])
        return
    fields, lines = split_top(text.lstrip("\ufeff \t\n").split("\n"))
    body = "\n".join(lines)
    if seems_many(body):
        yield SEEMS_MANY
    yield Story(1, text=story_text(of_text(body)), is_catalogued=False, is_partial=False, **fields)


def split_top(lines: list[str]) -> tuple[dict[str, str], list[str]]:
    """The fields that stand above the body, and the body's lines."""
    fields: dict[str, str] = {}
    for place, written in enumerate(lines):
        line = written.strip()
        labelled = _LABELLED.fullmatch(line)
        label, value = (normalise(labelled[1]), labelled[2] or "") if labelled else ("", "")
        if _FIELDS.get(label) == "text":
            return fields, [value, *lines[place + 1 :]]
        if label in _FIELDS and len(value) <= 10 * LONGEST_TITLE:
            fields.setdefault(_FIELDS[label], value)
        elif not line.strip("=-_*") or _UNUSED_LABELS.fullmatch(label) or is_byline(line):
            continue
        elif "date" not in fields and is_only_a_day(line):
            fields["date"] = line
        elif "url" not in fields and re.fullmatch(r"https?://\S+", line):
            fields["url"] = line
        elif "title" not in fields and _is_title(line, lines[place + 1 :]):
            fields["title"] = line.removeprefix("# ")
        else:
            return fields, lines[place:]
    return fields, []


def _is_title(line: str, below: list[str]) -> bool:
    ends_sentence = re.search(r"(?<![A-Z])[.,;:。।][\"”’]?$", line)
    if len(line) > LONGEST_TITLE or ends_sentence or not "".join(below).strip():
        return False
    following = below[0].strip()
    is_set_apart = not following.strip("=-") or is_only_a_day(following) or is_byline(following)
    labelled = _LABELLED.fullmatch(following)
    # Where each paragraph is one long line, a short line was not wrapped.
    stands_out = len(following) > max(LONGEST_TITLE, 2 * len(line)) and not following[0].islower()
    return is_set_apart or stands_out or bool(labelled and normalise(labelled[1]) in _FIELDS)


def seems_many(body: str) -> bool:
    return (
        len(body) > LONGEST_USUAL_ARTICLE
        or any(len(sign.findall(body)) >= often for sign, often in _SIGNS_OF_MANY.items())
        or sum(is_only_a_day(line.strip()) for line in body.split("\n")) >= 2
    )
