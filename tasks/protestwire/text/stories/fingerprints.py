"""A text as the words that reprints are judged by, and the keys that it is indexed under.

Keys are stored. A change here needs a migration that queues every article again.
"""

import hashlib
import re
import unicodedata
import zlib
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

from protestwire import lang

# Of a longer text, only the two ends are read.
HEAD_CHARACTERS = 40_000
TAIL_CHARACTERS = 10_000

WORDS_PER_SHINGLE = 4
MOST_KEYS = 12
# The opening has keys of its own, since it outlives cuts and no footer can outweigh it.
OPENING_SHINGLES = 40
MOST_OPENING_KEYS = 6

NUMBER = "#"

# The same for every text, or a copy whose language is mistaken would have other keys.
LANGUAGE = lang.default()
_DIGITS = {word: str(value) for word, value in LANGUAGE.numbers.words.items() if 2 <= value <= 20}
_NOTICE = re.compile(LANGUAGE.reprint_words.notice, re.VERBOSE)
_NO_TITLE = "".join(rf"(?<!\b{title}\.)" for title in sorted(LANGUAGE.reprint_words.titles))

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_PUNCTUATION = r"\s!-/:-@\[-`{-\xbf\u02bc\u060c\u061f\u06d4\u0964\u2000-\u2bff\u3000-\u303f\ufffd"
# Not \w, which leaves out the vowel signs of Indian scripts.
_WORD = re.compile(rf"\d+(?:[.,]\d+)*|[^{_PUNCTUATION}{_UNSPACED}\d]+|[{_UNSPACED}]")
_WRAP = re.compile(r"\n(?<![.!?\n]\n) ?(?=[a-z\d])")
_SENTENCE_END = re.compile(
    rf"""((?:[.!?\u061f\u06d4\u0964](?<!\b[A-Z]\.){_NO_TITLE}
            ["'`”’»)]*\s+(?![\sa-z\d]))|。)""",
    re.VERBOSE,
)
_DATELINE = re.compile(
    r"""(?: (?P<place>[A-Z][A-Z.'’-]{2,}(?:\ [A-Z.'’-]+){0,3}) (?:,\ [\w.\ ]{1,20}){0,3}
            \ ?(?:\([^()]{1,40}\))?
          | (?P<town>(?:[A-Z][\w.'’-]*,?\ ){1,4}(?:\d+\ )?)? \([^()]{1,40}\) )
        \ ?(?::|[–—]|--|-\ )\s*""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class WordedSentence:
    written: list[str]
    words: list[str]
    is_finished: bool

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        """Neighbouring words. Numbers are masked, so that a template matches its next use."""
        masked = [NUMBER if word[0].isdigit() else word for word in self.words]
        return set(pairwise(masked)) or {(masked[0], "")}


@dataclass(frozen=True)
class Fingerprint:
    sentences: list[WordedSentence]
    place: str | None

    @cached_property
    def words(self) -> list[str]:
        return [word for sentence in self.sentences for word in sentence.words]

    @cached_property
    def pairs(self) -> set[tuple[str, str]]:
        return set(chain.from_iterable(sentence.pairs for sentence in self.sentences))


def fingerprint(text: str) -> Fingerprint:
    """Without case, punctuation, the dateline and the publisher's notices."""
    if len(text) > HEAD_CHARACTERS + TAIL_CHARACTERS:
        text = f"{text[:HEAD_CHARACTERS]}\n{text[-TAIL_CHARACTERS:]}"
    text = _WRAP.sub(" ", unicodedata.normalize("NFKC", text))
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    sentences: list[WordedSentence] = []
    place = None
    for line in lines:
        if len(sentences) < 4 and (dateline := _DATELINE.match(line)):
            place = (dateline["place"] or dateline["town"] or "").lower().strip(", ") or place
            line = line[dateline.end() :]
        found = _sentences(line)
        kept = [s for s in found if not _NOTICE.search(f" {' '.join(s.words)} ")]
        # A paragraph that is largely notices is one, unless it is the whole text.
        if len(lines) == 1 or 3 * len(kept) > 2 * len(found):
            sentences += kept
    return Fingerprint(sentences, place)


def _sentences(line: str) -> list[WordedSentence]:
    """Rough, but quick and independent of any model."""
    pieces = _SENTENCE_END.split(f"{line} ")
    sentences = []
    for index in range(0, len(pieces), 2):
        if written := _WORD.findall(pieces[index]):
            lowered = " ".join(written).lower().replace(",", "").split()
            words = [_DIGITS.get(word, word) for word in lowered]
            is_finished = index + 1 < len(pieces) or line.endswith(".")
            sentences.append(WordedSentence(written, words, is_finished))
    return sentences


def keys(text: Fingerprint) -> list[int]:
    """A bottom-k MinHash of runs of long words, which seldom recur by chance."""
    if not text.words:
        return []
    long = [word for word in text.words if len(word) > 3 or not word.isascii() or word.isdigit()]
    runs = zip(*(long[start:] for start in range(WORDS_PER_SHINGLE)), strict=False)
    shingles = [" ".join(run).encode() for run in runs]
    chosen = {
        *_smallest(shingles, MOST_KEYS),
        *_smallest(shingles[:OPENING_SHINGLES], MOST_OPENING_KEYS),
        # Exact copies meet under this one, however crowded the others are.
        " ".join(text.words).encode(),
    }
    digests = (hashlib.blake2b(shingle, digest_size=8).digest() for shingle in chosen)
    return sorted({int.from_bytes(digest, "big", signed=True) for digest in digests})


def _smallest(shingles: list[bytes], most: int) -> list[bytes]:
    ranked = sorted(dict.fromkeys(shingles), key=zlib.crc32)
    return ranked[: min(most, 1 + len(shingles) // 4)]
