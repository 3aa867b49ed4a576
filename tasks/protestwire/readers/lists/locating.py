"""The places of a list's rows: by their coordinates, or else by their names."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cache, lru_cache
from math import log10
from typing import NamedTuple

from protestwire import lang
from protestwire.places import gazetteer
from protestwire.places.countries import country_code_of, country_names
from protestwire.places.gazetteer import Candidate
from protestwire.places.nearest import nearest_towns
from protestwire.places.own import OwnPlaces
from protestwire.places.spelling import area_keys, key_of
from protestwire.places.typed import written
from protestwire.schema.places import Place

# It is also what R writes for a missing value.
MAYBE_NAMIBIA = "NA"

# Lists give these as regions of China and of the United States. The gazetteer has them apart.
_TERRITORIES = {"CN": ("HK", "MO"), "US": ("PR", "GU", "VI", "AS", "MP")}
_SEPARATOR = re.compile(r"[,;/()]| [-–] | (?=[A-Z]{2}$)")
# In weights, of which 1 is ten times the people.
_TOWN_BEFORE_ITS_REGION = 1.0
_OWN_TOWN = 9.0
_CLEAR_LEAD = 1.0
# The share of a list that is allowed for a country which none of its other places is in.
_STRAY_SHARE = 0.02


class Where(NamedTuple):
    """As a row gives it."""

    name: str
    region: str
    country: str
    position: tuple[float, float] | None
    # Whether the name and the position only stand for the region, or for the country.
    is_vague: bool

    def __str__(self) -> str:
        names = ", ".join(filter(None, self[:3]))
        return names or ", ".join(map(str, self.position or ()))


class Located(NamedTuple):
    places: dict[Where, Place | None]
    # How each name was taken that might as well mean another place.
    guesses: list[str]


def locate(wheres: Collection[Where], own_places: OwnPlaces, expected: Collection[str]) -> Located:
    """Of namesakes, the largest in the `expected` countries or in those of the other rows."""
    places: dict[Where, Place | None] = {}
    placed = [where for where in wheres if where.position]
    towns = nearest_towns([where.position for where in placed if where.position])
    for where, town in zip(placed, towns, strict=True):
        places[where] = _at_position(where, town)
    meanings = {where: _meanings(where, own_places) for where in wheres if not where.position}
    votes = Counter(place.country_code for place in places.values() if place)
    votes.update(found[0].place.country_code for found in meanings.values() if found)
    others = max(votes.total() - 1, 1)
    guesses = []
    for where, found in meanings.items():
        scored = []
        for place, weight in found:
            code = place.country_code
            own_vote = code == found[0].place.country_code
            share = code in expected if expected else (votes[code] - own_vote) / others
            scored.append(Candidate(place, weight + log10(share + _STRAY_SHARE)))
        best = max(scored, key=lambda each: each.weight, default=None)
        places[where] = best.place if best else None
        if best and any(_rivals(best, other) for other in scored):
            guesses.append(f"{where} as {written(best.place)}")
    return Located(places, guesses)


def _rivals(best: Candidate, other: Candidate) -> bool:
    return best.weight - other.weight < _CLEAR_LEAD and not best.place.agrees_with(other.place)


def _at_position(where: Where, nearest: Place) -> Place | None:
    code = (where.country != MAYBE_NAMIBIA and _country(where)) or nearest.country_code
    if where.is_vague and not (where.name or where.region):
        return _whole_country(code)
    # The nearest town may be over a border.
    areas = [*(each.place for each in _regions(where.region, code)), nearest]
    region = next((area.region for area in areas if area.country_code == code), None)
    if where.is_vague:
        whole = Place(code, region, None, None, None, None, "region")
        return whole if region else _whole_country(code)
    latitude, longitude = where.position or (None, None)
    return Place(code, region, where.name or nearest.name, None, latitude, longitude, "city")


def _meanings(where: Where, own_places: OwnPlaces) -> list[Candidate]:
    """Of the most exact name that is known, as in "Tahrir Square, Cairo". The likeliest first."""
    code = _country(where)
    name = "" if where.is_vague and where.region else where.name
    parts = [name] if country_code_of(name) else [part.strip() for part in _SEPARATOR.split(name)]
    parts = list(filter(None, parts))
    for at, part in enumerate(parts):
        around = list(filter(_is_area, [*parts[at + 1 :], where.region]))
        found = [
            each
            for each in _called(part, own_places)
            if code in (None, each.place.country_code)
            and all(_lies_in(each.place, area) for area in around)
        ]
        # After an unknown town, its region says roughly where it is, and its country does not.
        if at and _is_area(part):
            towns = [each for each in found if each.place.precision == "city"]
            is_town = towns and towns[0] == found[0]
            return towns if is_town else _regions(part, code)
        if found:
            return found
    if regions := _regions(where.region, code):
        return regions
    if parts and where.country == MAYBE_NAMIBIA:
        return _meanings(where._replace(country=""), own_places)
    country = _whole_country(code) if code and not parts else None
    return [Candidate(country, 0)] if country else []


def _called(name: str, own_places: OwnPlaces) -> list[Candidate]:
    key = key_of(name)
    found = [Candidate(town, _OWN_TOWN) for town in own_places.get(key, ())]
    listed = gazetteer.candidates(key, lang.default())
    for place, weight in (each for each in listed if not each.is_district):
        found.append(
            Candidate(place, weight + _TOWN_BEFORE_ITS_REGION * (place.precision == "city"))
        )
    found = found or list(_areas(name))
    found = found or [each for each in gazetteer.respelt(key) if not each.is_district]
    return sorted(found, key=lambda each: -each.weight)


@lru_cache(20_000)
def _areas(name: str) -> tuple[Candidate, ...]:
    """The regions and countries of that name or abbreviation."""
    if not name:
        return ()
    language = lang.default()
    state = gazetteer.abbreviated_state(name.upper(), language)
    country = _whole_country(code) if (code := _country_code(name)) else None
    found = [Candidate(place, gazetteer.ALIAS_WEIGHT) for place in (state, country) if place]
    for key in area_keys(name):
        listed = gazetteer.candidates(key, language)
        found += [one for one in listed if one.place.precision != "city" and not one.is_district]
    return tuple(found)


def _regions(name: str, code: str | None) -> list[Candidate]:
    return [
        each
        for each in _areas(name)
        if each.place.precision == "region" and code in (None, each.place.country_code)
    ]


def _is_area(name: str) -> bool:
    return bool(_areas(name))


def _lies_in(place: Place, area: str) -> bool:
    return any(each.place.contains(place) for each in _areas(area))


def _whole_country(code: str) -> Place | None:
    country = gazetteer.country(code)
    return country and gazetteer.finest(country)


def _country(where: Where) -> str | None:
    code = _country_code(where.country)
    inner = _country_code(where.region)
    return inner if inner in _TERRITORIES.get(code or "", ()) else code


@lru_cache(20_000)
def _country_code(text: str) -> str | None:
    is_number = len(text) <= 3 and text.isdecimal()
    return _by_iso_number().get(int(text)) if is_number else country_code_of(text)


@cache
def _by_iso_number() -> dict[int, str]:
    return {number: code for code, (_, number) in country_names().items() if number}
