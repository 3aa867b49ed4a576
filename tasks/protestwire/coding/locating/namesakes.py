"""Chooses among the places that share a name, by a weighted score."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import exp

from protestwire.coding.locating.names import PlaceName
from protestwire.coding.locating.weights import NAME_WEIGHTS
from protestwire.places import gazetteer
from protestwire.places.countries import CITY_STATES
from protestwire.places.gazetteer import Candidate
from protestwire.places.spelling import key_of
from protestwire.schema.places import SAME_PLACE_KM, Place

# Weights are powers of ten of population. The world's news names the largest places unprompted.
_NEEDS_NO_CONTEXT = 7.5
_LEAST_IN_A_LIST = 4.0
_SEATS_SHORTFALL = 2.2
# Georgia and Congo are not guessed: an area must be so many times likelier than a namesake abroad.
_LEAST_LEAD = 2
_NEGLIGIBLE = 0.02
_NEARBY_KM = 150
# So that a list of a thousand towns takes no square of that time.
_MOST_COMPARED = 20

# The chance of each meaning of a name, the likeliest first. None is a place that is not listed.
Meanings = Mapping[Place | None, float]
# A country's code and, for a region, its name.
_Area = tuple[str, str | None]


class Evidence:
    """How much some names speak for each country and region. None vouches for itself."""

    def __init__(self, names: Iterable[tuple[str, Meanings]] = ()) -> None:
        self._by_key: dict[str, Counter[_Area | None]] = {}
        self._total: Counter[_Area | None] = Counter()
        self._towns: dict[str, tuple[Place, float]] = {}
        repeats: Counter[str] = Counter()
        for key, meanings in names:
            repeats[key] += 1
            best, chance = next(iter(meanings.items()))
            if best and best.name and len(self._towns) < _MOST_COMPARED:
                self._towns.setdefault(key, (best, chance))
            for place, chance in meanings.items():
                if place and chance > _NEGLIGIBLE:
                    areas = {None, (place.country_code, None), (place.country_code, place.region)}
                    votes = dict.fromkeys(areas, chance / repeats[key])
                    self._by_key.setdefault(key, Counter()).update(votes)
                    self._total.update(votes)

    def sides(self, code: str, but: str = "") -> tuple[float, float]:
        """The shares for and against a country. Little evidence leaves both small."""
        everywhere, here = self._votes(None, but), self._votes((code, None), but)
        return here / (here + 0.5), (everywhere - here) / (everywhere + 0.5)

    def for_region(self, place: Place, but: str) -> float:
        return min(1, self._votes((place.country_code, place.region), but)) if place.region else 0

    def nearness(self, place: Place, but: str) -> float:
        """To the nearest other town, from 1 down to 0."""
        towns = (town for key, town in self._towns.items() if key != but and place.name)
        return max(
            (chance * exp(-place.kilometres_to(town) / _NEARBY_KM) for town, chance in towns),
            default=0,
        )

    def _votes(self, area: _Area | None, but: str) -> float:
        return self._total[area] - (self._by_key[but][area] if but in self._by_key else 0)


@dataclass(frozen=True)
class NameContext:
    home: Place | None = None
    # The article as one key, between spaces.
    text: str = ""
    article: Evidence = field(default_factory=Evidence)


def meanings_of(name: PlaceName, context: NameContext) -> Meanings:
    odds: dict[Place | None, float] = {}
    for candidate in name.candidates:
        signs = features(name, candidate, context)
        score = sum(NAME_WEIGHTS.get(sign, 0) * value for sign, value in signs.items())
        odds[candidate.place] = max(odds.get(candidate.place, 0), exp(score))
    odds[None] = 1
    total = sum(odds.values())
    return {place: odds[place] / total for place in sorted(odds, key=lambda place: -odds[place])}


def chosen(meanings: Meanings) -> tuple[Place | None, float]:
    """With its chance. Whether it is listed is settled first, lest namesakes split their votes."""
    listed = {place: chance for place, chance in meanings.items() if place}
    if meanings[None] >= 0.5:
        return None, meanings[None]
    best = next(iter(listed))
    abroad = (chance for place, chance in listed.items() if place.country_code != best.country_code)
    if not best.name and listed[best] < _LEAST_LEAD * max(abroad, default=0):
        return None, 0
    return best, sum(chance for place, chance in listed.items() if place.agrees_with(best))


def features(name: PlaceName, candidate: Candidate, context: NameContext) -> dict[str, float]:
    place, code = candidate.place, candidate.place.country_code
    sort = "district" if candidate.is_district else "town" if place.name else place.precision
    obscurity = max(0, min(3, _NEEDS_NO_CONTEXT - candidate.weight)) / 2
    # "Columbus, New York and Boston" means no hamlet.
    qualifiers = () if name.is_in_list and candidate.weight < _LEAST_IN_A_LIST else name.qualifiers
    is_qualified = any(area.contains(place) for area in qualifiers)
    region = key_of(place.region or "")
    # In a list, "New York" is one more town.
    is_other_region = bool(region) and name.key not in region and not name.is_in_list
    is_region_named = is_other_region and f" {region} " in context.text
    is_at_home = bool(context.home and context.home.country_code == code)
    support, opposition = context.article.sides(code, name.key)
    nearness = context.article.nearness(place, name.key)
    return {
        "listed": 1,
        "population": candidate.weight,
        "is_other_name": bool(place.name) and key_of(place.name or "") != name.key,
        "is_large": max(0, min(candidate.weight, 7) - 5),
        "is_capital": sort == "town" and place == gazetteer.capital(code),
        "is_region": (sort == "region") * obscurity,
        "is_partial": name.is_partial,
        "is_respelt": name.is_respelt,
        "is_quarter": name.unit == "site" and obscurity * (1 - nearness),
        "nearness": nearness,
        "is_district": sort == "district",
        "has_seat": _has_seat(candidate, name),
        "fits_unit": name.unit == sort,
        "belies_unit": (name.unit, bool(place.name)) in (("town", False), ("region", True)),
        "article_for": support,
        "article_against": opposition * obscurity * (not name.is_in_list),
        "list_against": opposition * obscurity * name.is_in_list,
        "region_shared": context.article.for_region(place, name.key),
        "region_named": is_region_named,
        "home_region_named": is_region_named and is_at_home,
        "inside_qualifier": is_qualified,
        "outside_qualifier": bool(place.name and name.qualifiers) and not is_qualified,
        "at_home": is_at_home,
        "abroad": bool(context.home and context.home.country_code != code)
        * obscurity
        * (1 - support),
    }


def holds(outer: Place, inner: Place) -> bool:
    """As `contains`, but a town also holds its quarters and suburbs."""
    if outer.name and inner.name and outer.country_code == inner.country_code:
        return (
            outer.country_code in CITY_STATES
            or outer.kilometres_to(inner) <= SAME_PLACE_KM
            or outer == inner
        )
    return outer.contains(inner)


def _has_seat(area: Candidate, name: PlaceName) -> bool:
    """A bare "Kandahar" is the city, but a bare "Goa" is no village, nor "Oklahoma" its City."""
    is_bare = name.unit != "region" and (name.is_in_list or not name.follows)
    # The language's own names say what the news means: Gaza is the Strip, and New York the city.
    if not is_bare or area.place.precision != "region" or area.weight == gazetteer.ALIAS_WEIGHT:
        return False
    return any(
        town.weight == gazetteer.ALIAS_WEIGHT
        or key_of(town.place.name or "").split()[:-1] != name.key.split()
        for town in name.candidates
        if _is_within(town.place, area.place) and town.weight >= area.weight - _SEATS_SHORTFALL
    )


def _is_within(town: Place, area: Place) -> bool:
    return bool(town.name) and area.contains(town)
