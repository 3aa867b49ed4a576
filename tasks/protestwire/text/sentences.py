"""Sentences with their offsets.

Punctuation proposes boundaries within a paragraph. Clear ones are taken or dropped by rule, and
spaCy's statistical `senter` settles the rest ("... in the U.S. The ...", "U.S. Senate").
"""

import logging
import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from protestwire.lang.base import Language
from protestwire.lang.words import SentenceWords
from protestwire.text.paragraphs import Span, paragraphs

log = logging.getLogger(__name__)

# Text without punctuation is cut here, well inside what a full-text index takes.
LONGEST_SENTENCE = 5_000
# A longer run of it is a dump and no story, and would hold up the coder for minutes.
MOST_PIECES = 20
# More than senter looks at, in characters on either side of a boundary.
CONTEXT = 120
_CASE_SAMPLE, _ODD_LETTERS = 2_000, 0.003
# So many capitals before small letters are more than the odd ones in any sample.
_PLAINLY_MIXED = re.compile(
    rf"(?>.*?[A-Z][a-z]){{{int(_ODD_LETTERS * _CASE_SAMPLE) + 1}}}", re.DOTALL
)

_CANDIDATE = re.compile(
    r"""(?<![.!?…])(?P<mark>[.!?…．。।۔؟]++)
    (?P<closers>(?:[”’)\]»]|["'](?!\w)|\s[”»]|\s["'](?=\s|$))*+)
    (?P<notes>(?:\[\d{1,3}\])*+)
    (?P<gap>\s*+)(?=(?P<openers>(?:[-–—]\s)?["'“‘(\[«]{0,3})(?P<next>[\w$£€#@][\w.]{0,30}))""",
    re.VERBOSE,
)
_NOT_IN_WORD = re.compile(r"[^\w.@/&'’]+['’]*|^['’]+")
_LIST_NUMBER = re.compile(r"\d{1,2}|[IVX]{1,4}")
_INITIALS = re.compile(r"(?:[A-Za-z]{1,2}\.)*[A-Za-z]")
_PIECE = re.compile(
    rf"\S(?:.{{0,{LONGEST_SENTENCE - 2}}}\S(?!\S)|\S{{0,{LONGEST_SENTENCE - 1}}})", re.DOTALL
)


class Boundary(Enum):
    YES = auto()
    NO = auto()
    UNSURE = auto()


def split_sentences(texts: Sequence[str], language: Language) -> list[list[Span]]:
    """For each text, trimmed (start, end) offsets. Short of a dump, they cover all its words."""
    starts: list[list[int]] = []
    unsure: list[tuple[int, re.Match[str]]] = []
    for index, text in enumerate(texts):
        starts.append([])
        is_caseless = _is_caseless(text)
        for paragraph in paragraphs(text, language):
            starts[index].append(paragraph[0])
            for candidate in _CANDIDATE.finditer(text, *paragraph):
                judge = _judge_caseless if is_caseless else _judge
                verdict = judge(candidate, language.sentence_words)
                if verdict is Boundary.YES:
                    starts[index].append(_next_start(candidate))
                elif verdict is Boundary.UNSURE:
                    unsure.append((index, candidate))

    verdicts = _ask_spacy([candidate for _, candidate in unsure], language)
    for (index, candidate), is_boundary in zip(unsure, verdicts, strict=True):
        if is_boundary:
            starts[index].append(_next_start(candidate))
    return [list(_spans(text, sorted(found))) for text, found in zip(texts, starts, strict=True)]


def _is_caseless(text: str) -> bool:
    """Whether it is all in one case, but for the odd letter such as a scraper's "IST"."""
    sample = text[:_CASE_SAMPLE]
    if _PLAINLY_MIXED.match(sample):
        return False
    upper, lower = sum(map(str.isupper, sample)), sum(map(str.islower, sample))
    return min(upper, lower) < _ODD_LETTERS * max(upper, lower)


def _words_before(candidate: re.Match[str]) -> tuple[str, str]:
    """Some text before the mark, and its last word."""
    before = candidate.string[max(candidate.pos, candidate.start() - 40) : candidate.start()]
    return before, _NOT_IN_WORD.split(before)[-1]


def _judge_caseless(candidate: re.Match[str], words: SentenceWords) -> Boundary:
    """With no capitals to go by, and senter needs them, a full stop ends all but abbreviations."""
    before, word = _words_before(candidate)
    word, following = word.lower(), candidate["next"].capitalize()
    opens = following in words.openers
    if not candidate["gap"]:
        ends = opens and len(following) > 1 and word.isalpha() and len(word) > 2
    elif candidate["mark"] != ".":
        # '"why?" ali asked' goes on.
        is_plain = candidate["mark"] in "!?．。।۔؟" and not candidate["closers"]
        ends = is_plain or bool(candidate["openers"]) or (opens and not candidate["closers"])
    elif candidate["closers"] not in ("", ")"):
        ends = True
    elif _needs_more(word.capitalize(), following, words) or (
        word == before.lower() and _LIST_NUMBER.fullmatch(word.upper())
    ):
        ends = False
    elif _INITIALS.fullmatch(word) or word in words.may_end_sentence:
        # "in the u.s. on monday"
        ends = following.lower() in words.caseless_openers
    else:
        ends = True
    return Boundary.YES if ends else Boundary.NO


