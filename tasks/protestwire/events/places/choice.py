"""Chooses among the places that share a name."""

from collections.abc import Sequence

from protestwire.events.places import gazetteer, vocabulary
from protestwire.events.places.aliases import CITY_STATES
from protestwire.events.places.gazetteer import Candidate
from protestwire.events.places.hints import Hints
from protestwire.events.places.mentions import Mention
from protestwire.events.places.place import Place

# Weights and bonuses are powers of ten of population.
_QUALIFIED = 5.0
_NEEDS_NO_HINT = 5.0
_NEEDS_NO_HINT_ALONE = 4.5
_OUTWEIGHS_A_QUALIFIER = 5.3
_SUBURB_KM = 60
_TOWN_UNITS = ("city", "cities", "town", "towns", "village", "capital", "port", "suburb")


def choose(mention: Mention, linked: Sequence[Mention], hints: Hints) -> Place | None:
    """`linked` are the names that may qualify this one, or that it may qualify."""
    best: Place | None = None
    best_score = 0.0
    floor = _NEEDS_NO_HINT if hints.has_other_than(mention.key) else _NEEDS_NO_HINT_ALONE
    for candidate in _fitting(mention):
        place, weight, _ = candidate
        support = hints.bonus(mention.key, place)
        support += sum(_support(candidate, other) for other in linked)
        is_called_a_region = mention.unit in vocabulary.REGION_UNITS and not candidate.is_district
        doubt = mention.unit == "district" and place.precision == "region"
        if not support and weight + is_called_a_region - 2 * doubt < floor:
            continue
        score = weight + support - 0.5 * (place.precision == "region")
        if place.precision == "city":  # all the world's news writes of the largest cities
            score += max(0, weight - _OUTWEIGHS_A_QUALIFIER)
        if score > best_score:
            best, best_score = place, score
    return best


def is_contradicted(mention: Mention, place: Place, area: Place) -> bool:
    """A village that the gazetteer lacks must not become its namesake in another region."""
    if area.precision == "city" or place.precision == "country" or area.contains(place):
        return False
    weights = [each.weight for each in mention.candidates if each.place == place]
    return max(weights, default=_OUTWEIGHS_A_QUALIFIER) < _OUTWEIGHS_A_QUALIFIER


def holds(outer: Place, inner: Place) -> bool:
    """As `contains`, but a city also holds its suburbs."""
    if outer.precision == inner.precision == "city" and outer.country_code == inner.country_code:
        return outer.country_code in CITY_STATES or outer.kilometres_to(inner) < _SUBURB_KM
    return outer.contains(inner)


def _support(candidate: Candidate, other: Mention) -> float:
    support = 0.0
    for each in other.candidates:
        if each.place.country_code != candidate.place.country_code or each.place == candidate.place:
            continue
        if each.weight >= candidate.weight - 1 and holds(each.place, candidate.place):
            # Two hamlets that happen to be neighbours prove little.
            is_sound = each.weight >= _NEEDS_NO_HINT or each.place.precision != "city"
            support = max(support, _QUALIFIED * is_sound - 2 * each.is_district)
        elif candidate.place.precision != "city" and candidate.place.contains(each.place):
            support = max(support, each.weight - 2 * candidate.is_district - 1)
    return support


def _fitting(mention: Mention) -> Sequence[Candidate]:
    towns = [each for each in mention.candidates if each.place.precision == "city"]
    areas = [each for each in mention.candidates if each.place.precision != "city"]
    if mention.unit in vocabulary.REGION_UNITS:
        regions = [each for each in areas if each.place.precision == "region"]
        if mention.unit.startswith("state") and any(not each.is_district for each in regions):
            return regions
        # A province is often called after its chief town.
        named = {each.place.country_code for each in areas if not each.is_district}
        return areas + [
            Candidate(region, town.weight - 0.5)
            for town in towns[:5]
            if town.place.country_code not in named and (region := gazetteer.region_of(town.place))
        ]
    if mention.unit in _TOWN_UNITS and towns:
        return towns + [each for each in areas if each.place.precision == "country"]
    return towns + [area for area in areas if not any(_is_seat(town, area) for town in towns)]


def _is_seat(town: Candidate, area: Candidate) -> bool:
    """A bare "Kandahar" is the city, but a bare "Goa" is not a village of that name."""
    return (
        area.place.precision == "region"
        and area.place.contains(town.place)
        and (area.is_district or town.weight >= area.weight - 1.3)
    )
