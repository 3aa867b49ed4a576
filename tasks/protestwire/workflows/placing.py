"""What a user says of outlets and towns. Stored events follow at once."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from zoneinfo import available_timezones

from protestwire.errors import ProtestwireError
from protestwire.places.countries import country_code_of
from protestwire.places.own import OwnPlace, finder_of
from protestwire.places.spelling import key_of
from protestwire.readers.articles import LONGEST_SOURCE
from protestwire.schema.outlets import Outlet
from protestwire.schema.progress import OnProgress
from protestwire.stages import outlets as homes
from protestwire.stages.reprints import mark_reprints
from protestwire.store.counts import tallies
from protestwire.store.database import Database
from protestwire.store.events import event_backlog, own_places
from protestwire.store.ingest import outlets
from protestwire.text.cleaning import clean_line

# In place of a country or a time zone: that there is none, and that it is to be learned.
NONE, LEARN = "none", "learn"


def set_outlet(
    database: Database, typed: str, country: str | None, zone: str | None, report: OnProgress
) -> tuple[Outlet, int]:
    """Returns it with the number of its articles. It may be set before it has any."""
    with database.transaction() as cursor:
        sizes = {one.name: size for one, size in outlets.with_article_counts(cursor)}
        name = outlet_called(typed, list(sizes))
        former = outlet = homes.locked(cursor, name)
        if country is not None:
            code, is_set = _setting(country, _country)
            outlet = replace(outlet, country_code=code, is_country_set=is_set)
        if zone is not None:
            time_zone, is_set = _setting(zone, _time_zone)
            outlet = replace(outlet, time_zone=time_zone, is_time_zone_set=is_set)
        outlet = homes.settle(cursor, former, outlet)
    mark_reprints(database, lambda done, total: None, with_backfills=False)
    _settle_events(database, report)
    return outlet, sizes.get(name, 0)


def check_home(country: str | None, zone: str | None) -> None:
    """Raises as `set_outlet` would."""
    for typed, read in ((country, _country), (zone, _time_zone)):
        if typed is not None:
            _setting(typed, read)


def add_towns(database: Database, towns: Sequence[OwnPlace], report: OnProgress) -> int:
    """Each replaces one of its name, country, region and district. Returns the articles redone."""
    added = {town.identity for town in towns}
    return _change_towns(
        database, lambda old: [*(one for one in old if one.identity not in added), *towns], report
    )


def remove_towns(database: Database, names: Iterable[str], report: OnProgress) -> int:
    keys = {key_of(name): name for name in names}

    def without(old: Sequence[OwnPlace]) -> list[OwnPlace]:
        if absent := keys.keys() - {key_of(one.place.name or "") for one in old}:
            raise ProtestwireError(f"You have added no town called {keys[min(absent)]}.")
        return [one for one in old if key_of(one.place.name or "") not in keys]

    return _change_towns(database, without, report)


def _change_towns(
    database: Database, change: Callable[[list[OwnPlace]], list[OwnPlace]], report: OnProgress
) -> int:
    with database.transaction() as cursor:
        old = own_places.locked(cursor)
        new = change(old)
        own_places.replace_all(cursor, new)
        changed = set(old) ^ set(new)
        texts, is_named_in = own_places.coded_texts(cursor) if changed else (), finder_of(changed)
        touched = [article_id for article_id, text in texts if is_named_in(text)]
        event_backlog.add(cursor, touched)
    _settle_events(database, report)
    return len(touched)


def _settle_events(database: Database, report: OnProgress) -> None:
    # Imported here: the coder's libraries take time.
    from protestwire.stages.merge import settle_events

    settle_events(database, report, with_backfills=False)
    tallies.fold(database)


def outlet_called(typed: str, known: Sequence[str]) -> str:
    name = clean_line(typed)
    if not 0 < len(name) <= LONGEST_SOURCE:
        raise ProtestwireError(f"An outlet's name has 1 to {LONGEST_SOURCE} characters.")
    alike = (one for one in known if one.casefold() == name.casefold())
    return name if name in known else next(alike, name)


def _setting(typed: str, read: Callable[[str], str]) -> tuple[str | None, bool]:
    word = typed.strip().lower()
    return None if word in (NONE, LEARN) else read(typed.strip()), word != LEARN


def _country(typed: str) -> str:
    if not (code := country_code_of(typed)):
        raise ProtestwireError(f"{typed[:40]!r} is not a country's code or name.")
    return code


def _time_zone(typed: str) -> str:
    # "localtime" would mean another zone on each worker.
    zones = {zone.lower(): zone for zone in available_timezones() - {"localtime"}}
    key = typed[:40].lower().replace(" ", "_")
    if key not in zones:
        like = [zone for zone in sorted(zones) if zone.endswith(f"/{key}")]
        example = (like or get_close_matches(key, zones, 1) or ["asia/kolkata"])[0]
        raise ProtestwireError(f"{typed[:40]!r} is not a time zone. Write it as {zones[example]}.")
    return zones[key]
