"""How many people a sentence says took part."""

import re
from dataclasses import dataclass

from protestwire.events.actor_clauses import part_played
from protestwire.events.actor_words import (
    ACTS,
    GROUPS,
    LEAD_INS,
    PARTICIPANTS,
    PREPOSITIONS,
    SPELLINGS,
    SUFFERS,
    VIOLENCE,
    words,
)
from protestwire.events.size_figures import Figure, figures_in

_LARGEST = 2**31 - 1
_SMALLEST_CROWD = 20
_NOT_PEOPLE = words(
    """percent per cent pc year years month months week weeks day days hour hours minutes times
    am pm a.m p.m km kilometres kilometers miles metres meters feet acres hectares tonnes tons
    dollars euros pounds rupees rand yuan jobs posts signatures votes homes houses buildings shops
    stores schools colleges universities hospitals factories mines plants branches banks offices
    cars buses trucks lorries vehicles tractors taxis trains flights boats ships tanks cities towns
    villages countries states provinces districts places locations sites streets unions groups
    parties organisations organizations associations companies bombs rockets protests rallies
    marches demonstrations strikes attacks troops soldiers forces passengers hostages victims
    families sides others january february april june july august september october november
    december jan feb mar apr jun jul aug sep sept oct nov dec utc gmt ist hrs"""
)
_ENDS_A_NOUN_PHRASE = (
    (PREPOSITIONS | LEAD_INS | SUFFERS | VIOLENCE | ACTS) - {"striking", "protesting", "agitating"}
) | words("who were was are is have has had will took take went go turn walk held more")
_WORD = re.compile(r" ([\w'’.-]*\w)")
_PARTITIVE = re.compile(r" of(?: them| (?:the|its|their)(?: [\w-]+['’]s)?(?: \d[\d,]*)?)?(?= )")
_NOT_A_COUNT = re.compile(
    r"(?:\b(?:Rs|R|US|No|aged?|[Aa]rticle|[Ss]ection|Route|Highway|Class|Grade|Year|Jan(?:uary)?"
    r"|Feb(?:ruary)?|April|June|July|Aug(?:ust)?|Sept?(?:ember)?|(?:Oct|Nov|Dec)(?:[oe]m?ber)?"
    r"|(?:[Oo]n|[Tt]he) (?:March|May)|\d of (?:the|its|their))\.? |[A-Za-z]-|['’]s )$"
)
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_CROWD_BEFORE = re.compile(
    r"\b(?:(?:crowd|mob|turnout|attendance)s?|(?:number|size) of (?:the )?(?:protest[eo]rs|crowd"
    r"|demonstrators|marchers|participants|strikers))(?: (?:was|were|is|had|has|been|estimated"
    r"|put|swelled|grew|grown|numbered|numbering|reached|of|at|to|be|by police))+ $",
    re.IGNORECASE,
)
_STRONG = re.compile(
    r"[ -](?:strong|member|person)(?: [\w-]+){0,2}? "
    r"(?:crowd|mob|march|rally|protest|demonstration|procession|gathering|picket|sit-in)\b"
)
_ESTIMATOR = re.compile(
    r"\b(?:police|organi[sz]ers?|officials|authorities|ministry|unions?|government|others|media)\b",
    re.IGNORECASE,
)
_ESTIMATES = re.compile(
    r"\b(?:said|say|says|claim(?:s|ed)?|estimate[ds]?(?: of)?|counted|reported"
    r"|(?:put|puts|estimated) (?:it|the \w+) at)(?: (?:it was|there were|only|just))* $"
)
_ATTRIBUTED = re.compile(r",? (?:according to|by) | \(")


@dataclass(frozen=True)
class Size:
    text: str
    low: int
    high: int


