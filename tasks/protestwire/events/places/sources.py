"""The country that a source reports from."""

import re
from functools import lru_cache

from protestwire.events.places import gazetteer
from protestwire.events.places.countries import countries
from protestwire.events.places.place import Place
from protestwire.events.places.spelling import key_of, pairs
from protestwire.events.places.vocabulary import ALSO_WORDS, NOT_PLACES

# Outlets whose names and addresses do not tell. Agencies report from everywhere, so are left out.
_OUTLETS = """
IN: hindu, hindustantimes, indiatimes, indianexpress, newindianexpress, ndtv, deccanherald,
deccanchronicle, tribuneindia, telegraphindia, indiatoday, firstpost, pti; PK: dawn;
HK: scmp, southchinamorningpost, hongkongfp; CN: xinhua, xinhuanet, globaltimes, peoplesdaily;
ZA: news24, sowetan, mailguardian, sapa, enca; NG: punchng, vanguardngr, premiumtimesng, dailytrust;
GB: guardian, independent, dailymail, dailytelegraph; IE: irishtimes; CA: globeandmail, cbc;
US: nytimes, washingtonpost, latimes, usatoday, npr, foxnews, wsj, chicagotribune, nypost;
IL: haaretz, jpost, timesofisrael; TR: hurriyetdailynews, dailysabah; TH: bangkokpost;
PH: inquirer, rappler, philstar; SG: straitstimes; KE: dailynation; BD: bdnews24, thedailystar;
ID: thejakartapost; MM: irrawaddy; RU: tass, themoscowtimes; UA: kyivpost; KR: yonhap
"""
_OUTLET_COUNTRIES = dict(pairs(_OUTLETS))
# Sold to anyone.
_VANITY_DOMAINS = ("AI", "CC", "CO", "FM", "IO", "LY", "ME", "TO", "TV", "WS")
_HOST = re.compile(r"(?:[a-z]+://)?((?:[\w-]{1,63}\.){1,8}[a-z]{2,20})(?:[/:?#]|$)")
_WELL_KNOWN = 5.3


def source_place(source: str | None, url: str | None) -> Place | None:
    hosts = [match[1] for text in (url, source) if (match := _HOST.match((text or "").lower()))]
    places = [_of_name((source or "")[:100]), *map(_of_host, hosts)]
    by_name, *by_host = places
    if by_name and all(not place or place.contains(by_name) for place in by_host):
        return by_name
    return next(filter(None, by_host), None)


@lru_cache(maxsize=4096)
def _of_host(host: str) -> Place | None:
    *labels, ending = host.split(".")
    code = "GB" if ending == "uk" else ending.upper()
    if code in countries() and (code not in _VANITY_DOMAINS or labels[-1] == "com"):
        return gazetteer.country(code)
    return _of_outlet(labels[-1])


@lru_cache(maxsize=4096)
def _of_name(name: str) -> Place | None:
    words = key_of(name.replace("&", " ")).split()
    if outlet := _of_outlet("".join(words)):
        return outlet
    for length in (3, 2, 1):
        for start in range(len(words) - length + 1):
            key = " ".join(words[start : start + length])
            if key in NOT_PLACES or key in ALSO_WORDS:
                continue
            if country := gazetteer.demonym(key):
                return country
            for place, weight, _ in gazetteer.candidates(key)[:1]:
                if weight >= _WELL_KNOWN:
                    return place
    return None


def _of_outlet(name: str) -> Place | None:
    code = _OUTLET_COUNTRIES.get(name) or _OUTLET_COUNTRIES.get(name.removeprefix("the"))
    return gazetteer.country(code) if code else None
