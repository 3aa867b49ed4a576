"""Ids can be row numbers, and a record's fields can be read better than before. Texts decide."""

import re

from protestwire.readers.versions.version import Version
from protestwire.text.stories import likeness

# The overlap that a rewrite has, and how much more is needed for each field that differs.
REWRITE = 0.4
PER_DIFFERENCE = 0.17
UNRELATED = 0.15
DAYS_TO_CORRECT = 7
WORD_FOR_WORD = 0.9
SHORTEST_STORY = 40
LONGEST_BRIEF = 250

# A spreadsheet saves a long number as 1.23457E+17.
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?e\+\d+", re.IGNORECASE)
_SAVED_PAGE = re.compile(r"\.x?html?(?:\.gz)?$", re.IGNORECASE)


def is_version(new: Version, known: Version, *, takes_its_place: bool = False) -> bool:
    """Of two that came with one id or URL: is it an edit, or another article?"""
    titles, days, addresses = _same_title(new, known), _same_day(new, known), _same_url(new, known)
    if _ROUNDED.fullmatch(new.source_article_id or ""):
        return new.body == known.body and False not in (titles, days, addresses)
    if new.body == known.body:
        return True
    shorter, longer = sorted((new.body, known.body), key=len)
    is_hidden = new.is_lacking or known.is_lacking
    if titles and days is not False:
        # But many an item is headed "In brief".
        is_slight = len(shorter) < SHORTEST_STORY
        return addresses or is_hidden or is_slight or likeness.overlap(shorter, longer) >= UNRELATED
    differences = [titles, days, addresses].count(False)
    if not differences and longer.startswith(shorter):
        return True
    if addresses:
        # A page is rewritten as its story develops, or hidden behind a notice.
        is_brief = not differences and len(shorter) < LONGEST_BRIEF
        is_notice = len(shorter) < SHORTEST_STORY or (is_brief and len(longer) >= 2 * LONGEST_BRIEF)
        # A summary has words of its own, but not another title and another day as well.
        is_summary = is_hidden and differences < 2
        if is_notice or is_summary or known.is_wall or (is_brief and takes_its_place):
            return True
        return likeness.overlap(shorter, longer) >= (UNRELATED if is_brief else REWRITE)
    if known.is_wall and not differences:
        return True
    if days is False and new.published_on and known.published_on:
        differences += abs(new.published_on - known.published_on).days > DAYS_TO_CORRECT
    return likeness.overlap(shorter, longer) >= REWRITE + PER_DIFFERENCE * differences


def is_same_record(new: Version, old: Version, *, trust_ids: bool) -> bool:
    """Is `old` what earlier readers made of this record? Another outlet's reprint is not.

    They may have missed a field or left more in the text, but they invented no sentence.
    """
    if new.read_as == old.article_id:
        return likeness.overlap(new.body, old.body) >= REWRITE
    ids = _agree(*((one.source_article_id or "").removesuffix(".0") for one in (new, old)))
    addresses = _same_url(new, old)
    if addresses is False or (ids is False and trust_ids):
        return False
    if addresses:
        return is_version(new, old)
    shorter, longer = sorted((new.body, old.body), key=len)
    days, titles = _same_day(new, old), _same_title(new, old)
    # A saved page could be given the day of its masthead.
    if days is False and titles and _SAVED_PAGE.search(old.file):
        days = None
    if days is False or likeness.share_within(shorter, longer) < WORD_FOR_WORD:
        return False
    # Its headline was taken for its source.
    if old.outlet and old.outlet == new.headline:
        return True
    outlets = _agree(new.outlet, old.outlet)
    if False in (outlets, titles) or (titles is None and 2 * len(shorter) <= len(longer)):
        return False
    one_sided = sum(a != b for a, b in zip(_filled(new), _filled(old), strict=True))
    return one_sided <= max([ids, days, titles, outlets].count(True), 1)


def _filled(one: Version) -> list[bool]:
    fields = one.source_article_id, one.address, one.published_as_written, one.headline, one.outlet
    return list(map(bool, fields))


def _agree(one: object, other: object) -> bool | None:
    """None where either is unknown."""
    return one == other if one and other else None


def _same_url(one: Version, other: Version) -> bool | None:
    return _agree(one.address, other.address)


def _same_day(one: Version, other: Version) -> bool | None:
    written = _agree(one.published_as_written, other.published_as_written)
    read = _agree(one.published_on, other.published_on)
    return written if written or read is None else read


def _same_title(one: Version, other: Version) -> bool | None:
    """A site adds its name to a headline, and an agency "UPDATE 1"."""
    shorter, longer = sorted((one.headline, other.headline), key=len)
    if not shorter:
        return None
    return shorter == longer or (len(shorter) >= 12 and shorter in longer)
