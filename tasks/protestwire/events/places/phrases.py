"""Gives each of a sentence's places its role, and drops names that are not places."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise

from protestwire.events.entities import Entity
from protestwire.events.places import gazetteer, vocabulary
from protestwire.events.places.chains import Phrase, chain_names, has_unit
from protestwire.events.places.hints import Hints, is_telling
from protestwire.events.places.mentions import Mention, Sentence
from protestwire.events.places.place import Place
from protestwire.events.places.roles import Role, cue_before, is_far_from, role_of
from protestwire.events.places.spelling import word_set

_LONGEST_GAP = 7
_SMALLEST_WITHOUT_A_CUE = 4.0
_LISTED = vocabulary.DESCRIPTIONS | vocabulary.UNITS | word_set(", ) in of and &")


def find_phrases(
    sentence: Sentence,
    entities: Sequence[Entity],
    hints: Hints,
    implied: Callable[[Mention], Place | None],
) -> list[Phrase]:
    """`implied` tells what "here" and a bare "the capital" mean."""
    judged = []
    for phrase in chain_names(sentence, hints, implied):
        first, last = phrase.mentions[0], phrase.mentions[-1]
        role = role_of(sentence, first, last, phrase.place.precision == "country")
        if first.kind == "demonym" and first is last and not has_unit(sentence, first):
            role = min(role, Role.NAMED)
        if role == Role.NAMED and _is_government(sentence, phrase):
            role = Role.ELSEWHERE
        place = phrase.place
        if is_far_from(sentence, first):
            place = gazetteer.country(place.country_code) or place
        judged.append(Phrase(phrase.mentions, place, role))
    return [
        each for each in _with_lists(sentence, judged) if _is_credible(sentence, each, entities)
    ]


def _is_government(sentence: Sentence, phrase: Phrase) -> bool:
    """As in "Washington condemned the attack"."""
    is_capital = phrase.place == gazetteer.capital(phrase.place.country_code)
    return is_capital and sentence.word(phrase.mentions[-1].last) in vocabulary.SPEECH


def _with_lists(sentence: Sentence, phrases: list[Phrase]) -> list[Phrase]:
    """A list has an "and" or two commas, and its members share the role of the first."""
    start = 0
    for number, (left, right) in enumerate(pairwise(list(phrases)), start=1):
        first, last = right.mentions[0], right.mentions[-1]
        between = range(left.mentions[-1].last, first.first)
        words = [sentence.lower[position] for position in between]
        # Towns that the gazetteer lacks do not break a list.
        is_adjacent = len(words) <= _LONGEST_GAP and all(
            sentence.lower[position] in _LISTED or sentence.is_capitalised(position)
            for position in between
        )
        is_subject = sentence.word(last.last) in vocabulary.SPEECH | vocabulary.MISSIONS
        goes_on = sentence.word(last.last) == "and" and left.place.precision == "city"
        if not is_adjacent or is_subject or (first is last and first.kind == "demonym"):
            start = number
        elif "and" in words or ("," in words and (start < number - 1 or goes_on)):
            for member in range(start + 1, number + 1):
                phrases[member] = replace(phrases[member], role=phrases[start].role, is_listed=True)
            if "and" in words:
                start = number
        elif "," not in words:
            start = number
    return phrases


def _is_credible(sentence: Sentence, phrase: Phrase, entities: Sequence[Entity]) -> bool:
    """A lone name may be a person's or a common word, unless its wording says otherwise."""
    mention = phrase.mentions[0]
    if len(phrase.mentions) > 1 or mention.kind != "name" or mention.unit:
        return True
    if phrase.is_listed and phrase.role >= Role.LIKELY:
        return True
    offset = sentence.offsets[mention.first]
    label = next((each.label for each in entities if each.start <= offset < each.end), None)
    cue = cue_before(sentence, mention)
    if phrase.role == Role.STATED or sentence.word(cue) in vocabulary.LOCATIVES:
        is_direct = "," not in sentence.lower[max(0, cue) : mention.first]
        is_owner = sentence.word(mention.last) == "'s"
        if is_direct and not is_owner:
            return True
    if mention.key in vocabulary.ALSO_WORDS:
        return label == "GPE" and mention.first > 0
    if mention.candidates[0].weight < _SMALLEST_WITHOUT_A_CUE:
        return False
    if sentence.word(mention.last) in vocabulary.VENUES and label != "PERSON":
        return True
    is_speaker = sentence.word(mention.last) in vocabulary.SPEECH
    return is_telling(sentence, mention) or (label in ("GPE", "LOC") and not is_speaker)
