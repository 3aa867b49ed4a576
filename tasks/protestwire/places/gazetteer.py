"""Looks names up in the index and in a language's own names. Any thread may call it."""

import sqlite3
import threading
from functools import cache, lru_cache
from math import cos, radians
from pathlib import Path
from typing import Any, NamedTuple

from protestwire.errors import ProtestwireError, first_line
from protestwire.lang.base import Language
from protestwire.places.countries import CAPITALS, CITY_STATES, countries
from protestwire.places.index import WELL_KNOWN, prepare
from protestwire.places.spelling import area_keys, key_of, pairs, sound_of
from protestwire.schema.places import Place

_QUERY = """
SELECT country, region, name, geoname_id, latitude, longitude, precision, district, weight
FROM names JOIN places ON id = place WHERE key = ? ORDER BY weight DESC, id
"""
_NEAREST = """
SELECT country, region, name, geoname_id, latitude, longitude, precision
FROM (SELECT *, latitude - ?1 AS north, 180 - abs(abs(longitude - ?2) - 180) AS east FROM places)
WHERE precision = 'city' AND country = coalesce(?4, country)
ORDER BY north * north + ?3 * east * east LIMIT 1
"""
ALIAS_WEIGHT = 7.0
_LOCK = threading.Lock()


class Candidate(NamedTuple):
    """What a name may mean. A district's place is its region."""

    place: Place
    weight: float

    @property
    def is_district(self) -> bool:
        return self.place.precision == "region" and self.place.district is not None


@lru_cache(maxsize=20_000)
def candidates(key: str, language: Language) -> tuple[Candidate, ...]:
    """The weightiest first."""
    targets = _aliases(language).get(key, ())
    meant = [place for target in targets if (place := aliased(target))]
    is_country = any(place.precision == "country" for place in meant)
    found = [Candidate(place, ALIAS_WEIGHT + is_country) for place in meant]
    found += [listed for listed in _listed(key) if listed.place not in meant]
    found = [each._replace(place=finest(each.place)) for each in found]
    return tuple(sorted(found, key=lambda each: -each.weight))


@lru_cache(maxsize=4096)
def respelt(key: str) -> tuple[Candidate, ...]:
    """What another transliteration of the name may mean."""
    sound = sound_of(key)
    return tuple(_listed(sound)) if sound else ()


def town_positions() -> list[tuple[int, float, float]]:
    """Every town's number in the index, latitude and longitude."""
    return _select("SELECT id, latitude, longitude FROM places WHERE precision = 'city'")


def numbered(number: int) -> Place:
    return Place(*_select("SELECT * FROM places WHERE id = ?", str(number))[0][1:])


def nearest_town(place: Place, country_code: str | None = None) -> Place:
    """Of one country, or of any. For a country without towns, the place itself."""
    latitude, longitude = place.latitude or 0, place.longitude or 0
    rows = _select(_NEAREST, latitude, longitude, cos(radians(latitude)) ** 2, country_code)
    return Place(*rows[0]) if rows else place


def time_zone(town: Place) -> str | None:
    rows = _select("SELECT time_zone FROM time_zones WHERE geoname_id = ?", str(town.geoname_id))
    return rows[0][0] if rows else None


def aliased(target: str) -> Place | None:
    code, _, within = target.partition("/")
    if not within:
        return country(code)
    precision = "city" if within.startswith("/") else "region"
    return _first(key_of(within.lstrip("/")), code, precision)


@cache
def country(code: str) -> Place | None:
    return _first(f"country:{code}", code, "country")


@cache
def capital(code: str) -> Place | None:
    return _first(key_of(CAPITALS.get(code, countries()[code]["capital"])), code, "city")


def finest(place: Place) -> Place:
    """A city state is its city."""
    is_city = place.precision == "country" and place.country_code in CITY_STATES
    return (capital(place.country_code) if is_city else None) or place


def region_of(town: Place) -> Place | None:
    return _first(key_of(town.region), town.country_code, "region") if town.region else None


def region_called(name: str, code: str) -> Place | None:
    return next(filter(None, (_first(key, code, "region") for key in area_keys(name))), None)


def regions() -> list[tuple[str, str]]:
    """Every first-level region, after its country's code."""
    return _select("SELECT DISTINCT country, region FROM places WHERE precision = 'region'")


@cache
def well_known(language: Language) -> frozenset[str]:
    """The keys of countries, and of large regions and towns."""
    rows = _select(f"SELECT key FROM names WHERE weight >= {WELL_KNOWN} AND key NOT LIKE '%:%'")
    return frozenset({key for (key,) in rows}.union(_aliases(language)))


def peoples_countries(key: str, language: Language) -> tuple[Candidate, ...]:
    """What a demonym may mean."""
    codes = _by_key(language.place_names.demonyms).get(key, ())
    return tuple(Candidate(place, ALIAS_WEIGHT + 1) for code in codes if (place := country(code)))


def abbreviated_state(word: str, language: Language) -> Place | None:
    key = key_of(word)
    if word.isupper() and len(key) == 2:
        return _first(f"us:{key}", "US", "region")
    states = _by_key(language.place_names.state_abbreviations).get(key)
    return _first(key_of(states[0]), "US", "region") if states else None


@lru_cache(maxsize=4096)
def _first(key: str, code: str, precision: str) -> Place | None:
    """A town that bears the name comes before a larger one that is merely also called so."""
    places = [
        each.place
        for each in _listed(key)
        if (each.place.country_code, each.place.precision) == (code, precision)
        and not each.is_district
    ]
    named = [place for place in places[:2] if key_of(place.name or "") == key]
    return next(iter(named or places), None)


def _listed(key: str) -> list[Candidate]:
    rows = _select(_QUERY, key.encode(errors="replace").decode())
    return [Candidate(Place(*row[:-1]), row[-1]) for row in rows]


def _select(query: str, *values: object) -> list[Any]:
    with _LOCK:
        path = _path()
        try:
            return _connection().execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise ProtestwireError(
                f"Cannot read {path} ({first_line(error)}). Delete it and run again."
            ) from error


@cache
def _path() -> Path:
    return prepare()


@cache
def _connection() -> sqlite3.Connection:
    return sqlite3.connect(f"{_path().as_uri()}?immutable=1", uri=True, check_same_thread=False)


@cache
def _by_key(table: str) -> dict[str, list[str]]:
    targets: dict[str, list[str]] = {}
    for name, target in pairs(table):
        targets.setdefault(key_of(name), []).append(target)
    return targets


@cache
def _aliases(language: Language) -> dict[str, list[str]]:
    names = language.place_names
    return _by_key(";".join((names.countries, names.areas, names.towns_and_sites)))
