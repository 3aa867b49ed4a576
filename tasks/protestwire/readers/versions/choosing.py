"""Which of an article's texts is kept."""

import re
from collections.abc import Sequence

from protestwire.readers.versions.sameness import UNRELATED
from protestwire.readers.versions.version import Version
from protestwire.text.stories import likeness

_LAST_WORDS = re.compile(r"(?<=[.!?…])(?:\s+[^\s.]+){1,6}\.*$")


def kept(versions: Sequence[Version]) -> Version:
    """The latest whole one. Where the records don't say which that is, the longest."""
    texts = [one for one in versions if not one.is_lacking] or versions
    longest = max(texts, key=lambda one: one.version_rank)
    texts = [one for one in texts if one is longest or not _is_teaser(one, longest)]
    # A day without a time is neither before nor after a time on that day.
    known = min(len(one.version_time or "") for one in texts)
    return max(texts, key=lambda one: ((one.version_time or "")[:known], one.version_rank))


def is_superseded(stored: Version, new: Sequence[Version], *, is_same_file: bool) -> bool:
    """A file's new content replaces its old, unless it has only a teaser to offer."""
    if stored.is_wall or any(
        one.read_as == stored.article_id or one.text == stored.body != stored.text for one in new
    ):
        return True
    return is_same_file and (stored.is_partial or not all(one.is_partial for one in new))


def _is_teaser(one: Version, whole: Version) -> bool:
    """A correction changes something or drops a little. A teaser stops early, or is a notice."""
    is_far_shorter = 2 * len(one.body) <= len(whole.body)
    breaks_off = one.body.endswith(("…", "...")) or one.body[-1:].isalnum()
    if is_far_shorter and likeness.overlap(one.body, whole.body) < UNRELATED:
        return True
    if len(one.body) >= len(whole.body) or not (is_far_shorter or breaks_off):
        return False
    # Its last few words may be the site's own, such as "Read more".
    last_line = _LAST_WORDS.search(one.body[-100:])
    opening = one.body[: -len(last_line[0])] if last_line else one.body
    return likeness.letters(whole.body).startswith(likeness.letters(opening))
