"""Articles' words as places in those articles, so that only whoever has them can read them.

A phrase is a list of pieces. A piece is `[article_id, start, end]`, with the name of a change of
case if it needs one, or a string: spaces, and words that a person typed and no article has.
"""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

Piece = str | list[Any]

# A longer phrase that a person typed may have been copied.
LONGEST_OWN_PHRASE = 3
WORDS_TO_SEARCH = 5

_CASES: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "upper": str.upper,
    "title": str.title,
    "capitalize": str.capitalize,
}
_TOKEN = re.compile(r"\w+|\W")


class Quoter:
    def __init__(self, words_of: Callable[[str], str | None]) -> None:
        self._words_of = lru_cache(200)(lambda article_id: words_of(article_id) or "")
        # This is the one letter whose lower case is longer.
        self._lower = lru_cache(200)(lambda key: self._words_of(key).replace("İ", "I").lower())
        # Those that a piece points into, or that are needed for another reason.
        self.needed: set[str] = set()

    def checksum(self, article_id: str) -> str:
        return hashlib.sha256(self._words_of(article_id).encode()).hexdigest()

    def whole(self, text: str, article_ids: Sequence[str]) -> list[Piece] | None:
        """None unless one of them has all of it."""
        piece = self._find(text, article_ids)
        return self._noted([piece]) if piece else None

    def in_pieces(
        self, text: str, article_ids: Sequence[str], *, may_spell: bool
    ) -> list[Piece] | None:
        """None if it has a word that none of them has, unless that may be spelt out."""
        if found := self.whole(text, article_ids):
            return found
        pieces = list(self._pieces(_TOKEN.findall(text), article_ids))
        spells = any(isinstance(piece, str) and piece[0].isalnum() for piece in pieces)
        return self._noted(pieces) if may_spell or not spells else None

    def read(self, pieces: Sequence[Piece]) -> str:
        return "".join(one if isinstance(one, str) else self._text_at(*one) for one in pieces)

    def _text_at(self, article_id: str, start: int, end: int, case: str | None = None) -> str:
        text = self._words_of(article_id)[start:end]
        return _CASES[case](text) if case else text

    def _pieces(self, tokens: Sequence[str], article_ids: Sequence[str]) -> Iterator[Piece]:
        at = 0
        while at < len(tokens):
            piece: Piece = tokens[at]
            end = at + 1
            for stop in range(at + 1, len(tokens) + 1) if tokens[at][0].isalnum() else ():
                if not (longer := self._find("".join(tokens[at:stop]), article_ids)):
                    break
                piece, end = longer, stop
            yield piece
            at = end

    def _find(self, text: str, article_ids: Sequence[str]) -> list[Any] | None:
        for article_id in article_ids:
            if (start := self._words_of(article_id).find(text)) >= 0:
                return [article_id, start, start + len(text)]
        for article_id in article_ids:
            if (start := self._lower(article_id).find(text.lower())) >= 0:
                for case in _CASES:
                    if self._text_at(article_id, start, start + len(text), case) == text:
                        return [article_id, start, start + len(text), case]
        return None

    def _noted(self, pieces: list[Piece]) -> list[Piece]:
        self.needed.update(piece[0] for piece in pieces if isinstance(piece, list))
        return pieces


def windows(text: str) -> list[str]:
    """By which an article is found that a typed phrase was copied from."""
    words = text.split()
    starts = range(max(len(words) - WORDS_TO_SEARCH, 0) + 1)
    is_long = len(words) > LONGEST_OWN_PHRASE
    return [" ".join(words[at : at + WORDS_TO_SEARCH]) for at in starts if is_long]
