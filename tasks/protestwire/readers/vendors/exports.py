"""What all exports share: their limit, their warnings, and the checks on each article."""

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
from protestwire.readers.opening import fault_in

LARGEST_EXPORT = 200_000_000

NO_ARTICLES = "it holds no articles"
NO_FULL_TEXT = "the export has no full text of this article, only a citation or an abstract"
CUT_SHORT = Notice("its last article has no end marker, so the file may be cut short")


def whole(file: IO[str]) -> str:
    text = file.read(LARGEST_EXPORT + 1)
    if len(text) > LARGEST_EXPORT:
        raise UnreadableFileError(
            f"it is an export of over {LARGEST_EXPORT:,} characters: download it in parts"
        )
    return text


def rejected(record: int, reason: str, raw: str) -> Rejected:
    return Rejected(record, fault_in(raw) or reason, raw[:LONGEST_RECORD])


def checked(story: Story, raw: str) -> Story | Rejected:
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
