"""Another version of each text for each epoch, so that the coder learns no name, day or number."""

import random
from collections.abc import Sequence
from dataclasses import replace

from babel.dates import get_day_names, get_month_names

from protestwire.models.coder.examples import Example
from protestwire.models.coder.words import CAPITALISED, LOWER, TITLE, CoderSentence, shape_of
from protestwire.schema.coded import Span

CASELESS, WITHOUT_TITLE, OTHER_WORDS = 0.2, 0.3, 0.5
# Most sentences of a long article are about nothing, and cost as much as the others.
ALWAYS_KEPT, KEPT_AFTER_THAT = 4, 0.45
LONGEST_PASSAGE = 40
# Few texts tell of two events, so some short ones are added to the end of others.
JOINED, LONGEST_JOINED = 0.4, 3


class Augmenter:
    def __init__(self, examples: Sequence[Example], seed: int) -> None:
        self._chance = random.Random(seed)
        self._towns = sorted(set().union(*map(_towns_in, examples)))

    def epoch(self, examples: Sequence[Example]) -> list[Example]:
        varied: list[Example] = []
        for example in map(self._varied, self._chance.sample(examples, len(examples))):
            if varied and _can_follow(example) and self._chance.random() < JOINED:
                example = _joined(varied.pop(), example)
            varied.append(example)
        return varied

    def _varied(self, example: Example) -> Example:
        chance = self._chance.random
        told = {position for event in example.text.events for position in event.sentences}
        kept = [
            sentence
            for sentence in example.sentences
            if sentence.position in told
            or (sentence.position == TITLE and chance() > WITHOUT_TITLE)
            or 0 <= sentence.position < ALWAYS_KEPT
            or (sentence.position >= ALWAYS_KEPT and chance() < KEPT_AFTER_THAT)
        ] or list(example.sentences)
        start = self._chance.randrange(max(len(kept) - LONGEST_PASSAGE, 0) + 1)
        swaps = self._swaps(example) if chance() < OTHER_WORDS else {}
        is_caseless = chance() < CASELESS
        sentences = kept[start : start + LONGEST_PASSAGE]
        return replace(example, sentences=[_changed(s, swaps, is_caseless) for s in sentences])

    def _swaps(self, example: Example) -> dict[str, str]:
        """One word for one, and the same throughout the text, so that all spans and links hold."""
        swaps = {town: self._chance.choice(self._towns) for town in sorted(_towns_in(example))}
        locale = example.text.language or "en"
        words = {word for sentence in example.sentences for word in sentence.words}
        ordinary = {word for word in words if word.islower()}
        for listed in (get_day_names(locale=locale), get_month_names(locale=locale)):
            # The same step for all keeps their order. March and May are also ordinary words.
            names, step = list(listed.values()), self._chance.randrange(len(listed))
            swaps |= {
                name.lower(): names[at - step]
                for at, name in enumerate(names)
                if name.lower() not in ordinary
            }
        for word in sorted(words):
            if word.isdecimal() and len(word) in (2, 3) and int(word) > 31:
                swaps[word] = str(self._chance.randrange(32, 1000))
        return swaps


def _can_follow(example: Example) -> bool:
    """Its events say where they were, so they can't be taken for those of the text before."""
    events = example.text.events
    is_placed = all(any(span.role == "where" for span in one.spans or ()) for one in events)
    return bool(events) and is_placed and len(example.text.sentences) <= LONGEST_JOINED


def _joined(first: Example, second: Example) -> Example:
    shift = len(first.text.sentences)

    def moved(spans: Sequence[Span]) -> tuple[Span, ...]:
        return tuple(replace(s, sentence=s.sentence + shift) for s in spans if s.sentence != TITLE)

    events = (
        replace(e, sentences=tuple(at + shift for at in e.sentences), spans=moved(e.spans or ()))
        for e in second.text.events
    )
    text = replace(
        first.text,
        sentences=first.text.sentences + second.text.sentences,
        events=(*first.text.events, *events),
        unchecked=first.text.unchecked | {at + shift for at in second.text.unchecked},
    )
    added = [replace(s, position=s.position + shift) for s in second.sentences if s.position >= 0]
    names, more = first.place_names, second.place_names
    known = None if names is None or more is None else [*names, *moved(more)]
    return Example(text, [*first.sentences, *added], known)


def _towns_in(example: Example) -> set[str]:
    names = (
        place.name
        for event in example.text.events
        for place in event.places
        if place.name and place.precision == "city"
    )
    return {name.lower() for name in names if name.isalpha()}


def _changed(sentence: CoderSentence, swaps: dict[str, str], is_caseless: bool) -> CoderSentence:
    words = [
        word if shape == LOWER else _in_shape(swaps.get(word.lower(), word), shape)
        for word, shape in zip(sentence.words, sentence.shapes, strict=True)
    ]
    if not is_caseless:
        return replace(sentence, words=words)
    shapes = [shape_of(word, is_caseless=True) for word in words]
    return replace(sentence, words=[word.lower() for word in words], shapes=shapes)


def _in_shape(word: str, shape: int) -> str:
    return word[0].upper() + word[1:] if shape == CAPITALISED else word
