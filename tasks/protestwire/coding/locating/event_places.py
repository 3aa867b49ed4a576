"""The places of one article's events: a look-up of the names that the coder has marked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from protestwire.coding.article import EventArticle
from protestwire.coding.locating.article_names import ArticleNames, Choice
from protestwire.coding.locating.grouping import NameGroup, grouped
from protestwire.coding.locating.unnamed import Guess, Surroundings
from protestwire.places import gazetteer
from protestwire.places.own import OwnPlaces
from protestwire.places.spelling import key_of
from protestwire.schema.coded import PredictedEvent, PredictedText, Span
from protestwire.schema.places import Place


@dataclass(frozen=True)
class EventPlace:
    place: Place | None
    as_written: str | None = None
    # text, dateline, article or outlet.
    basis: str | None = None
    spans: tuple[Span, ...] = ()
    # For the event's confidence. All are from 0 to 1.
    signs: Mapping[str, float] = field(default_factory=dict)


class ArticlePlaces:
    def __init__(
        self, article: EventArticle, predicted: PredictedText, own_places: OwnPlaces
    ) -> None:
        self.names = ArticleNames(article, predicted, own_places)
        self._article = article
        # Events hold dictionaries, so they are told apart by identity.
        self._choices = {
            id(event): self.names.choose(self.names.read(event.spans_of("where")))
            for event in predicted.events
        }
        self._groups = {key: grouped(choices) for key, choices in self._choices.items()}
        self._placed = [
            (event, group.place)
            for event in predicted.events
            for group in self._groups[id(event)]
            if group.place
        ]

    def of_event(self, event: PredictedEvent) -> list[EventPlace]:
        """At least one, and one for each town where it names several."""
        around, groups = self.surroundings(event), self._groups[id(event)]
        if not groups:
            return [_unnamed(self._choices[id(event)], around)]
        found = [
            _named(group, group.place, around) if group.place else _unlisted(group, groups, around)
            for group in groups
        ]
        return [
            replace(one, signs={**one.signs, **self._doubts(event, one.place, group, groups)})
            for one, group in zip(found, groups, strict=True)
        ]

    def _doubts(
        self,
        event: PredictedEvent,
        place: Place | None,
        group: NameGroup,
        groups: Sequence[NameGroup],
    ) -> dict[str, float]:
        """A marked name may be what the event was about, or where its people came from."""
        dateline, names = self.names.dateline, [one.name for one in group.own]
        causes = " ".join(
            key_of(self._article.text_of(span))
            for span in (*event.spans_of("claim"), *event.spans_of("target"))
        )
        return {
            "is_one_of_several": len(groups) > 1,
            "is_further": group is not groups[0],
            "is_in_list": any(name.is_in_list for name in names),
            "is_cause": any(name.key in causes for name in names),
            "is_abroad": bool(place and dateline and place.country_code != dateline.country_code),
            "is_area": bool(place and not place.name),
        }

    def surroundings(self, event: PredictedEvent) -> Surroundings:
        others = [(other, place) for other, place in self._placed if other is not event]
        return Surroundings(self._article, event, self.names, others)


def _named(group: NameGroup, place: Place, around: Surroundings) -> EventPlace:
    names = [*group.own, *group.around]
    is_filed = all(one.is_in_dateline for one in group.own)
    basis = "dateline" if is_filed else "text"
    found = EventPlace(place, group.own[0].name.written, basis, _spans(names), _signs(group.own))
    if is_filed and around.is_nationwide:
        return replace(found, place=_country(place), as_written=None)
    if place.precision == "country" and any(one.name.unit == "capital" for one in names):
        return replace(found, place=gazetteer.capital(place.country_code) or place)
    return replace(found, place=_in_district(place, group.around))


def _unlisted(group: NameGroup, groups: Sequence[NameGroup], around: Surroundings) -> EventPlace:
    """A town that the gazetteer lacks is placed no finer than its region."""
    written, spans = group.own[0].name.written, _spans([*group.own, *group.around])
    signs = _signs(group.own) | {"is_unlisted": 1}
    if area := next((one.place for one in group.around if one.place), None):
        region = (gazetteer.region_of(area) or _country(area)) if area.name else area
        return EventPlace(
            region and _in_district(region, group.around), written, "text", spans, signs
        )
    if beside := groups[0].place:
        return EventPlace(_country(beside), written, "text", spans, signs)
    if group.own[0].is_open:
        return _guessed(Guess(None, None, 0), written, spans, signs)
    guess = around.country()
    if around.is_local and len(groups) == 1:
        guess = around.within(guess)
    return _guessed(guess, written, spans, signs)


def _unnamed(unknown: Sequence[Choice], around: Surroundings) -> EventPlace:
    """Its spans, if it has any, are sites, unlisted areas, or words such as "the capital"."""
    guess = around.country()
    names = [one.name for one in unknown]
    if guess.place and any(name.is_generic and name.unit == "capital" for name in names):
        guess = guess._replace(place=gazetteer.capital(guess.place.country_code) or guess.place)
    elif all(name.is_generic or name.unit == "site" for name in names):
        guess = around.within(guess)
    proper = [name for name in names if not name.is_generic]
    best = max(proper, key=lambda name: name.span.probability, default=None)
    signs = _signs(unknown) | {"is_unlisted": float(bool(proper))}
    return _guessed(guess, best.written if best else None, _spans(unknown), signs)


def _guessed(
    guess: Guess, written: str | None, spans: tuple[Span, ...], signs: Mapping[str, float]
) -> EventPlace:
    more = {"meaning": guess.chance, "is_guessed": 1, "is_unknown": float(not guess.place)}
    return EventPlace(guess.place, written, guess.basis, spans, {**signs, **more})


def _in_district(place: Place, around: Sequence[Choice]) -> Place:
    """The text's own district, where the gazetteer gives none."""
    districts = (
        one.place.district or one.place.name
        for one in around
        if one.place and one.name.unit == "district" and one.place.region == place.region
    )
    return place if place.district else replace(place, district=next(districts, None))


def _country(place: Place) -> Place | None:
    country = gazetteer.country(place.country_code)
    return country and gazetteer.finest(country)


def _signs(choices: Sequence[Choice]) -> dict[str, float]:
    return {
        "span": max((choice.name.span.probability for choice in choices), default=0),
        "meaning": max((choice.chance for choice in choices), default=0),
        "is_repeated": float(len(choices) > 1),
        "is_town": float(any(choice.town for choice in choices)),
    }


def _spans(choices: Sequence[Choice]) -> tuple[Span, ...]:
    return tuple(sorted({choice.name.marked for choice in choices}))
