"""Learning where outlets are at home, and bringing their articles into line."""

from collections.abc import Iterable
from zoneinfo import ZoneInfo

from protestwire.coding.locating.homes import OPENING_CHARACTERS, learned
from protestwire.readers.dates import utc_moment
from protestwire.schema.outlets import Outlet
from protestwire.store.database import Cursor, Database
from protestwire.store.ingest import articles, outlets


def learn_outlets(database: Database) -> None:
    """Those with articles that wait for any stage."""
    with database.transaction() as cursor:
        names = outlets.with_waiting_articles(cursor)
    for name in names:
        with database.transaction() as cursor:
            if outlets.has_unread_sample(cursor, name):
                outlet = locked(cursor, name)
                settle(cursor, outlet, outlet)


def locked(cursor: Cursor, name: str) -> Outlet:
    """No file is merged, and no outlet changed, until the transaction ends."""
    articles.wait_for_other_merges(cursor)
    return outlets.named(cursor, [name]).get(name, Outlet(name))


def settle(cursor: Cursor, former: Outlet, wanted: Outlet) -> Outlet:
    """Learn what `wanted` leaves unset. Articles are dated and coded again where that differs."""
    outlet = learned(wanted, outlets.openings(cursor, wanted.name, OPENING_CHARACTERS))
    outlets.save(cursor, outlet)
    if outlet.time_zone != former.time_zone:
        _date(cursor, outlets.stamps_of(cursor, outlet.name))
    if (outlet.country_code, outlet.is_country_set) != (former.country_code, former.is_country_set):
        outlets.queue_for_coder(cursor, outlet.name)
    return outlet


def date_incoming(cursor: Cursor) -> None:
    _date(cursor, outlets.incoming_stamps(cursor))


def _date(cursor: Cursor, stamps: Iterable[outlets.Stamp]) -> None:
    days = {}
    for article_id, zone, written, stored in stamps:
        moment = utc_moment(written)
        if moment and (day := moment.astimezone(ZoneInfo(zone or "UTC")).date()) != stored:
            days[article_id] = day
    if days:
        outlets.set_days(cursor, days)
