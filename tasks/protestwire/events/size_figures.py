"""Figures in words or digits, and the low and high that each stands for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

_UNITS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_UNITS.split(), 1)} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 1_000,
    "k": 1_000,
    "lakh": 100_000,
    "million": 1_000_000,
    "m": 1_000_000,
    "crore": 10_000_000,
    "billion": 1_000_000_000,
}
_VAGUE = {
    "dozen": (24, 99),
    "score": (40, 199),
    "hundred": (200, 999),
    "thousand": (2_000, 9_999),
    "lakh": (200_000, 999_999),
    "million": (2_000_000, 9_999_999),
    "crore": (20_000_000, 99_999_999),
}
# Percentages of the figure.
_HEDGES = {
    hedge: bounds
    for hedges, bounds in {
        "about|around|some|roughly|approximately|approx.|an estimated|estimated": (90, 110),
        "nearly|almost|close to|just under": (90, 100),
        "up to|as many as|fewer than|less than|no more than|at most": (50, 100),
        "more than|over|at least|upwards of|in excess of|no fewer than|no less than": (100, 150),
    }.items()
    for hedge in hedges.split("|")
}

SMALL_NUMBER = r"(?:(?:{tens})(?:[ -](?:{units}))?|{units})\b".format(
    tens=_TENS.replace(" ", "|"), units=_UNITS.replace(" ", "|")
)
_SCALE = r"(?:dozen|hundred|thousand|lakh|million|crore|billion)"
_DIGITS = (
    r"(?:\d{1,3}(?:(?:,\d\d){0,3}(?:,\d{3}){1,4}|(?:[ .]\d00)(?:[ .]000)?)|\d{1,12}(?:\.\d{1,2})?)"
)
_NUMBER = (
    rf"(?:(?:{_DIGITS}(?-i:[km])?\b(?![,.:]\d)|{SMALL_NUMBER}(?: and a half)?"
    rf"|(?:half(?: an?)?|(?:a )?quarter(?: of)? a|a(?: half)?)(?=[ -]{_SCALE}))"
    rf"(?:[ -](?:{_SCALE}|(?<!\d{{4}} )(?:lakhs|crores))\b(?: (?:and )?{SMALL_NUMBER})?){{0,3}})"
)
_FIGURE = re.compile(
    r"\b(?<![$£€₹¥/])(?<!\d[,.:])(?:"
    rf"(?:(?P<hedge>{'|'.join(map(re.escape, _HEDGES))}) )?"
    r"(?:(?P<vague>(?:(?:several|a few|a couple(?: of)?|many) )?(?:(?P<times>tens|hundreds) of )?"
    r"(?P<unit>dozen|score|hundred|thousand|lakh|million|crore)"
    r"(?:s|(?<!score)))\b"
    rf"|(?P<between>between )?(?P<first>{_NUMBER})"
    rf"(?:(?: ?[-–] ?| to | or |(?(between) and |(?!)))(?P<second>{_NUMBER}))?"
    r"(?P<suffix>\+|-plus| or more|[ -]odd| or so)?))",
    re.IGNORECASE | re.ASCII,
)
_CUE = re.compile(r"[a-z]+|[0-9]")
_CUES = frozenset([*_WORDS, *_VAGUE, *(f"{unit}s" for unit in _VAGUE), *"0123456789"])


@dataclass(frozen=True)
class Figure:
    start: int
    end: int
    low: int
    high: int


def figures_in(text: str) -> Iterator[Figure]:
    """`text` has single spaces between its words."""
    if _CUES.isdisjoint(_CUE.findall(text.lower())):
        return
    for match in _FIGURE.finditer(text):
        if match[0] in ("Million", "Thousand"):  # the Million People March
            continue
        if bounds := _vague(match) if match["vague"] else _counted(match):
            yield Figure(*match.span(), *bounds)


def _vague(match: re.Match[str]) -> tuple[int, int]:
    unit = match["unit"].lower()
    if match["vague"].lower() == unit:  # "over hundred farmers"
        return _hedged(Fraction(_SCALES[unit]), match["hedge"])
    low, high = _VAGUE[unit]
    times = {"tens": 10, "hundreds": 100}.get((match["times"] or "").lower(), 1)
    return low * times, (high + 1) * times - 1


def _counted(match: re.Match[str]) -> tuple[int, int] | None:
    first = number(match["first"])
    if match["second"]:
        second = number(match["second"])
        # "two to three thousand" and "20-30,000" give the scale once.
        scales = [s for s in (1_000_000, 100_000, 1_000, 100) if second / 10 <= first * s < second]
        if scales and first < 1_000 and (first < 100 or second >= 100_000):
            first *= scales[0]
        return (int(first), int(second)) if 1 <= first <= second else None
    if first.denominator != 1 or first < 1:
        return None
    if suffix := (match["suffix"] or "").lower():
        return _hedged(first, "about" if suffix.endswith(("odd", "so")) else "over")
    return _hedged(first, match["hedge"])


def _hedged(figure: Fraction, hedge: str | None) -> tuple[int, int]:
    low, high = _HEDGES[hedge.lower()] if hedge else (100, 100)
    return max(1, round(figure * low / 100)), round(figure * high / 100)


def number(text: str) -> Fraction:
    """The value of "1.5 million", "two hundred and fifty" or "half a lakh"."""
    plain = re.sub(r",|(?<=\d)[ .](?=\d{3})", "", text.lower())
    total = part = Fraction(0)
    for word in re.findall(r"[\d.]+|[a-z]+", plain):
        if word[0].isdigit():
            part += Fraction(word)
        elif word in _WORDS:
            part += _WORDS[word]
        elif word in ("half", "quarter"):
            part += Fraction(1, 2 if word == "half" else 4)
        elif scale := _SCALES.get(word.removesuffix("s")):
            part = (part or Fraction(1)) * scale
            if scale >= 1_000:
                total, part = total + part, Fraction(0)
    return Fraction(1) if plain == "a" else total + part
