"""Where an event was that names no known place: its country, then its town, by weighted scores."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from math import exp
from typing import NamedTuple, TypeVar

from protestwire.coding.article import EventArticle
from protestwire.coding.locating.article_names import ArticleNames
from protestwire.coding.locating.names import PlaceName
from protestwire.coding.locating.weights import COUNTRY_WEIGHTS, TOWN_WEIGHTS
from protestwire.lang.words import any_of
from protestwire.places import gazetteer
from protestwire.schema.coded import PredictedEvent
from protestwire.schema.places import Place

_ROLES = {"who": "participants", "org": "participants", "claim": "grievance", "target": "grievance"}

Features = Mapping[str, float]
T = TypeVar("T")


class Guess(NamedTuple):
    place: Place | None
    basis: str | None
    chance: float


@dataclass(frozen=True)
class Surroundings:
    """What an article and its outlet say beside one event's `where` spans."""

    article: EventArticle
    event: PredictedEvent
    names: ArticleNames
    # The article's other events, with each place that they name.
    others: Sequence[tuple[PredictedEvent, Place]]

    def country(self) -> Guess:
        options = self.countries()
        code, chance = _likeliest(options, COUNTRY_WEIGHTS)
        if not code or not (country := gazetteer.country(code)):
            return Guess(None, None, 0)
        is_home = options[code].get("outlet") and options[code].get("article", 0) < 0.5
        return Guess(gazetteer.finest(country), "outlet" if is_home else "article", chance)

    def within(self, area: Guess) -> Guess:
        """A town or region of it, if one is likelier than that the text does not say."""
        if not area.place or area.place.name or self.is_nationwide:
            return area
        options = self.towns(area.place)
        town, chance = _likeliest(options, TOWN_WEIGHTS)
        if not town:
            return area._replace(chance=area.chance * chance)
        signs = options[town]
        basis = "dateline" if signs["dateline"] else "article" if signs["article"] else "outlet"
        return Guess(town, basis, area.chance * chance)

    @cached_property
    def is_nationwide(self) -> bool:
        return self._says(self.names.language.place_names.nationwide)

    @cached_property
    def is_local(self) -> bool:
        """Whether it is said to be in the town from which the story is told."""
        words = self.names.language.place_names
        return self._says(words.here) and not self._says(words.distances)

    def countries(self) -> dict[str, Features]:
        votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        is_first = True
        for name, meanings in sorted(self.names.meant, key=lambda item: item[0].span):
            ways = set(self._kinds(name))
            if is_first and "sentences" in ways:
                ways.add("first_in_sentences")
                is_first = False
            for place, chance in meanings.items():
                if place:
                    for kind in ways:
                        votes[place.country_code][kind] += chance
        around = [("dateline", self.names.dateline), ("outlet", self.names.home)]
        for kind, near in (*around, *(("other_events", place) for place in self._news)):
            if near:
                votes[near.country_code][kind] = 1
        for place in self.names.well_known:
            votes[place.country_code]["well_known"] += 1
        everywhere = sum(kinds["article"] for kinds in votes.values())
        for kinds in votes.values():
            abroad = everywhere - kinds["article"]
            kinds["share"] = kinds["article"] / (everywhere + 0.5)
            # An outlet's foreign news.
            kinds["outlet_belied"] = kinds["outlet"] * abroad / (everywhere + 1)
        return {code: {"any": 1} | _saturated(kinds) for code, kinds in votes.items()}

    def towns(self, area: Place) -> dict[Place, Features]:
        votes: dict[Place, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for choice in self.names.choices:
            if choice.place and choice.place.precision != "country":
                for kind in self._kinds(choice.name):
                    votes[choice.place][kind] += choice.sureness
        home, dateline = self.names.home, self.names.dateline
        if home and home.name:
            votes[home]["outlet"] = 1
        inside = {place: kinds for place, kinds in votes.items() if area.contains(place)}
        towns = [place for place in votes if place.name]
        kind, status = self.event.likeliest("kind"), self.event.likeliest("status")
        return {
            place: {
                **_saturated({"article": 0, **kinds}),
                "any": 1,
                "is_region": not place.name,
                "is_only_town": towns == [place],
                "dateline": place == dateline,
                "is_local": self.is_local and bool(place.name),
                "local_dateline": self.is_local and place in (dateline, home),
                "is_past": status == "past",
                "is_strike": kind == "industrial_action",
                "is_armed": kind == "armed_militancy",
            }
            for place, kinds in inside.items()
        }

    @cached_property
    def _news(self) -> list[Place]:
        return [place for event, place in self.others if event.likeliest("status") != "past"]

    def _kinds(self, name: PlaceName) -> Iterator[str]:
        yield "article"
        if name.span.sentence <= 0:
            yield "lead"
        if name.span.sentence in self.event.sentences:
            yield "sentences"
        elif name.span.sentence + 1 in self.event.sentences:
            yield "sentence_before"
        overlapping = (span.role for span in self.event.spans if span.overlaps(name.span))
        yield from (_ROLES[role] for role in overlapping if role in _ROLES)

    def _says(self, phrases: frozenset[str]) -> bool:
        """In its first sentence. Later ones drift to other things."""
        first = self.article.sentences[min(self.event.sentences)]
        return bool(_pattern(phrases).search(first))


def _likeliest(options: Mapping[T, Features], weights: Features) -> tuple[T | None, float]:
    """With its chance. None, which scores 0, is that the text does not say."""
    odds: dict[T | None, float] = {None: 1}
    for option, signs in options.items():
        odds[option] = exp(sum(weights.get(sign, 0) * value for sign, value in signs.items()))
    best = max(odds, key=odds.__getitem__)
    return best, odds[best] / sum(odds.values())


def _saturated(kinds: Features) -> dict[str, float]:
    """Each further vote of one kind adds less."""
    return {kind: 2 * votes / (votes + 1) for kind, votes in kinds.items()}


@cache
def _pattern(phrases: frozenset[str]) -> re.Pattern[str]:
    return re.compile(rf"\b{any_of(phrases)}\b", re.IGNORECASE)
