"""Picks, among the places that a sentence names, those where its event took place."""

from collections.abc import Sequence

from protestwire.events.places.chains import SPECIFICITY, Phrase
from protestwire.events.places.choice import holds
from protestwire.events.places.mentions import Sentence
from protestwire.events.places.place import Place
from protestwire.events.places.roles import Role
from protestwire.events.triggers import triggers

# Each step down in role or in precision counts as this many characters from the event's word.
_ROLE_DISTANCE = 120
_PRECISION_DISTANCE = 20


def scene_of(sentence: Sentence, phrases: Sequence[Phrase]) -> list[Place]:
    lists: list[list[Phrase]] = []
    for phrase in phrases:
        if phrase.role < Role.LIKELY:
            continue
        if phrase.is_listed and lists:
            lists[-1].append(phrase)
        else:
            lists.append([phrase])
    if len(lists) > 1:
        events = [start for start, _ in triggers(sentence.text)] or [0]
        lists.sort(key=lambda members: _remoteness(sentence, members[0], events))
    if not lists:
        return []
    best = lists[0]
    for other in lists[1:]:
        if all(any(_narrows(inner.place, outer.place) for outer in best) for inner in other):
            best = other if len(best) == 1 else best
    places = list(dict.fromkeys(phrase.place for phrase in best))
    return [place for place in places if not any(_narrows(other, place) for other in places)]


def _narrows(inner: Place, outer: Place) -> bool:
    return SPECIFICITY[inner.precision] > SPECIFICITY[outer.precision] and holds(outer, inner)


def _remoteness(sentence: Sentence, phrase: Phrase, events: Sequence[int]) -> float:
    offset = sentence.offsets[phrase.mentions[0].first]
    return (
        min(abs(offset - event) for event in events)
        + offset / 2  # news puts the main event first
        - _ROLE_DISTANCE * phrase.role
        - _PRECISION_DISTANCE * SPECIFICITY[phrase.place.precision]
    )