def size_in(sentence: str) -> Size | None:
    text = " ".join(sentence.split())
    figures = [figure for figure in figures_in(text) if _may_count_people(text, figure)]
    crowds = [figure for figure in figures if _counts_participants(text, figure)]
    if not crowds:
        return None
    chosen = [crowds[0]]
    if figures[1:] and len({name.lower() for name in _ESTIMATOR.findall(text)}) > 1:
        rivals = [f for f in figures if f != crowds[0] and _is_estimate(text, f, f in crowds)]
        chosen += rivals[:1]
    low, high = min(figure.low for figure in chosen), max(figure.high for figure in chosen)
    wording = text[min(figure.start for figure in chosen) : max(figure.end for figure in chosen)]
    return Size(_as_written(wording, sentence), low, high) if high <= _LARGEST else None


def _as_written(wording: str, sentence: str) -> str:
    if wording in sentence:
        return wording
    spaced = re.search(r"\s+".join(map(re.escape, wording.split())), sentence)
    return spaced[0] if spaced else wording


def _before(text: str, figure: Figure) -> str:
    return text[max(0, figure.start - 60) : figure.start]


def _may_count_people(text: str, figure: Figure) -> bool:
    before = _before(text, figure)[-20:]
    if figure.high < 2 or _NOT_A_COUNT.search(before) or text.startswith(("%", "/"), figure.end):
        return False
    if _YEAR.fullmatch(text, figure.start, figure.end):
        return figure.low % 100 == 0 and not before.lower().endswith(("in ", "since ", "the "))
    return True


def _counts_participants(text: str, figure: Figure) -> bool:
    if _STRONG.match(text, figure.end):
        return True
    if text.startswith(("-", " - "), figure.end):
        return False
    noun, end = _counted_noun(text, figure.end)
    if noun in _NOT_PEOPLE:
        return False
    part = part_played(text, figure.start, end)
    if _CROWD_BEFORE.search(_before(text, figure)):
        return True
    if part == "suffers":
        return False
    if noun in GROUPS:
        return part != "none" or (noun in PARTICIPANTS and figure.low >= _SMALLEST_CROWD)
    if noun:  # an unlisted noun, or the police, counts only when it plainly protests
        return part == "protests" or (part == "acts" and text[end - len(noun)].isupper())
    return part != "none" and figure.low >= _SMALLEST_CROWD and _stands_alone(text, figure)


def _stands_alone(text: str, figure: Figure) -> bool:
    """As in "Thousands marched", where no noun says what is counted."""
    word = _WORD.match(text, figure.end)
    if not word:  # not an age, as in "Ann Lee, 50, marched", nor a label, as in "Law 72"
        return not re.search(r"(?:,|[A-Z]\w*) $", _before(text, figure))
    is_a_people = word[1][0].isupper() and figure.low >= 1_000
    return word[1].lower() in _ENDS_A_NOUN_PHRASE or word[1].endswith("ed") or is_a_people


def _counted_noun(text: str, end: int) -> tuple[str, int]:
    """The last plural of the noun phrase after a figure, and where it ends."""
    noun, place = "", partitive.end() if (partitive := _PARTITIVE.match(text, end)) else end
    for _ in range(6):
        match = _WORD.match(text, place)
        if not match:
            break
        word, place = SPELLINGS.get(match[1].lower(), match[1].lower()), match.end()
        if word in _NOT_PEOPLE and not noun:
            return word, place
        if word in ("riot", "security") and not noun:  # riot police
            continue
        is_verb = word.endswith(("ed", "ing"))
        if (word in _ENDS_A_NOUN_PHRASE and word != "more") or (noun and is_verb):
            break
        if word in GROUPS and match[1].lower() not in ("crowd", "mob"):
            return word, place
        if word in ("police", "personnel", "policemen", "children") or re.search("[^s'’u]s$", word):
            noun, end = word, place
    return noun, end


def _is_estimate(text: str, figure: Figure, is_crowd: bool) -> bool:
    noun, end = _counted_noun(text, figure.end)
    if figure.low < _SMALLEST_CROWD or (noun and noun not in GROUPS):
        return False
    attributed = _ESTIMATES.search(_before(text, figure)) or _ATTRIBUTED.match(text, end)
    if is_crowd:
        return bool(attributed or _CROWD_BEFORE.search(_before(text, figure)))
    return bool(attributed) and part_played(text, figure.start, end) != "suffers"
