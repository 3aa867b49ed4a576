"""A Factiva article without field codes, where only their order tells the header's lines apart."""

import re
from dataclasses import replace

from protestwire.readers.base import Story
from protestwire.readers.vendors.languages import is_date, is_language, story_date
from protestwire.readers.vendors.paragraphs import (
    Paragraph,
    blocks_of,
    body_of,
    is_copyright,
    is_sentence,
    unwrap,
)

_WORD_COUNT = re.compile(
    r"\d[\d,.' ]{0,8} ?(?:words?|mots?|wörter|palabras|parole|palavras|woorden|слов[ао]?|字|語)",
    re.I,
)
_TIME = re.compile(r"\d\d?:\d\d\b.{0,12}")
_BYLINE = re.compile(r"(?:By|Von|Par|Por|Door|Di) [A-Z]")
_RIGHTS = re.compile(r"©|\(c\)|copyright|rights reserved", re.IGNORECASE)
_LONGEST_HEADER = 10
# Without codes, the publisher's name and a wire's time stamp look like last paragraphs.
_SIGN_OFF = re.compile(
    r"(?:(?:[A-Z][\w.,'’-]*|&|of|and|\(\w+\)) ){1,8}"
    r"(?:Inc|Ltd|Limited|LLC|[Pp]lc|PLC|Company|Corporation|Group|AG|GmbH|SA|S\.A|Pty)\.?"
    r"|Released: \d{4}-\S+"
)


def counted_dates(lines: list[str]) -> list[int]:
    """The places of the dates that stand under a word count."""
    below_count = (n for n in range(1, len(lines)) if _WORD_COUNT.fullmatch(lines[n - 1]))
    return [place for place in below_count if is_date(lines[place])]


def article_starts(page: list[Paragraph]) -> list[int]:
    """The places of the headlines."""
    places, lines = _filled(page)
    above_counts = (max(date - 2, 0) for date in counted_dates(lines))
    return [places[n - 1 if n and _BYLINE.match(lines[n]) else n] for n in above_counts]


def read_story(record: int, page: list[Paragraph]) -> Story | None:
    places, lines = _filled(page)
    counted = counted_dates(lines)
    text = next((n for n in range(1, len(lines)) if _is_text(lines[n])), len(lines))
    date = next(iter(counted or [n for n in range(text - 1, 0, -1) if is_date(lines[n])]), None)
    if date is None:
        return None
    end = _header_end(lines, places, date)
    body = _paragraphs([paragraph.text for paragraph in page[places[end - 1] + 1 :]])
    while len(body) > 1 and _SIGN_OFF.fullmatch(body[-1]):
        body.pop()
    title = _headline(page[: places[date - 1 if counted else date]])
    return replace(story_from_header(record, lines[date:end]), title=title, text=body_of(body))


def story_from_header(record: int, lines: list[str]) -> Story:
    """The date is followed by time, source, source code, pages and language."""
    dates = counted_dates(lines) or [place for place, line in enumerate(lines) if is_date(line)]
    below = lines[dates[0] :] if dates else [""]
    written, *rest = [line for line in below if not _TIME.fullmatch(line)]
    language = next(filter(is_language, rest[1:]), None)
    return Story(record, date=story_date(written), source=next(iter(rest), None), language=language)


def _filled(page: list[Paragraph]) -> tuple[list[int], list[str]]:
    places = [place for place, paragraph in enumerate(page) if paragraph.line]
    return places, [page[place].line for place in places]


def _is_text(line: str) -> bool:
    return is_sentence(line) and not _RIGHTS.search(line)


def _header_end(lines: list[str], places: list[int], date: int) -> int:
    """After the language and the copyright line under it, or else at an empty line or the text."""
    near = range(date + 1, min(date + _LONGEST_HEADER, len(lines)))
    text = next((n for n in near if _is_text(lines[n])), near.stop)
    near = range(date + 2, text)
    language = next((n for n in near if is_language(lines[n])), None)
    if language is None:
        end = next((n for n in near if places[n] > places[n - 1] + 1), text)
    else:
        end = language + 1
        end += end < text and places[end] == places[language] + 1
    while end < len(lines) and is_copyright(lines[end]):
        end += 1
    return end


def _paragraphs(lines: list[str]) -> list[str]:
    """Lines that all end a sentence were not wrapped."""
    paragraphs: list[str] = []
    for block in blocks_of(lines):
        whole = [line.strip() for line in block.split("\n")]
        paragraphs += unwrap("\n\n".join(whole) if all(map(is_sentence, whole)) else block)
    return paragraphs


def _headline(above: list[Paragraph]) -> str:
    """A section's name may stand right above it. The byline stands right above the word count."""
    runs: list[list[Paragraph]] = [[]]
    for paragraph in above:
        if paragraph.line:
            runs[-1].append(paragraph)
        elif runs[-1]:
            runs.append([])
    for run in reversed(runs[-3:]):
        if bold := [place for place, paragraph in enumerate(run) if paragraph.is_bold]:
            end = bold[-1] + 1 if run is runs[-1] else len(run)
            return " ".join(paragraph.line for paragraph in run[bold[0] : end])
    lines = [paragraph.line for run in runs[:-1] or runs for paragraph in run]
    if len(lines) > 1 and _BYLINE.match(lines[-1]):
        lines.pop()
    return lines[-1] if lines else ""
