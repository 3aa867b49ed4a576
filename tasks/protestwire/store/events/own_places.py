"""Towns that a user has added to the gazetteer."""

from collections.abc import Iterator, Sequence

from psycopg2.extras import execute_values

from protestwire.places.own import OwnPlace, OwnPlaces, by_name
from protestwire.schema.places import Place
from protestwire.store.database import Cursor

_COLUMNS = "country_code, region, name, latitude, longitude, district, other_names"
_ARTICLES_AT_ONCE = 1_000


def listed(cursor: Cursor) -> list[OwnPlace]:
    cursor.execute(f"SELECT {_COLUMNS} FROM own_places ORDER BY {_COLUMNS}")
    return [
        OwnPlace(Place(code, region, name, None, north, east, "city", district), tuple(others))
        for code, region, name, north, east, district, others in cursor
    ]


def stored_places(cursor: Cursor) -> OwnPlaces:
    return by_name(listed(cursor))


def locked(cursor: Cursor) -> list[OwnPlace]:
    """Nobody else changes them until the transaction ends."""
    cursor.execute("LOCK TABLE own_places IN EXCLUSIVE MODE")
    return listed(cursor)


def replace_all(cursor: Cursor, towns: Sequence[OwnPlace]) -> None:
    cursor.execute("DELETE FROM own_places")
    execute_values(cursor, f"INSERT INTO own_places ({_COLUMNS}) VALUES %s", map(_row, towns))


def coded_texts(cursor: Cursor) -> Iterator[tuple[str, str]]:
    """The id, and the title and text, of each article that the coder reads."""
    with cursor.connection.cursor("coded_texts") as stream:
        stream.itersize = _ARTICLES_AT_ONCE
        stream.execute(
            """SELECT article_id, concat_ws(' ', title, text) FROM articles
               WHERE article_id IN (SELECT article_id FROM loaded_predictions)"""
        )
        yield from stream


def _row(own: OwnPlace) -> tuple[object, ...]:
    town = own.place
    where = town.country_code, town.region, town.name, town.latitude, town.longitude
    return *where, town.district, list(own.other_names)
