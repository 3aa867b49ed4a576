"""Sentences with their offsets.

Punctuation proposes boundaries within a paragraph. Clear ones are taken or dropped by rule, and
spaCy's statistical `senter` settles the rest ("... in the U.S. The ...", "U.S. Senate").
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from protestwire import settings
from protestwire.downloads import conda_package
from protestwire.text import abbreviations
from protestwire.text.paragraphs import Span, paragraphs

if TYPE_CHECKING:
    from spacy.language import Language

SPACY_MODEL, SPACY_MODEL_VERSION = "en_core_web_sm", "3.8.0"
# Text without punctuation is cut here, well inside what a full-text index takes.
LONGEST_SENTENCE = 5_000
# More than senter looks at, in characters on either side of a boundary.
CONTEXT = 120

_CANDIDATE = re.compile(
    r"""(?<![.!?…])(?P<mark>[.!?…．。]++)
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


def spacy_model_folder() -> Path:
    release = f"{SPACY_MODEL}-{SPACY_MODEL_VERSION}"
    package = conda_package(
        f"spacy-model-{SPACY_MODEL}={SPACY_MODEL_VERSION}",
        settings.cache() / release,
        data_only=True,
    )
    return package / "site-packages" / SPACY_MODEL / release


@cache
def _senter() -> "Language":
    import spacy

    unused = ["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer", "ner"]
    pipeline = spacy.load(spacy_model_folder(), exclude=unused)
    pipeline.enable_pipe("senter")
    return pipeline


def split_sentences(texts: Sequence[str]) -> list[list[Span]]:
    """For each text, trimmed (start, end) offsets that together cover all but its whitespace."""
    starts: list[list[int]] = []
    unsure: list[tuple[int, re.Match[str]]] = []
    for index, text in enumerate(texts):
        starts.append([])
        for paragraph in paragraphs(text):
            starts[index].append(paragraph[0])
            for candidate in _CANDIDATE.finditer(text, *paragraph):
                verdict = _judge(candidate)
                if verdict is Boundary.YES:
                    starts[index].append(_next_start(candidate))
                elif verdict is Boundary.UNSURE:
                    unsure.append((index, candidate))

    verdicts = _ask_spacy([candidate for _, candidate in unsure])
    for (index, candidate), is_boundary in zip(unsure, verdicts, strict=True):
        if is_boundary:
            starts[index].append(_next_start(candidate))
    return [list(_spans(text, sorted(found))) for text, found in zip(texts, starts, strict=True)]


def _judge(candidate: re.Match[str]) -> Boundary:
    before = candidate.string[max(candidate.pos, candidate.start() - 40) : candidate.start()]
    word = _NOT_IN_WORD.split(before)[-1]
    following = candidate["next"]
    # Not islower() of the first letter alone: "eBay" may open a sentence.
    if following.islower() and not following[0].isdigit():
        return Boundary.NO
    if not candidate["gap"] and not _is_joined_paragraph(word, candidate):
        return Boundary.NO
    if candidate["mark"] != ".":
        # "Yahoo! Japan", '"Why?" Ali asked' and an ellipsis may all go on.
        if candidate["closers"]:
            is_clear = candidate["openers"] or candidate["mark"][-1] not in "!?"
        else:
            is_clear = candidate["mark"] in "!?．。" and word.islower()
        return Boundary.YES if is_clear else Boundary.UNSURE
    if candidate["closers"] in ("", ")"):
        is_list_number = word == before and _LIST_NUMBER.fullmatch(word)
        if is_list_number or abbreviations.needs_more(word, following):
            return Boundary.NO
        if _INITIALS.fullmatch(word) or abbreviations.may_end_sentence(word):
            if abbreviations.opens_sentence(following):
                return Boundary.YES
            return Boundary.NO if len(word) == 1 else Boundary.UNSURE
    return Boundary.UNSURE if candidate["openers"] in ("(", "[") else Boundary.YES


def _is_joined_paragraph(word: str, candidate: re.Match[str]) -> bool:
    """Tells "hall.The" from "3.5", "Example.Com", "ASP.NET" and "U.S."."""
    following = candidate["next"]
    if re.search(r"[@/]|^www\.", word):
        return False
    if candidate["closers"] or candidate["openers"]:
        return following[0].isupper()
    if abbreviations.opens_sentence(following):
        return len(following) > 1 or (len(word) > 2 and "." not in word)
    is_name = re.fullmatch(r"(?!Com|Net|Org)[A-Z][a-z]+", following) is not None
    return is_name and len(word) > 2 and "." not in word


def _next_start(candidate: re.Match[str]) -> int:
    """In `more."Police` the straight quote closes if one is open, and else opens."""
    is_wedged = not candidate["gap"] and candidate["openers"].startswith('"')
    closes = is_wedged and candidate.string.count('"', candidate.pos, candidate.end()) % 2 == 1
    return candidate.end() + closes


def _ask_spacy(candidates: Sequence[re.Match[str]]) -> Iterator[bool]:
    """Whether senter starts a sentence anywhere between the mark and the next word."""
    contexts = []
    for candidate in candidates:
        text, start, end = candidate.string, candidate.pos, candidate.endpos
        before = " ".join(text[max(start, candidate.start() - CONTEXT) : candidate.end()].split())
        after = " ".join(text[candidate.end() : min(end, candidate.end() + CONTEXT)].split())
        earliest = len(before) - len(candidate["closers"])
        latest = len(before) + 1 + len(candidate["openers"])
        contexts.append((f"{before} {after}", (earliest, latest)))
    if contexts:
        for doc, (earliest, latest) in _senter().pipe(contexts, as_tuples=True):
            yield any(earliest <= sentence.start_char <= latest for sentence in doc.sents)


def _spans(text: str, starts: list[int]) -> Iterator[Span]:
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        for piece in _PIECE.finditer(text, start, end):
            yield piece.span()
