"""The names of places in one article, each read in the light of the others."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from protestwire import lang
from protestwire.coding.article import EventArticle
from protestwire.coding.datelines import dateline_of
from protestwire.coding.locating.homes import home_of, well_known_in
from protestwire.coding.locating.names import NameReader, PlaceName
from protestwire.coding.locating.namesakes import (
    Evidence,
    Meanings,
    NameContext,
    chosen,
    meanings_of,
)
from protestwire.places.index import WELL_KNOWN
from protestwire.places.own import OwnPlaces
from protestwire.places.spelling import key_of
from protestwire.schema.coded import PredictedText, Span
from protestwire.schema.places import Place

_SURE = 0.8


@dataclass(frozen=True)
class Choice:
    """What a name is taken to mean. Its place is None if it is unlisted, or left open."""

    name: PlaceName
    place: Place | None
    chance: float
    is_in_dateline: bool

    @property
    def sureness(self) -> float:
        """That it is a place. In a list it is one, whichever of its namesakes it may be."""
        return self.name.span.probability * (1 if self.name.is_in_list else self.chance)

    @property
    def is_open(self) -> bool:
        """Whether it may as well mean one country as another."""
        return not self.place and not self.chance

    @property
    def town(self) -> Place | None:
        return self.place if self.place and self.place.name else None


class ArticleNames:
    def __init__(
        self, article: EventArticle, predicted: PredictedText, own_places: OwnPlaces
    ) -> None:
        self.language = lang.get(article.language)
        self.home = home_of(article, self.language)
        self._article = article
        self._predicted = predicted
        self._reader = NameReader(self.language, own_places)
        self._texts = dict(enumerate([article.title or "", *article.sentences], -1))

    def read(self, spans: Iterable[Span]) -> list[PlaceName]:
        """Without those that are a person's."""
        names = self._reader.read(spans, self._texts)
        return [name for name in names if name.follows or name.key not in self._people]

    def choose(self, names: Sequence[PlaceName]) -> list[Choice]:
        """For one event's names. "Baga, Nigeria" is unlisted, rather than the Bagà in Spain."""
        choices = [self._choice(name, meanings_of(name, self.context)) for name in names]
        areas = (one.place for one in choices if one.chance > _SURE and not one.town)
        codes = {area.country_code for area in areas if area and not area.district}
        for at, one in enumerate(choices):
            if codes and one.town and one.town.country_code not in codes and _needs_context(one):
                inside = [each for each in one.name.candidates if each.place.country_code in codes]
                name = replace(one.name, candidates=tuple(inside))
                choices[at] = self._choice(name, meanings_of(name, self.context))
        return choices

    @cached_property
    def meant(self) -> list[tuple[PlaceName, Meanings]]:
        """Every name and demonym, read alone and then in the light of the others."""
        names = [name for name in self.read(self._marked) if not self._is_in_dateline(name)]
        names = [*self._dateline_names, *names]
        names += [name for item in self._texts.items() for name in self._reader.demonyms(*item)]
        context = self._with(())
        context = self._with([(name, meanings_of(name, context)) for name in names])
        return [(name, meanings_of(name, context)) for name in names]

    @cached_property
    def choices(self) -> list[Choice]:
        return [self._choice(name, meanings) for name, meanings in self.meant]

    @cached_property
    def dateline(self) -> Place | None:
        return next((one.place for one in self.choices if one.is_in_dateline and one.place), None)

    @cached_property
    def well_known(self) -> list[Place]:
        """Also those inside other names, which the coder leaves: "the University of Iowa"."""
        words = (word for text in self._texts.values() for word in re.findall(r"\w+", text))
        text = " ".join(word for word in words if key_of(word) not in self._people)
        return list(well_known_in(text, self.language))

    @cached_property
    def _people(self) -> set[str]:
        return {word for text in self._texts.values() for word in self._reader.people(text)}

    def _choice(self, name: PlaceName, meanings: Meanings) -> Choice:
        return Choice(name, *chosen(meanings), self._is_in_dateline(name))

    @cached_property
    def _dateline_names(self) -> list[PlaceName]:
        found = dateline_of(self._article)
        if not found:
            return []
        text = self._texts[found.sentence]
        starts = {name: text.rfind(name, 0, found.end) for name in found.names[:2]}
        spans = [Span(found.sentence, at, at + len(name), "where") for name, at in starts.items()]
        # "Clinton: …" may be a quotation, and "Kenya: …" a headline.
        is_marked = any(spans[0].overlaps(span) for span in self._marked)
        is_in_capitals = found.names[0].isupper() and not text.isupper()
        names = [name for name in self.read(spans) if not name.is_partial]
        return names if found.is_formal or is_marked or is_in_capitals else []

    def _is_in_dateline(self, name: PlaceName) -> bool:
        return any(name.span.overlaps(other.span) for other in self._dateline_names)

    @cached_property
    def _marked(self) -> list[Span]:
        """Each name once."""
        wheres = [span for event in self._predicted.events for span in event.spans_of("where")]
        kept: dict[int, list[Span]] = {}
        for span in (*wheres, *self._predicted.place_names):
            others = kept.setdefault(span.sentence, [])
            if not any(span.overlaps(other) for other in others):
                others.append(span)
        return sorted(span for spans in kept.values() for span in spans)

    @cached_property
    def context(self) -> NameContext:
        return self._with(self.meant)

    def _with(self, meant: Iterable[tuple[PlaceName, Meanings]]) -> NameContext:
        votes = [(name.key, meanings) for name, meanings in meant]
        if self.home and self.home.region:
            votes.append(("the outlet", {self.home: 1}))
        return NameContext(self.home, self._text, Evidence(votes))

    @cached_property
    def _text(self) -> str:
        whole = " ".join([self._article.source or "", *self._texts.values()])
        words = re.sub(r"[^\w-]+", " ", whole)
        return f" {key_of(words)} "


def _needs_context(choice: Choice) -> bool:
    name = choice.name
    if name.is_in_list:
        return False
    return bool(name.qualifiers) or all(each.weight < WELL_KNOWN for each in name.candidates)
