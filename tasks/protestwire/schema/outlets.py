"""A newspaper, agency or site."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Outlet:
    """What a user has not set is learned. One that reports the world's news has no country."""

    name: str
    country_code: str | None = None
    time_zone: str | None = None
    is_country_set: bool = False
    is_time_zone_set: bool = False
