"""Where an outlet is at home, by its name and address or by its articles."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from protestwire import lang
from protestwire.coding.article import EventArticle
from protestwire.coding.datelines import dateline_of
from protestwire.lang.base import Language
from protestwire.places import gazetteer
from protestwire.places.countries import countries
from protestwire.places.spelling import key_of, pairs
from protestwire.schema.outlets import Outlet
from protestwire.schema.places import Place

OPENING_CHARACTERS = 800
# So many articles must point to a home, and this share of all that point anywhere.
LEAST_ARTICLES = 5
LEAST_SHARE = 0.6
_DATELINE_VOTES = 3

_ENDINGS = {"uk": "GB", "edu": "US", "gov": "US"}
# Sold to anyone.
_VANITY_DOMAINS = ("AI", "CC", "CO", "FM", "IO", "LY", "ME", "TO", "TV", "WS")
_HOST = re.compile(r"(?:[a-z]+://)?((?:[\w-]{1,63}\.){1,8}[a-z]{2,20})(?:[/:?#]|$)")
_WORD = re.compile(r"[^\W\d_]+")


def home_of(article: EventArticle, language: Language) -> Place | None:
    """A country, or the town or region of it that the outlet is called after."""
    outlet = article.outlet
    hosts = [_HOST.match((text or "").lower()) for text in (article.url, article.source)]
    named = _of_name((article.source or "")[:100], language)
    code = next(filter(None, (_of_host(host[1], language) for host in hosts if host)), None)
    if outlet and (outlet.country_code or outlet.is_country_set):
        code = outlet.country_code
    elif not code:
        return named
    if named and named.country_code == code:
        return named
    return gazetteer.country(code) if code else None


def learned(outlet: Outlet, sample: Sequence[EventArticle]) -> Outlet:
    """With what the user has not set. It needs no model, and the sample's order is no matter."""
    named = [_places_in(article) for article in sample]
    homes = [home_of(article, lang.get(article.language)) for article in sample]
    by_name = _prevailing([home.country_code if home else None for home in homes], 1)
    pointed_to = [code for places in named if (code := _country_of(places))]
    code = _prevailing(pointed_to, LEAST_ARTICLES) or by_name
    if outlet.is_country_set:
        code = by_name = outlet.country_code
    zone = outlet.time_zone if outlet.is_time_zone_set else None
    # A British paper's day is Britain's, though all that was collected of it be about India.
    if not outlet.is_time_zone_set and (where := by_name or code):
        is_sure = outlet.is_country_set or len(sample) >= LEAST_ARTICLES
        towns = [*filter(None, homes), *(place for places in named for place in places)]
        zone = _time_zone(where, towns) if is_sure else None
    return replace(outlet, country_code=code, time_zone=zone)


def _prevailing(codes: Sequence[str | None], least: int) -> str | None:
    for code, count in Counter(codes).most_common(1):
        if count >= max(least, LEAST_SHARE * len(codes)):
            return code
    return None


def _time_zone(code: str, places: Iterable[Place]) -> str | None:
    towns = [place for place in places if place.name and place.country_code == code]
    zones = map(gazetteer.time_zone, towns or filter(None, [gazetteer.capital(code)]))
    counts = Counter(filter(None, zones))
    return max(sorted(counts), key=counts.__getitem__, default=None)


def _places_in(article: EventArticle) -> list[Place]:
    """A dateline's count several times."""
    language, dateline = lang.get(article.language), dateline_of(article)
    filed = list(well_known_in(", ".join(dateline.names), language)) if dateline else []
    return [*well_known_in(" ".join(article.sentences), language), *filed * _DATELINE_VOTES]


def _country_of(places: Iterable[Place]) -> str | None:
    votes = Counter(place.country_code for place in places)
    (code, most), (_, next_most) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
    return code if most > next_most else None


def well_known_in(text: str, language: Language) -> Iterator[Place]:
    known, generic = gazetteer.well_known(language), language.place_names.generic
    words, start = _WORD.findall(text), 0
    keys = [key_of(word) for word in words]
    is_cased = not text.islower()
    while start < len(words):
        length = 1
        for size in () if is_cased and words[start].islower() else (3, 2, 1):
            key = " ".join(keys[start : start + size])
            found = gazetteer.peoples_countries(key, language)
            is_word = key in language.stop_words or key in generic
            if not found and key in known and len(key) > 3 and not is_word:
                found = gazetteer.candidates(key, language)
            if found:
                length = size
                # Georgia and Hyderabad say nothing.
                rivals = {
                    each.place.country_code for each in found if each.weight > found[0].weight - 1
                }
                if len(rivals) == 1:
                    yield found[0].place
                break
        start += length


@lru_cache(maxsize=4096)
def _of_host(host: str, language: Language) -> str | None:
    *labels, ending = host.split(".")
    code = _ENDINGS.get(ending, ending.upper())
    if code in countries() and (code not in _VANITY_DOMAINS or labels[-1] == "com"):
        return code
    return _of_outlet(labels[-1], language)


@lru_cache(maxsize=4096)
def _of_name(name: str, language: Language) -> Place | None:
    if code := _of_outlet("".join(_WORD.findall(key_of(name))), language):
        return gazetteer.country(code)
    return next(well_known_in(name, language), None)


def _of_outlet(name: str, language: Language) -> str | None:
    codes = dict(pairs(language.place_names.outlets))
    return codes.get(name) or codes.get(name.removeprefix("the"))
