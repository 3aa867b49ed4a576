"""A phrase as a row of terms, by a language's word lists. Nothing here knows a language."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from protestwire.lang.calendar import folded
from protestwire.lang.words import Numbers

# No date or number takes more, and it bounds the size of a figure.
LONGEST_PHRASE = 200

_GROUPED = r"[0-9]{1,3}(?:(?:,[0-9]{2})*(?:[,.] ?| )[0-9]{3})+(?![0-9])"
_FIGURE = r"[0-9]+(?:[.,][0-9]{1,2}(?![0-9]))?"
_TOKEN = re.compile(rf"{_GROUPED}|{_FIGURE}|[^\W\d_]+|\+|(?<=[0-9]) ?- ?(?=[0-9])")
_DASHES = str.maketrans("‐‑–—−", "-----")


class Term(NamedTuple):
    """The kind of a word that is in no list is `word`, and that of digits is `number`."""

    kind: str
    value: Any = None


class Lexicon:
    """Of two entries that are spelt alike, the later holds."""

    def __init__(self, numbers: Numbers, entries: Iterable[tuple[str, Term]]) -> None:
        self._numbers = numbers
        common = [
            *valued("numeral", numbers.words),
            *valued("ordinal", numbers.ordinals),
            *listed("article", numbers.articles),
            *listed("and", numbers.and_words),
            *listed("to", numbers.to_words),
        ]
        self._terms = {_tokens(text) or (text,): term for text, term in [*common, *entries]}
        self._longest = max(map(len, self._terms))

    def terms_in(self, phrase: str) -> list[Term]:
        terms: list[Term] = []
        for term in self._looked_up(_tokens(phrase[:LONGEST_PHRASE])):
            last = terms[-1] if terms else Term("")
            is_ending = term.kind == "word" and term.value in self._numbers.ordinal_endings
            if last.kind == "number" and is_ending:
                terms[-1] = Term("ordinal", last.value)
            elif last.kind == "numeral" and term.kind in ("numeral", "ordinal"):
                is_compound = last.value >= 20 and last.value % 10 == 0 and term.value < 10
                terms[-1:] = (
                    [Term(term.kind, last.value + term.value)] if is_compound else [last, term]
                )
            else:
                terms.append(term)
        return terms

    def _looked_up(self, tokens: tuple[str, ...]) -> Iterator[Term]:
        while tokens:
            lengths = range(min(self._longest, len(tokens)), 0, -1)
            length = next((one for one in lengths if tokens[:one] in self._terms), 1)
            yield self._terms.get(tokens[:length]) or self._unlisted(tokens[0])
            tokens = tokens[length:]

    @staticmethod
    def _unlisted(token: str) -> Term:
        if token[0] not in "0123456789":
            return Term("word", token)
        *groups, last = re.split("[., ]+", token)
        # Whichever mark it is, three digits after it are thousands.
        if groups and len(last) < 3:
            return Term("number", float(f"{''.join(groups)}.{last}"))
        return Term("number", int("".join([*groups, last])))


def listed(kind: str, words: Iterable[str]) -> list[tuple[str, Term]]:
    return [(word, Term(kind)) for word in words]


def valued(kind: str, words: Mapping[str, object]) -> list[tuple[str, Term]]:
    return [(word, Term(kind, value)) for word, value in words.items()]


def _tokens(text: str) -> tuple[str, ...]:
    plain = " ".join(folded(text).translate(_DASHES).split())[:LONGEST_PHRASE]
    return tuple(token.strip() for token in _TOKEN.findall(plain))
