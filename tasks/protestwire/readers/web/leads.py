"""The standfirst or lead that a page sets apart from its body, and trafilatura leaves out."""

import re

from protestwire.readers.web.outline import Line, Outline, letters
from protestwire.readers.web.stamps import Stamp
from protestwire.readers.web.walls import is_the_sites_own

_MOST_LINES = 40
_MOST_LEADS = 3
_FEWEST_WORDS = 6
# Enough to find a paragraph in the text, though its end was shortened.
_OPENING = 60

_LEAD_NAME = re.compile(
    r"stand-?first|(?<![a-z])(?:lead|lede|dek|deck|intro|chapo|strap)|summary|excerpt|abstract"
    r"|sub-?(?:head|title)|description|synopsis"
)
# Above the headline, a vaguer name may be that of the site's own blurb.
_STANDFIRST = re.compile(r"stand-?first|(?<![a-z])(?:lede|dek|chapo)")
_OTHER_NAME = re.compile(
    r"byline|author|(?<![a-z])(?:bio|credit|share|video|photo|image)|disclaimer|disclosure"
)


def missing_lead(outline: Outline, seen: list[Stamp], text: str) -> list[str]:
    """What tells the story between the headline and the body, and is not in `text`."""
    if outline.headline is None:
        return []
    stamped, known = {stamp.line for stamp in seen}, letters(text)
    lines = [line for line in outline.below[:_MOST_LINES] if line.text and line not in stamped]
    lines[:0] = [
        line for line in outline.above[-2:] if _STANDFIRST.search(line.names) and line.is_prose
    ]
    leads: dict[str, Line] = {}
    for line in lines:
        opening = letters(line.text)[:_OPENING]
        if not _is_lead(line, line is lines[0]) or opening in letters(outline.headline.text):
            continue
        if opening not in known:
            leads.setdefault(opening, line)
        elif line.is_prose and not _LEAD_NAME.search(line.names):
            return [lead.text for lead in leads.values()][:_MOST_LEADS]
    # The body was not reached, so the rest may be anything.
    return [lead.text for lead in leads.values() if _LEAD_NAME.search(lead.names)][:1]


def _is_caption(line: Line) -> bool:
    """It is all the text in a picture's box."""
    box = next(line.block.iterancestors(), line.block)
    return box.find(".//img") is not None and letters(box.text_content()) == letters(line.text)


def _is_lead(line: Line, is_first: bool) -> bool:
    linked = sum(len(link.text_content()) for link in line.links)
    is_named = bool(_LEAD_NAME.search(line.names))
    if 2 * linked > len(line.text) or is_the_sites_own(line.text):
        return False
    if (_OTHER_NAME.search(line.names) or _is_caption(line)) and not is_named:
        return False
    # Many have no full stop. A byline is mostly names.
    words = line.text.split()
    is_phrase = len(words) >= _FEWEST_WORDS and (
        is_named or 2 * sum(map(str.islower, words)) > len(words)
    )
    return line.is_prose or (is_phrase and (is_named or is_first))
