"""What all exports share: their limit, their warnings, and the checks on each article."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from protestwire.readers.base import (
    LONGEST_RECORD,
    Notice,
    Rejected,
    Story,
    UnreadableFileError,
)
from protestwire.readers.files.opening import fault_in
from protestwire.readers.vendors.paragraphs import one_line

LARGEST_EXPORT = 200_000_000

NO_ARTICLES = "it holds no articles"
NO_FULL_TEXT = "the export has no full text of this article, only a citation or an abstract"
CUT_SHORT = Notice("its last article has no end marker, so the file may be cut short")

_ERROR = re.compile(
    r"\W*(?:(?:error|notice)\W+)?(?:(?P<sorry>(?:we(?: are|['’]re) )?sorry)\W+(?:but )?)?"
    r"(?:(?(sorry)(?:there (?:is|was) )?an error|an error (?:has )?occurred)"
    r"|(?:this |the )?(?:requested )?(?:document|article|content|full text)\b[^.,]{0,40}?"
    r"(?:(?:not|no longer) (?:currently )?available|unavailable"
    r"|(?:cannot|could not|can't) be (?:displayed|delivered|retrieved|downloaded)))",
    re.IGNORECASE,
)
_LONGEST_ERROR = 400


def whole(file: IO[str]) -> str:
    text = file.read(LARGEST_EXPORT + 1)
    if len(text) > LARGEST_EXPORT:
        raise UnreadableFileError(
            f"it is an export of over {LARGEST_EXPORT:,} characters: download it in parts"
        )
    return text


def rejected(record: int, reason: str, raw: str) -> Rejected:
    return Rejected(record, fault_in(raw) or reason, raw[:LONGEST_RECORD])


def is_error_notice(text: str) -> bool:
    return len(text) <= _LONGEST_ERROR and _ERROR.match(one_line(text)) is not None


def not_an_article(record: int, text: str, raw: str) -> Rejected:
    if not text.strip():
        return rejected(record, "the record has no text", raw)
    reason = f'the export holds a notice in place of the article: "{one_line(text)[:200]}"'
    return rejected(record, reason, raw)


def checked(story: Story, raw: str) -> Story | Rejected:
    if story.text and is_error_notice(story.text):
        return not_an_article(story.record, story.text, raw)
    if not story.text or fault_in(raw):
        return rejected(story.record, NO_FULL_TEXT, raw)
    return replace(story, is_catalogued=True)


def closing(found: int, announced: int | None = None, is_whole: bool = True) -> Iterator[Notice]:
    """What there is to say once the last article is read."""
    if not found:
        raise UnreadableFileError(NO_ARTICLES)
    if announced and announced != found:
        yield Notice(f"it announces {announced:,} articles but holds {found:,}")
    if not is_whole:
        yield CUT_SHORT
