"""A text as the coder reads it: words with their offsets, and the tokens that stand for them."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from tokenizers import Tokenizer

LONGEST_WINDOW = 128
MOST_TOKENS_PER_WORD = 8
TITLE = -1
# The encoder may be blind to case, so the head is told. The last is for text in one case only.
LOWER, CAPITALISED, UPPER, NUMBER, CASELESS = SHAPES = range(5)

_WORD = re.compile(r"\d+(?:[.,]\d+)+|\w+|[^\w\s]")


@dataclass(frozen=True)
class CoderSentence:
    position: int
    words: Sequence[str]
    offsets: Sequence[tuple[int, int]]
    shapes: Sequence[int]


@dataclass(frozen=True)
class TokenWindow:
    ids: list[int]
    # Where each word's first token is.
    starts: list[int]


def read_sentences(
    title: str | None, sentences: Sequence[str], chosen: Container[int] | None = None
) -> list[CoderSentence]:
    """The title comes first. Sentences without words are left out, as are those not chosen."""
    whole = "".join(sentences)
    is_caseless = whole.islower() or whole.isupper()
    read = []
    for position, text in enumerate([title or "", *sentences], TITLE):
        is_wanted = chosen is None or position == TITLE or position in chosen
        if matches := is_wanted and list(_WORD.finditer(text)):
            words = [match.group() for match in matches]
            shapes = [shape_of(word, is_caseless) for word in words]
            read.append(CoderSentence(position, words, [m.span() for m in matches], shapes))
    return read


def shape_of(word: str, is_caseless: bool) -> int:
    if word[0].isdigit():
        return NUMBER
    if is_caseless:
        return CASELESS
    if word[0].isupper():
        return UPPER if word.isupper() and len(word) > 1 else CAPITALISED
    return LOWER


class WordTokeniser:
    """Word by word, since the tokeniser gives no offsets."""

    def __init__(self, definition: str) -> None:
        self._compiled = Tokenizer.from_str(definition).compile()
        self._tokens = lru_cache(200_000)(self._tokenised)
        self._opening, self._closing = self._encoded("")

    def windows(self, sentence: CoderSentence) -> Iterator[TokenWindow]:
        """One, unless the sentence is too long for it."""
        held: list[list[int]] = []
        length = 2
        for tokens in map(self._tokens, sentence.words):
            if length + len(tokens) > LONGEST_WINDOW:
                yield self._window(held)
                held, length = [], 2
            held.append(tokens)
            length += len(tokens)
        yield self._window(held)

    def _window(self, words: list[list[int]]) -> TokenWindow:
        ids = [self._opening, *(token for word in words for token in word), self._closing]
        return TokenWindow(ids, list(accumulate(map(len, words[:-1]), initial=1)))

    def _tokenised(self, word: str) -> list[int]:
        # A word that the tokeniser drops, such as a soft hyphen, still needs a place.
        return self._encoded(f" {word}")[1:-1][:MOST_TOKENS_PER_WORD] or [self._closing]

    def _encoded(self, text: str) -> list[int]:
        (encoding,) = self._compiled.encode_batch([text], padding=None, truncation=None)
        return list(encoding.ids)
