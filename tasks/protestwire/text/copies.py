"""Finding the sentences that are printings of one another."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, combinations, pairwise

# Shorter sentences resemble each other by chance. They are copies only word for word.
FEWEST_WORDS = 6
# Twice the pairs of neighbouring words that two sentences share, over the pairs of both.
LEAST_LIKENESS = 0.7
# A long sentence with an updated toll is the same one. A short one tells of another event.
WORDS_PER_CORRECTION = 20
# A pair of words in more sentences than this suggests no copy, and following it takes too long.
MOST_SENTENCES_PER_PAIR = 100

_WORD = re.compile(r"\w+")

Copies = dict[str, set[str]]


def words_of(text: str) -> list[str]:
    """As `sentence_key` sees them."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold()) or [text]


def find_copies(texts: Iterable[str]) -> Copies:
    """Each text's copies among the texts, itself included."""
    printings: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for text in dict.fromkeys(texts):
        printings[tuple(words_of(text))].append(text)
    copies = {text: set(same) for same in printings.values() for text in same}
    long = [words for words in printings if len(words) >= FEWEST_WORDS]
    for first, second in _alike(long):
        for one in printings[long[first]]:
            for other in printings[long[second]]:
                if not _tell_other_facts(one, other):
                    copies[one].add(other)
                    copies[other].add(one)
    return copies


def copy_groups(texts: Iterable[str]) -> dict[str, str]:
    """For each text, the first in sorted order of those that a chain of copies leads to."""
    copies = find_copies(texts)
    groups: dict[str, str] = {}
    for first in sorted(copies):
        waiting = [first]
        while waiting:
            if (text := waiting.pop()) not in groups:
                groups[text] = first
                waiting.extend(copies[text])
    return groups


def are_copies(one: str, other: str) -> bool:
    return other in find_copies([one, other])[one]


def positions_of(text: str, sentences: Sequence[str]) -> list[int]:
    """Where an article has the sentence word for word, or else lightly edited."""
    if same := [at for at, sentence in enumerate(sentences) if sentence == text]:
        return same
    copies = find_copies([text, *sentences])[text]
    return [at for at, sentence in enumerate(sentences) if sentence in copies]


def _alike(sentences: list[tuple[str, ...]]) -> set[tuple[int, int]]:
    """Prefix filtering: two sets that are this alike share one of their rarest members."""
    numbers: dict[tuple[str, str], int] = {}
    pairs = [
        {numbers.setdefault(pair, len(numbers)) for pair in pairwise(("", *words, ""))}
        for words in sentences
    ]
    counts = Counter(chain.from_iterable(pairs))
    holders = defaultdict(list)
    for index, own in enumerate(pairs):
        fewest_shared = math.floor(len(own) * LEAST_LIKENESS / (2 - LEAST_LIKENESS))
        rarest = sorted(sorted(own), key=counts.__getitem__)[: len(own) - fewest_shared + 1]
        for pair in rarest:
            if 1 < counts[pair] <= MOST_SENTENCES_PER_PAIR:
                holders[pair].append(index)
    return {
        (a, b)
        for indexes in holders.values()
        for a, b in combinations(indexes, 2)
        if 2 * len(pairs[a] & pairs[b]) >= LEAST_LIKENESS * (len(pairs[a]) + len(pairs[b]))
    }


def _tell_other_facts(one: str, other: str) -> bool:
    """Whether names or numbers were replaced, and not merely added or dropped."""
    words, other_words = words_of(one), words_of(other)
    replaced = min(len(_facts(one) - set(other_words)), len(_facts(other) - set(words)))
    return replaced > min(len(words), len(other_words)) // WORDS_PER_CORRECTION


def _facts(text: str) -> set[str]:
    written = _WORD.findall(unicodedata.normalize("NFKC", text))
    names = [word for word in written[1:] if word.istitle()]
    numbers = [word for word in written if any(map(str.isdigit, word))]
    return {word.casefold() for word in names + numbers}
