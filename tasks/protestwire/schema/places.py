"""A town, a first-level region or a country."""

from dataclasses import dataclass
from math import asin, cos, inf, radians, sin, sqrt
from typing import Literal

SAME_PLACE_KM = 25
EARTH_RADIUS_KM = 6371


@dataclass(frozen=True)
class Place:
    """`name` is a town's. A region's or a country's coordinates are its centre of population."""

    country_code: str
    region: str | None
    name: str | None
    geoname_id: int | None
    latitude: float | None
    longitude: float | None
    precision: Literal["city", "region", "country"]
    district: str | None = None

    def agrees_with(self, other: "Place") -> bool:
        """Whether both could describe where one event took place."""
        if self.contains(other) or other.contains(self):
            return True
        return (
            self.country_code == other.country_code
            and self.precision == other.precision == "city"
            and self.kilometres_to(other) <= SAME_PLACE_KM
        )

    def contains(self, other: "Place") -> bool:
        """A place contains itself."""
        if self.country_code != other.country_code:
            return False
        if self.precision == "city":
            # Users' own towns have no number, and may be namesakes.
            is_there = self.geoname_id is not None or (
                (self.latitude, self.longitude) == (other.latitude, other.longitude)
            )
            return is_there and (self.geoname_id, self.name) == (other.geoname_id, other.name)
        return self.precision == "country" or self.region == other.region

    def kilometres_to(self, other: "Place") -> float:
        if self.latitude is None or self.longitude is None:
            return inf
        if other.latitude is None or other.longitude is None:
            return inf
        north = sin(radians(other.latitude - self.latitude) / 2) ** 2
        east = sin(radians(other.longitude - self.longitude) / 2) ** 2
        narrowing = cos(radians(self.latitude)) * cos(radians(other.latitude))
        return 2 * EARTH_RADIUS_KM * asin(min(1, sqrt(north + east * narrowing)))


def are_apart(one: Place | None, other: Place | None) -> bool:
    """An unknown place contradicts none."""
    return one is not None and other is not None and not one.agrees_with(other)


def vagueness(place: Place | None) -> int:
    return ("city", "region", "country").index(place.precision) if place else 3
