"""Places as a person writes and reads them."""

import re
from dataclasses import replace

from protestwire import lang
from protestwire.errors import ProtestwireError
from protestwire.places import gazetteer
from protestwire.places.countries import country_code_of, country_names
from protestwire.places.own import NO_OWN_PLACES, OwnPlaces
from protestwire.places.spelling import key_of
from protestwire.schema.places import Place

NEAR_A_TOWN_KM = 50
EMPTIEST_LAND_KM = 700

_COORDINATES = re.compile(r"([-+]?\d+(?:\.\d+)?)[,; ]+([-+]?\d+(?:\.\d+)?)")


def written(place: Place | None) -> str:
    if place is None:
        return ""
    country = country_names()[place.country_code][0]
    return ", ".join(filter(None, (place.name, place.region, country)))


def meanings(text: str, own_places: OwnPlaces = NO_OWN_PLACES) -> list[Place]:
    """Of "Town, Region, Country", from which any part may be missing. The likeliest first."""
    if (code := country_code_of(text)) and "," in text:
        # "Korea, Republic of"
        return list(filter(None, [gazetteer.country(code)]))
    name, *around = _parts(text) or [""]
    code = country_code_of(name)
    found = [code and gazetteer.country(code), *own_places.get(key_of(name), ())]
    candidates = gazetteer.candidates(key_of(name), lang.default())
    found += [each.place for each in candidates if not each.is_district]
    known = (place for place in dict.fromkeys(found) if place)
    places = [place for place in known if all(_is_in(place, area) for area in around)]
    # Nairobi is the town, though the county answers to it too.
    named = [place for place in places if key_of(_parts(written(place))[0]) == key_of(name)]
    own = own_places.get(key_of(name), ())
    return [place for place in places if not named or place in named or place in own]


def unlisted_town(text: str, coordinates: str) -> Place:
    """One that the gazetteer lacks."""
    name, *around = _parts(text) or [""]
    if not around or not (code := country_code_of(around[-1])) or code not in country_names():
        raise ProtestwireError("With coordinates, write the place as Town, Country.")
    given = _COORDINATES.fullmatch(coordinates.strip())
    if not given or abs(float(given[1])) > 90 or abs(float(given[2])) > 180:
        raise ProtestwireError("Write the coordinates as latitude, longitude: -1.28, 36.82.")
    region = ", ".join(around[:-1]) or None
    town = Place(code, region, name, None, float(given[1]), float(given[2]), "city")
    if not _lies_in_its_country(town):
        swapped = replace(town, latitude=town.longitude, longitude=town.latitude)
        is_swapped = abs(float(given[2])) <= 90 and _lies_in_its_country(swapped)
        advice = (
            f"Do you mean {given[2]}, {given[1]}?" if is_swapped else "Check both, and their signs."
        )
        where = f"Latitude {given[1]}, longitude {given[2]}"
        raise ProtestwireError(f"{where} is not in {country_names()[code][0]}. {advice}")
    return town


def _lies_in_its_country(town: Place) -> bool:
    """By the nearest towns, as the gazetteer has no borders."""
    to_own = town.kilometres_to(gazetteer.nearest_town(town, town.country_code))
    if to_own <= NEAR_A_TOWN_KM:
        return True
    return to_own <= min(EMPTIEST_LAND_KM, 2 * town.kilometres_to(gazetteer.nearest_town(town)))


def _parts(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _is_in(place: Place, area: str) -> bool:
    states = (gazetteer.abbreviated_state(word, lang.default()) for word in (area, area.upper()))
    return (
        country_code_of(area) == place.country_code
        or key_of(area) == key_of(place.region or "")
        or any(state and state.contains(place) for state in states)
    )
