"""Towns that a user has added to the gazetteer."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from protestwire.places.spelling import key_of
from protestwire.schema.places import Place


@dataclass(frozen=True)
class OwnPlace:
    place: Place
    other_names: tuple[str, ...] = ()

    @property
    def keys(self) -> set[str]:
        return {key_of(name) for name in (self.place.name, *self.other_names) if name}

    @property
    def identity(self) -> tuple[str, ...]:
        town = self.place
        names = (key_of(name or "") for name in (town.name, town.region, town.district))
        return town.country_code, *names


# By the key of each of their names.
OwnPlaces = Mapping[str, tuple[Place, ...]]
NO_OWN_PLACES: OwnPlaces = {}


def by_name(listed: Iterable[OwnPlace]) -> OwnPlaces:
    places: dict[str, tuple[Place, ...]] = {}
    for own in listed:
        for key in own.keys:
            places[key] = (*places.get(key, ()), own.place)
    return places


def finder_of(towns: Iterable[OwnPlace]) -> Callable[[str], bool]:
    """Tells whether a text may name any of them, by the longest word of each name."""
    words = {max(key.split(), key=len) for town in towns for key in town.keys}

    def is_named_in(text: str) -> bool:
        # An apostrophe or a full stop may be inside a name, or end it.
        found = {*re.findall(r"\w+", text), *re.findall(r"\w[\w.'’]*\w(?<!['’]s)", text)}
        return not words.isdisjoint(map(key_of, found))

    return is_named_in
