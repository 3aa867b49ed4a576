"""A phrase to a number of people."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from protestwire.coding.phrases.terms import Lexicon, Term, listed, valued
from protestwire.lang.base import Language
from protestwire.lang.words import Numbers

_FIGURES = ("number", "numeral", "amount")
_QUANTITIES = (*_FIGURES, "scale", "plural", "small")


@dataclass(frozen=True)
class Quantity:
    """`stated` is the figure without its hedge, or a vague number in its lowest sense."""

    stated: int
    low: int
    high: int | None
    is_vague: bool = False
    # "Another five".
    is_further: bool = False
    # "A fourth" counts the three before.
    is_ordinal: bool = False

    def __add__(self, other: "Quantity") -> "Quantity":
        if other.is_ordinal and other.stated > self.stated:
            return replace(other, is_ordinal=False)
        return Quantity(
            self.stated + other.stated,
            self.low + other.low,
            None if self.high is None or other.high is None else self.high + other.high,
            self.is_vague or other.is_vague,
            self.is_further or other.is_further,
        )


ONE = Quantity(1, 1, 1)


def quantity_in(phrase: str, language: Language) -> Quantity | None:
    terms = _without_ages(_lexicon(language).terms_in(phrase))
    kinds = {term.kind for term in terms}
    parts = [_quantity(part, language.numbers) for part in _parts(terms)]
    if not (known := [part for part in parts if part]):
        # A name that ends like a plural.
        return ONE if phrase.istitle() and len(terms) > 1 and kinds == {"word"} else None
    total = sum(known[1:], known[0])
    is_further = "further" in kinds or Term("article", "further") in terms
    return replace(total, is_further=is_further)


@cache
def _lexicon(language: Language) -> Lexicon:
    numbers = language.numbers
    return Lexicon(
        numbers,
        [
            *valued("scale", {word: n for word, n in numbers.scales.items() if len(word) > 1}),
            *valued("letter", {word: n for word, n in numbers.scales.items() if len(word) == 1}),
            *valued("plural", numbers.plurals),
            *valued("small", numbers.small),
            *valued("amount", numbers.amounts),
            *valued("hedge", numbers.hedges),
            *valued("hedge", dict.fromkeys(numbers.floors, (100, None))),
            *listed("between", numbers.between_words),
            *listed("further", numbers.further),
            *valued("article", dict.fromkeys(numbers.further & numbers.articles, "further")),
            *listed("unit", language.date_words.units),
        ],
    )


def _without_ages(terms: list[Term]) -> list[Term]:
    following = [*terms[1:], Term("")]
    return [term for term, after in zip(terms, following, strict=False) if after.kind != "unit"]


def _parts(terms: Sequence[Term]) -> list[list[Term]]:
    """Two in "he and two others", but one in "two hundred and five" or "between 5 and 9"."""
    parts: list[list[Term]] = [[]]
    for at, term in enumerate(terms):
        kinds = [one.kind for one in parts[-1]]
        if term.kind != "and":
            parts[-1].append(term)
        elif "between" in kinds:
            parts[-1].append(Term("to"))
        elif kinds[-1:] != ["scale"] or [one.kind for one in terms[at + 1 : at + 2]] != ["numeral"]:
            parts.append([])
    return parts


def _quantity(terms: Sequence[Term], numbers: Numbers) -> Quantity | None:
    starts = [at for at, term in enumerate(terms) if term.kind in _QUANTITIES]
    if not starts:
        if nth := next((term.value for term in terms[:2] if term.kind == "ordinal"), None):
            return Quantity(nth, nth, nth, is_ordinal=True)
        return ONE if _is_singular(terms, numbers) else None
    run = _run(terms[starts[0] :])
    rest = terms[starts[0] + len(run) :]
    found = _value(run, numbers)
    second = next((at for at, term in enumerate(rest) if term.kind in _QUANTITIES), None)
    if second is not None and any(term.kind == "to" for term in rest[:second]):
        found = _range(run, _run(rest[second:]), numbers)
    low, high = next((term.value for term in terms if term.kind == "hedge"), (100, 100))
    if high is None:
        return replace(found, high=None)
    if found.low != found.high:
        return found
    return replace(found, low=-(-found.stated * low // 100), high=found.stated * high // 100)


def _run(terms: Sequence[Term]) -> list[Term]:
    """The terms of one number, with the "of a" of "a quarter of a million"."""
    length = 1
    for at, term in enumerate(terms[1:], 1):
        follows_a_scale = at == length and terms[at - 1].kind == "scale"
        if term.kind == "letter" and at == 1 and terms[0].kind == "number":
            return [terms[0], Term("scale", term.value)]
        if term.kind in ("scale", "plural") or (follows_a_scale and term.kind == "numeral"):
            length = at + 1
        elif term.kind not in ("word", "article") or at > length + 1:
            break
    return list(terms[:length])


def _value(run: Sequence[Term], numbers: Numbers) -> Quantity:
    first, *rest = run
    if first.kind in ("plural", "small"):
        low, high = numbers.vague[first.value] if first.kind == "plural" else first.value
        scale = 1
        for term in rest:
            scale *= _scale(term, numbers)
        return Quantity(low * scale, low * scale, (high + 1) * scale - 1, is_vague=True)
    # Each scale multiplies the smaller amounts before it: two lakh, fifty thousand.
    amounts: list[float] = []
    for term in run:
        if term.kind in _FIGURES:
            amounts.append(term.value)
        elif (scale := _scale(term, numbers)) > 1:
            larger = [amount for amount in amounts[:-1] if amount > scale]
            amounts = [*larger, (sum(amounts) - sum(larger) if amounts else 1) * scale]
    stated = round(min(sum(amounts), 1e18))
    return Quantity(stated, stated, stated)


def _scale(term: Term, numbers: Numbers) -> int:
    if term.kind == "plural":
        return numbers.scales.get(term.value, 1)
    return int(term.value) if term.kind == "scale" else 1


def _range(start: list[Term], end: list[Term], numbers: Numbers) -> Quantity:
    low, high = _value(start, numbers), _value(end, numbers)
    # Two to three thousand, and 2-3,000.
    if len(start) == 1:
        scaled = _value(start + (end[1:] or [Term("scale", 1000)]), numbers)
        low = scaled if high.stated / 10 < scaled.stated <= high.stated else low
    if high.stated < low.stated:
        return low
    return replace(low, high=high.high)


def _is_singular(terms: Sequence[Term], numbers: Numbers) -> bool:
    words = [term.value for term in terms if term.kind == "word"]
    if not numbers.plural_words.isdisjoint(words[-1:]):
        return False
    if any(term.kind == "article" for term in terms[:2]):
        return True
    return bool(words) and not words[-1].endswith(numbers.plural_endings)
