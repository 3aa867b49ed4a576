"""The places of one article's events."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from protestwire.events.entities import Entity
from protestwire.events.places import gazetteer
from protestwire.events.places.chains import Phrase
from protestwire.events.places.datelines import dateline_span, resolve_dateline
from protestwire.events.places.hints import Hints
from protestwire.events.places.mentions import Mention, Sentence
from protestwire.events.places.phrases import find_phrases
from protestwire.events.places.place import Place
from protestwire.events.places.roles import Role
from protestwire.events.places.scene import scene_of
from protestwire.events.places.sources import source_place

_TITLE = -1
_DATELINE_SENTENCES = 3
_LEAD_SENTENCES = 5
_OPENING_SENTENCES = 12
_NATIONWIDE = re.compile(
    r"\b(?:nation-?wide|country-?wide|across|throughout|(?:national|general) strike"
    r"|around the country)\b",
    re.IGNORECASE,
)


class ArticlePlaces:
    """`entities` are those of the event sentences, by index. Work is done when first needed."""

    def __init__(
        self,
        sentences: Sequence[str],
        title: str | None,
        source: str | None,
        url: str | None,
        entities: Mapping[int, Sequence[Entity]],
    ) -> None:
        self._texts = sentences
        self._title = title or ""
        self._entities = entities
        self._read: dict[int, Sentence] = {}
        self._found: dict[tuple[int, bool], list[Phrase]] = {}
        self._hints = Hints()
        if home := source_place(source, url):
            self._hints.add("the source", home, strength=2)
        opening = range(min(len(sentences), _OPENING_SENTENCES))
        self._telling = sorted({_TITLE, *opening, *entities})
        for index in self._telling:
            self._hints.read(self._sentence(index))
        self.dateline: Place | None = self._find_dateline()

    def of_sentence(self, index: int) -> list[Place]:
        """Where the sentence says that its event took place. Several only for a list."""
        return scene_of(self._sentence(index), self._phrases(index))

    def near(self, index: int) -> Place | None:
        """The best guess for a sentence that names no place, or only a country."""
        own = next(iter(self.of_sentence(index)), None)
        if own and own.precision != "country":
            return own
        is_nationwide = bool(_NATIONWIDE.search(self._texts[index]))
        country = own
        for guess in self._guesses(index):
            if country and not country.contains(guess):
                continue
            if guess.precision != "country" and not is_nationwide:
                return guess
            country = gazetteer.country(guess.country_code)
        return country or self._subject

    def town_within(self, area: Place, index: int) -> Place | None:
        """The first town of a region that is given as a scene soon after the sentence."""
        if area.precision != "region" or _NATIONWIDE.search(self._texts[index]):
            return None
        following = range(index, min(index + _LEAD_SENTENCES, len(self._texts)))
        scenes = (place for other in following for place in self.of_sentence(other))
        return next((place for place in scenes if place.name and area.contains(place)), None)

    def words(self, index: int) -> set[str]:
        sentence = self._sentence(index)
        return {
            word
            for phrase in self._phrases(index)
            for mention in phrase.mentions
            if mention.kind == "name"
            for written in sentence.lower[mention.first : mention.last]
            for word in (written, *re.findall(r"\w{2,}", written))
        }

    def _guesses(self, index: int) -> Iterator[Place]:
        yield from self._clues(index)
        for other in (index - 1, index - 2, index + 1):
            if 0 <= other < len(self._texts) and other in self._entities:
                yield from self.of_sentence(other)[:1]
        earlier = [other for other in self._telling if other < index and other in self._entities]
        around = [other for other in (index - 1, index + 1) if 0 <= other < len(self._texts)]
        for other in (_TITLE, 0, *earlier[:3]):
            yield from self.of_sentence(other)[:1]
        for other in (*around, min(1, index)):
            yield from filter(self._is_in_subject, self.of_sentence(other)[:1])
        yield from self._clues(_TITLE)
        if self.dateline and self._is_in_subject(self.dateline):
            yield self.dateline
        # A headline or a lead often names only the country, and the town follows.
        for other in range(index + 2, min(len(self._texts), _LEAD_SENTENCES)):
            yield from filter(self._is_in_subject, self.of_sentence(other)[:1])
        if index:
            yield from self._clues(index - 1)

    def _clues(self, index: int) -> Iterator[Place]:
        """Such as "Delhi police"."""
        for phrase in self._phrases(index):
            is_clue = phrase.role == Role.NAMED and phrase.place.precision != "country"
            if is_clue and self._is_in_subject(phrase.place):
                yield phrase.place

    def _is_in_subject(self, place: Place) -> bool:
        return self._subject is None or self._subject.contains(place)

    @cached_property
    def _subject(self) -> Place | None:
        """The country that the article is plainly about."""
        votes: Counter[str] = Counter()
        if self.dateline:
            votes[self.dateline.country_code] += 3
        for index in self._telling:
            for phrase in self._phrases(index, with_implied=False):
                votes[phrase.place.country_code] += phrase.role * (2 if index < 1 else 1)
        (code, most), (_, next_most) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
        return gazetteer.country(code) if most and most >= 1.5 * next_most else None

    def _implied(self, mention: Mention) -> Place | None:
        if mention.kind == "here":
            return self.dateline
        return gazetteer.capital(self._subject.country_code) if self._subject else None

    def _find_dateline(self) -> Place | None:
        for index, text in enumerate(self._texts[:_DATELINE_SENTENCES]):
            span = dateline_span(text)
            place = resolve_dateline(span[0], self._hints) if span else None
            # "Kenya: Nurses strike" is a headline.
            if span and place and (place.precision != "country" or text != self._title):
                self._read[index] = Sentence(text, start=span[1])
                self._hints.add("the dateline", place, strength=2)
                return place
        return None

    def _sentence(self, index: int) -> Sentence:
        if index not in self._read:
            self._read[index] = Sentence(self._title if index == _TITLE else self._texts[index])
        return self._read[index]

    def _phrases(self, index: int, with_implied: bool = True) -> list[Phrase]:
        sentence = self._sentence(index)
        with_implied &= any(not mention.candidates for mention in sentence.mentions)
        if (index, with_implied) not in self._found:
            self._found[index, with_implied] = find_phrases(
                sentence,
                self._entities.get(index, ()),
                self._hints,
                self._implied if with_implied else lambda _: None,
            )
        return self._found[index, with_implied]