def _judge(candidate: re.Match[str], words: SentenceWords) -> Boundary:
    before, word = _words_before(candidate)
    following = candidate["next"]
    # Not islower() of the first letter alone: "eBay" may open a sentence.
    if following.islower() and not following[0].isdigit():
        return Boundary.NO
    if not candidate["gap"] and not _is_joined_paragraph(word, candidate, words):
        return Boundary.NO
    if candidate["mark"] != ".":
        # "Yahoo! Japan", '"Why?" Ali asked' and an ellipsis may all go on.
        if candidate["closers"]:
            is_clear = candidate["openers"] or candidate["mark"][-1] not in "!?"
        else:
            is_clear = candidate["mark"] in "।۔؟" or (
                candidate["mark"] in "!?．。" and word.islower()
            )
        return Boundary.YES if is_clear else Boundary.UNSURE
    if candidate["closers"] in ("", ")"):
        is_list_number = word == before and _LIST_NUMBER.fullmatch(word)
        if is_list_number or _needs_more(word, following, words):
            return Boundary.NO
        if _INITIALS.fullmatch(word) or word.lower() in words.may_end_sentence:
            if following in words.openers:
                return Boundary.YES
            return Boundary.NO if len(word) == 1 else Boundary.UNSURE
    return Boundary.UNSURE if candidate["openers"] in ("(", "[") else Boundary.YES


def _needs_more(word: str, following: str, words: SentenceWords) -> bool:
    """Whether `word` is an abbreviation that belongs with what follows it."""
    if word.lower() in words.before_number and following[0].isdigit():
        return True
    if word in words.before_name:
        return following not in words.openers or following in words.openers_after_title
    is_initial = len(word) == 1 and word.isupper()
    return word.lower() in words.before_anything and not is_initial


def _is_joined_paragraph(word: str, candidate: re.Match[str], words: SentenceWords) -> bool:
    """Tells "hall.The" from "3.5", "Example.Com", "ASP.NET" and "U.S."."""
    following = candidate["next"]
    if re.search(r"[@/]|^www\.", word):
        return False
    if candidate["closers"] or candidate["openers"]:
        return following[0].isupper()
    if following in words.openers:
        return len(following) > 1 or (len(word) > 2 and "." not in word)
    is_name = re.fullmatch(r"(?!Com|Net|Org)[A-Z][a-z]+", following) is not None
    return is_name and len(word) > 2 and "." not in word


def _next_start(candidate: re.Match[str]) -> int:
    """In `more."Police` the straight quote closes if one is open, and else opens."""
    is_wedged = not candidate["gap"] and candidate["openers"].startswith('"')
    closes = is_wedged and candidate.string.count('"', candidate.pos, candidate.end()) % 2 == 1
    return candidate.end() + closes


def _ask_spacy(candidates: Sequence[re.Match[str]], language: Language) -> Iterator[bool]:
    """Whether senter starts a sentence anywhere between the mark and the next word."""
    contexts, gaps = [], []
    for candidate in candidates:
        text, start, end = candidate.string, candidate.pos, candidate.endpos
        before = " ".join(text[max(start, candidate.start() - CONTEXT) : candidate.end()].split())
        after = " ".join(text[candidate.end() : min(end, candidate.end() + CONTEXT)].split())
        earliest = len(before) - len(candidate["closers"])
        latest = len(before) + 1 + len(candidate["openers"])
        contexts.append(f"{before} {after}")
        gaps.append((earliest, latest))
    found = language.pipeline.sentence_starts(contexts)
    for starts, (earliest, latest) in zip(found, gaps, strict=True):
        yield any(earliest <= start <= latest for start in starts)


def _spans(text: str, starts: list[int]) -> Iterator[Span]:
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        pieces = [piece.span() for piece in _PIECE.finditer(text, start, end)]
        if len(pieces) > MOST_PIECES:
            log.warning(
                "A text goes on for %s characters without a sentence's end. Only the first %s of "
                "them are classified. They begin: %s",
                f"{end - start:,}",
                f"{MOST_PIECES * LONGEST_SENTENCE:,}",
                " ".join(text[start : start + 60].split()),
            )
        yield from pieces[:MOST_PIECES]
