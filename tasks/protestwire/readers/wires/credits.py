"""Bylines, desk notes and sign-offs: what stands around a story and is not part of it."""

import re

_LONGEST_CREDIT = 400
# Highlights may stand above the byline.
_TOP = 8

_NAME = r"[A-ZÀ-Þ][\w.'’-]*"
_BYLINE = re.compile(rf"(?:By|BY) {_NAME}(?:,? (?:{_NAME}|and|de|van|von|al-\w+)){{1,12}}(?<!\.)")
_DESK_NOTE = re.compile(
    r"\((?:Adds|Updates|Recasts|Corrects|Repeats|Refiles|Releads|Changes|Fixes|Eds:)[^()]*\)",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"""
      [\W_]+
    | \W*(?i:reuters?|ends?|more|mf|nnnn|30|afp|ap|upi|dpa|pti|ians|sapa)\W*
    | (?:AAP|PTI|IANS|UNI)(?:\ [A-Za-z/]{1,4}(?:/[A-Za-z]{1,4})*){0,4}
    | [a-z]{2,5}(?:[-/][a-z]{2,5})*/[a-z]{2,5}
    | \((?i:(?:additional\ )?reporting|writing|editing|edited|compiled)\ (?:by|from)\b.*\)\.?
    | \(\(.*\)\)
    | -{1,2}.{0,60}\b(?i:newsroom|bureau|desk)\b.*\d.*
    | (?:©|\([cC]\)|Copyright)\ ?(?:©|\([cC]\)|\d{4}|[A-Z][\w ]{0,50}\ \d{4}).*
    | .*\bcontributed\ (?:to\ this\ (?:report|story|article)|reporting)\b.*
    | .{0,80}\ can\ be\ reached\ at\ \S*[@/].*
    | Follow\ .{0,80}(?:\ on\ Twitter|\ at:?\ (?:@|http)).*
    | The\ post\ .*\ (?:appeared\ first|first\ appeared)\ on\ .*
    | (?i:read\ more|continue\ reading)\W*
    | (?i:(?:also|previously|more|related)\b.{0,40}:)
    | \W?(?i:(?:image|photo|picture)(?:\ credits?)?:).*
    """,
    re.VERBOSE,
)
_RUN_ON_SIGN_OFF = re.compile(
    r"(?:(?<=[.\"]) (?:Reuter|REUTERS?)| REUTER"
    r"| \((?:Additional reporting|Reporting|Writing|Editing) [bB]y [^()]*\))$"
)


def is_byline(line: str) -> bool:
    return _BYLINE.fullmatch(line) is not None


def story_text(paragraphs: list[str], dateline: str | None = None) -> str:
    """A dateline that ends in a dash is the start of the first sentence, and places the story."""
    kept = [
        paragraph
        for place, paragraph in enumerate(paragraphs)
        if place >= _TOP or not (is_byline(paragraph) or _DESK_NOTE.fullmatch(paragraph))
    ]
    while kept and len(kept[-1]) <= _LONGEST_CREDIT and _SIGN_OFF.fullmatch(kept[-1]):
        kept.pop()
    if not kept:
        return ""
    kept[-1] = _RUN_ON_SIGN_OFF.sub("", kept[-1])
    if dateline and dateline.endswith(("-", "–", "—")) and not kept[0].startswith(dateline[:-1]):
        kept[0] = f"{dateline} {kept[0]}"
    return "\n\n".join(kept)
