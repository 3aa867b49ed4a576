"""Words that print divides at a line's end, as OCR and PDF leave them."""

import re

from protestwire import lang

# Where lines were run together, "demon- strators" must be a habit, or it is a carelessly set dash.
_FEWEST_RUN_TOGETHER, _CHARACTERS_FOR_EACH = 3, 800

# Cleaning comes before the language is known.
_WORDS = lang.default().hyphen_words
_HYPHEN = r"[-‐¬\xad]"
_LINE_END = r"[^\S\n]{0,3}\n(?:[^\S\n]{0,3}\n)?[^\S\n]{0,40}"
_LETTERS = r"[^\W\d_]{1,40}+"
_ANY_BREAK = re.compile(rf"{_HYPHEN}(?<=[^\W\d_].)\s")
# "pre- and post-war" is whole.
_BROKEN = re.compile(
    rf"(?<![^\W\d_])(?P<start>{_LETTERS})(?P<hyphen>{_HYPHEN})(?P<gap>{_LINE_END}| )"
    rf"(?=(?P<end>{_LETTERS})(?P<pair>\s\w{{1,20}}-\w)?)"
    rf"(?:(?P<rest>\S{{1,60}}+)(?<!{_HYPHEN})(?P<space> (?=\S))?)?"
)
_WORD = re.compile(rf"(?=\b({_LETTERS}-{_LETTERS}))|{_LETTERS}")


def rejoin_words(text: str) -> str:
    if not _ANY_BREAK.search(text):
        return text
    run_together = sum(
        broken["gap"] == " " and broken["end"].islower() and not _is_dash(broken)
        for broken in _BROKEN.finditer(text)
    )
    is_habit = run_together >= max(_FEWEST_RUN_TOGETHER, len(text) / _CHARACTERS_FOR_EACH)
    written = {word[1] or word[0] for word in _WORD.finditer(text.lower())} | _WORDS.spellings

    def rejoined(broken: re.Match[str]) -> str:
        start, end, is_hard = broken["start"], broken["end"], broken["hyphen"] in "-‐"
        is_unsure = broken["gap"] == " " and (not is_habit or not end.islower() or _is_dash(broken))
        if is_hard and (is_unsure or (broken["pair"] and _is_dash(broken))):
            return broken[0]
        if not (end[0].islower() or (start + end).isupper()):
            if start in ("Mc", "Mac"):
                return start + _rest(broken)
            return f"{start}-{_rest(broken)}" if _starts_name(broken) else broken[0]
        hyphen = "-" if is_hard and _is_compound(broken, written) else ""
        return start + hyphen + _rest(broken)

    return _BROKEN.sub(rejoined, text)


def _rest(broken: re.Match[str]) -> str:
    """The line's end moves behind the word, since the lines' lengths show that they are wrapped."""
    is_blank_line = broken["gap"].count("\n") > 1
    is_safe = not is_blank_line or broken.string[broken.end() : broken.end() + 1].islower()
    gap = "\n" * broken["gap"].count("\n") if is_safe else ""
    return (broken["rest"] or "") + ((gap or " ") if broken["space"] else "")


def _starts_name(broken: re.Match[str]) -> bool:
    """As in "anti-Brexit" and "Stoke-on-Trent". A dateline's town and the story are two words."""
    before = broken.string[max(0, broken.start() - 1) : broken.start()]
    is_in_line = broken["start"].istitle() and before == " " and broken["gap"].count("\n") == 1
    return before == "-" or is_in_line or broken["start"].lower() in _WORDS.compound_starts


def _is_dash(broken: re.Match[str]) -> bool:
    return broken["end"] in _WORDS.never_endings


def _is_compound(broken: re.Match[str], written: set[str]) -> bool:
    """The text's own spelling elsewhere comes first."""
    start, end, text = broken["start"].lower(), broken["end"].lower(), broken.string
    if f"{start}-{end}" in written or start + end in written:
        return f"{start}-{end}" in written
    # "door-to-door", but not "anti-govern-ment".
    is_chain = (start in _WORDS.never_endings and text.endswith("-", 0, broken.start())) or (
        end in _WORDS.never_endings and text.startswith("-", broken.end("end"))
    )
    return is_chain or start in _WORDS.compound_starts or end in _WORDS.compound_ends
