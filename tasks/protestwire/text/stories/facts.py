"""The same wording with other numbers, names or days: a template, filled in twice."""

from collections import Counter
from dataclasses import dataclass

from protestwire.lang.words import lower_case
from protestwire.text.stories.fingerprints import LANGUAGE, Fingerprint, WordedSentence

# A long story stays the same story when a toll is updated or a name corrected.
WORDS_PER_CORRECTION = 120
MOST_CORRECTIONS = 3
# Rewording hits some facts too.
REWORDINGS_PER_FACT = 5
LEAD_WORDS = 25
# Low, because a sentence full of facts keeps few of its pairs of words when they change.
SHARE_OF_PAIRS = 0.3

_WEEKDAYS = lower_case(LANGUAGE.calendar.weekdays)


@dataclass(frozen=True)
class _Change:
    """A word of a shared sentence that the other text lacks."""

    kind: str
    is_in_lead: bool
    # The two words before it and the two after it, each with its kind.
    places: set[tuple[str, ...]]


def tell_other_facts(
    one: Fingerprint, other: Fingerprint, *, same_day: bool, is_brief: bool
) -> bool:
    """A fact counts only if it is replaced by one of its kind, not if it is dropped or added."""
    alike = _sentences_like(one, other), _sentences_like(other, one)
    changes, other_changes = _changes(alike[0], other, is_brief), _changes(alike[1], one, is_brief)
    a, b = _replaced(changes, other_changes), _replaced(other_changes, changes)
    replaced = Counter(change.kind for change in a) & Counter(change.kind for change in b)
    if not replaced:
        return False
    if is_brief or replaced["weekday"]:
        return True

    words = [[word for sentence in side for word in sentence.words] for side in alike]
    numbers = min(sum(map(_is_number, side)) for side in words)
    if replaced["number"] and not same_day and 3 * replaced["number"] >= numbers:
        return True
    corrections = min(MOST_CORRECTIONS, min(map(len, words)) // WORDS_PER_CORRECTION)
    # The lead says which event it is. Only one of its numbers may be corrected.
    in_lead = Counter(change.kind for change in a if change.is_in_lead)
    in_lead &= Counter(change.kind for change in b if change.is_in_lead)
    if in_lead["name"] or in_lead["number"] > 1:
        corrections = 0
    rewordings = min(sum(c.kind == "wording" for c in side) for side in (changes, other_changes))
    return replaced.total() > corrections + rewordings // REWORDINGS_PER_FACT


def _sentences_like(text: Fingerprint, other: Fingerprint) -> list[WordedSentence]:
    return [
        s for s in text.sentences if len(s.pairs & other.pairs) >= SHARE_OF_PAIRS * len(s.pairs)
    ]


def _changes(sentences: list[WordedSentence], other: Fingerprint, is_brief: bool) -> list[_Change]:
    known = set(other.words)
    unmatched_numbers = Counter(filter(_is_number, other.words))
    changes = []
    seen = 0
    for sentence in sentences:
        for index, word in enumerate(sentence.words):
            if _is_number(word):
                unmatched_numbers[word] -= 1
                kind = "number" if unmatched_numbers[word] < 0 else None
            elif word in known:
                kind = None
            elif word in _WEEKDAYS:
                kind = "weekday"
            elif _may_be_name(sentence.written[index], bool(index or not seen), is_brief):
                kind = "name"
            else:
                kind = "wording"
            if kind:
                before = map(_masked, sentence.words[max(0, index - 2) : index])
                after = map(_masked, sentence.words[index + 1 : index + 3])
                places = {(kind, "<", *before), (kind, ">", *after)}
                changes.append(_Change(kind, seen < LEAD_WORDS, places))
        seen += len(sentence.words)
    return changes


def _replaced(changes: list[_Change], other_changes: list[_Change]) -> list[_Change]:
    places = {place for change in other_changes for place in change.places}
    return [change for change in changes if change.kind != "wording" and change.places & places]


def _may_be_name(word: str, capital_counts: bool, is_brief: bool) -> bool:
    """A brief gets the doubt: words that open a sentence, and scripts without capitals."""
    return not word[0].islower() if is_brief else capital_counts and word[0].isupper()


def _masked(word: str) -> str:
    return "" if _is_number(word) else word


def _is_number(word: str) -> bool:
    return word[0].isdigit() or word in LANGUAGE.reprint_words.quantities
