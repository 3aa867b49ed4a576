"""Looks names up in the index and in the tables of aliases. Any thread may call it."""

import sqlite3
import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from protestwire.errors import ProtestwireError, first_line
from protestwire.events.places import aliases
from protestwire.events.places.countries import countries
from protestwire.events.places.index import prepare
from protestwire.events.places.place import Place
from protestwire.events.places.spelling import key_of, pairs

_QUERY = """
SELECT country, region, name, geoname_id, latitude, longitude, precision, weight, is_district
FROM names JOIN places ON id = place WHERE key = ? ORDER BY weight DESC, id
"""
_ALIAS_WEIGHT = 7.0
_LOCK = threading.Lock()
_DEMONYMS = {key_of(name): code for name, code in pairs(aliases.DEMONYMS)}
_STATES = {key_of(short): key_of(state) for short, state in pairs(aliases.STATE_ABBREVIATIONS)}


class Candidate(NamedTuple):
    """What a name may mean. A district's place is its region."""

    place: Place
    weight: float
    is_district: bool = False


@lru_cache(maxsize=20_000)
def candidates(key: str) -> tuple[Candidate, ...]:
    """The weightiest first."""
    meant = [place for target in _aliases().get(key, ()) if (place := aliased(target))]
    found = [Candidate(place, _ALIAS_WEIGHT + (place.precision == "country")) for place in meant]
    found += [listed for listed in _listed(key) if listed.place not in meant]
    if any(each.place.name and each.place.country_code in aliases.CITY_STATES for each in found):
        found = [
            each._replace(place=capital(each.place.country_code) or each.place)
            if each.place.precision == "country"
            else each
            for each in found
        ]
    return tuple(sorted(found, key=lambda each: -each.weight))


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
    return _first(key_of(aliases.CAPITALS.get(code, countries()[code]["capital"])), code, "city")


def region_of(town: Place) -> Place | None:
    return _first(key_of(town.region), town.country_code, "region") if town.region else None


def demonym(key: str) -> Place | None:
    code = _DEMONYMS.get(key) or _DEMONYMS.get(key.removesuffix("s"))
    return country(code) if code else None


def abbreviated_state(word: str) -> Place | None:
    key = key_of(word)
    if word.isupper() and len(key) == 2:
        return _first(f"us:{key}", "US", "region")
    return _first(_STATES[key], "US", "region") if key in _STATES else None


@lru_cache(maxsize=4096)
def _first(key: str, code: str, precision: str) -> Place | None:
    """A town that bears the name comes before a larger one that is merely also called so."""
    places = [
        place
        for place, _, is_district in _listed(key)
        if (place.country_code, place.precision) == (code, precision) and not is_district
    ]
    named = [place for place in places[:2] if key_of(place.name or "") == key]
    return next(iter(named or places), None)


def _listed(key: str) -> list[Candidate]:
    with _LOCK:
        path = _path()
        try:
            rows = _connection().execute(_QUERY, (key.encode(errors="replace").decode(),))
            return [Candidate(Place(*row[:7]), row[7], bool(row[8])) for row in rows]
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
def _aliases() -> dict[str, list[str]]:
    targets: dict[str, list[str]] = {}
    for table in (aliases.COUNTRY_ALIASES, aliases.AREAS, aliases.TOWNS_AND_SITES):
        for name, target in pairs(table):
            targets.setdefault(key_of(name), []).append(target)
    return targets
