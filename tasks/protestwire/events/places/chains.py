"""Joins a sentence's names into phrases, such as "Kandahar, southern Afghanistan"."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from protestwire.events.places import gazetteer, vocabulary
from protestwire.events.places.choice import choose, holds, is_contradicted
from protestwire.events.places.hints import Hints
from protestwire.events.places.mentions import Mention, Sentence
from protestwire.events.places.place import Place
from protestwire.events.places.roles import Role
from protestwire.events.places.spelling import word_set

SPECIFICITY = {"country": 0, "region": 1, "city": 2}
_LINKS = vocabulary.DESCRIPTIONS | vocabulary.UNITS | word_set(", ( in of near 's outside")
_PREPOSITIONS = word_set("in near outside")
_LONGEST_LINK = 7


@dataclass(frozen=True)
class Phrase:
    """`is_listed`: it continues a list, as "Prague" does in "Warsaw and Prague"."""

    mentions: tuple[Mention, ...]
    place: Place
    role: Role = Role.NAMED
    is_listed: bool = False


def chain_names(
    sentence: Sentence, hints: Hints, implied: Callable[[Mention], Place | None]
) -> list[Phrase]:
    return [
        phrase
        for chain in _chains(sentence)
        for phrase in _resolve(sentence, chain, hints, implied)
    ]


def _chains(sentence: Sentence) -> list[list[Mention]]:
    chains: list[list[Mention]] = []
    for mention in sentence.mentions:
        if chains and _is_linked(sentence, chains[-1][-1], mention):
            chains[-1].append(mention)
        else:
            chains.append([mention])
    return chains


def _is_linked(sentence: Sentence, left: Mention, right: Mention) -> bool:
    between = sentence.lower[left.last : right.first]
    if "here" in (left.kind, right.kind) or len(between) > _LONGEST_LINK:
        return False
    if left.kind == "demonym" and not (right.kind == "capital" or has_unit(sentence, left)):
        return False
    if right.kind == "demonym" and not has_unit(sentence, right):
        return False
    return all(word in _LINKS for word in between)


def has_unit(sentence: Sentence, demonym: Mention) -> bool:
    """As in "the Syrian town", but not "Syrian state television" or "the Syrian community"."""
    position = demonym.last
    while sentence.word(position) in vocabulary.DESCRIPTIONS and position < demonym.last + 3:
        position += 1
    word = sentence.word(position)
    if word in ("state", "community", "agency", "republic", "centre", "center", "coast"):
        return word == "state" and sentence.word(position + 1) == "of"
    return word in vocabulary.UNITS and not demonym.key.endswith("ns")


def _resolve(
    sentence: Sentence,
    chain: Sequence[Mention],
    hints: Hints,
    implied: Callable[[Mention], Place | None],
) -> list[Phrase]:
    names = [mention for mention in chain if mention.candidates]
    phrases: list[Phrase] = []
    for number, mention in enumerate(names):
        linked = names[max(0, number - 2) : number] + names[number + 1 : number + 3]
        if place := choose(mention, linked, hints):
            phrase = Phrase((mention,), place)
            joined = _join(sentence, phrases[-1], phrase) if phrases else None
            if joined:
                phrases[-1] = joined
            else:
                phrases.append(phrase)
    for mention in chain:
        if mention.candidates:
            continue
        if not phrases and not _is_named_next(sentence, mention) and (place := implied(mention)):
            return [Phrase((mention,), place)]
        if len(phrases) == 1:
            return [_with_capital(sentence, phrases[0], mention)]
    return phrases


def _with_capital(sentence: Sentence, phrase: Phrase, capital: Mention) -> Phrase:
    place = phrase.place
    is_of_country = sentence.word(capital.last) == "of" or capital.first > phrase.mentions[0].first
    if place.precision == "country" and (is_of_country or sentence.word(capital.last) == ","):
        place = gazetteer.capital(place.country_code) or place
    return Phrase(tuple(sorted((*phrase.mentions, capital), key=lambda each: each.first)), place)


def _is_named_next(sentence: Sentence, mention: Mention) -> bool:
    """An unknown name follows, as in "the capital of Marenth"."""
    position = mention.last + (sentence.word(mention.last) == "of")
    is_name = sentence.is_capitalised(position)
    return (
        mention.kind == "capital" and is_name and sentence.word(position) not in vocabulary.CALENDAR
    )


def _join(sentence: Sentence, left: Phrase, right: Phrase) -> Phrase | None:
    mentions = left.mentions + right.mentions
    before, after = left.mentions[-1], right.mentions[0]
    is_comma = sentence.lower[before.last : after.first] == [","]
    may_be_list = is_comma and sentence.word(after.last) == "and"
    if may_be_list and left.place.precision == right.place.precision:
        return None
    # In "against Japan in Beijing" the country is no qualifier.
    is_apart = left.place.precision == "country" and sentence.word(before.last) in _PREPOSITIONS
    if is_apart and before.kind == "name":
        return None
    if holds(right.place, left.place):
        return Phrase(mentions, left.place)
    if holds(left.place, right.place):
        return Phrase(mentions, right.place)
    if SPECIFICITY[left.place.precision] > SPECIFICITY[right.place.precision] and not may_be_list:
        is_wrong = is_contradicted(left.mentions[0], left.place, right.place)
        return Phrase(mentions, right.place if is_wrong else left.place)
    if not is_comma and is_contradicted(after, right.place, left.place):
        return Phrase(mentions, left.place)
    if before.kind == "demonym":
        return Phrase(mentions, right.place)
    return None
