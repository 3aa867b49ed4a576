"""A user's table of towns. One bad row stops the whole file."""

import re
from collections.abc import Iterator
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.places import gazetteer
from protestwire.places.countries import country_code_of
from protestwire.places.own import OwnPlace
from protestwire.places.spelling import key_of
from protestwire.readers.base import Rejected, UnreadableFileError
from protestwire.readers.columns import Columns, Fields, Names, names
from protestwire.readers.formats import read_rows
from protestwire.schema.places import Place
from protestwire.text.cleaning import clean_title

MOST_TOWNS = 100_000
LONGEST_NAME = 200

_NAME = names("name place place_name town village city location")
_COUNTRY = names("country country_code iso iso2 iso3")
_REGION = names("region admin1 state province")
_DISTRICT = names("district admin2 county")
_LATITUDE = names("latitude lat")
_LONGITUDE = names("longitude lon long lng")
_OTHER_NAMES = names("other_names alternate_names aliases")
_COLUMNS = Columns(
    text=_NAME,
    html=(),
    other=(*_COUNTRY, *_REGION, *_DISTRICT, *_LATITUDE, *_LONGITUDE, *_OTHER_NAMES),
    no_text_advice="call the column of towns `name`",
)
# No coordinate is in thousands, so a comma can only be a decimal one.
_DEGREES = re.compile(r"([-+−]?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?) ?°? ?([nsew]?)")


def read_towns(path: Path, encoding: str | None = None) -> list[OwnPlace]:
    try:
        towns = list(_towns(path, encoding))
    except UnreadableFileError as error:
        raise ProtestwireError(f"Cannot read {path}: {error}.") from error
    if not towns:
        raise ProtestwireError(f"{path} holds no towns.")
    return towns


def _towns(path: Path, encoding: str | None) -> Iterator[OwnPlace]:
    seen: dict[object, tuple[int, OwnPlace]] = {}
    for number, row in enumerate(read_rows(path, _COLUMNS, encoding)):
        if number == MOST_TOWNS:
            raise ProtestwireError(
                f"{path} has over {MOST_TOWNS:,} towns. Keep those of your study."
            )
        try:
            if isinstance(row, Rejected):
                raise ProtestwireError(row.reason)
            if (fields := Fields(row.fields)).is_total():
                continue
            town = _town(fields)
            record, earlier = seen.setdefault(town.identity, (row.record, town))
            if earlier != town:
                raise ProtestwireError(
                    f"{town.place.name} is also record {record}. Tell them apart by `district`"
                )
        except ProtestwireError as error:
            raise ProtestwireError(f"{path}, record {row.record}: {error}.") from None
        if earlier is town:
            yield town


def _town(fields: Fields) -> OwnPlace:
    name, region, district = (
        clean_title(fields.line(wanted) or "") or None for wanted in (_NAME, _REGION, _DISTRICT)
    )
    parts = map(clean_title, re.split("[;,|\n]", fields.text(_OTHER_NAMES) or ""))
    others = tuple(dict.fromkeys(part for part in parts if key_of(part)))
    if not name or not key_of(name):
        raise ProtestwireError("it has no `name`")
    if any(len(text or "") > LONGEST_NAME for text in (name, region, district, *others)):
        raise ProtestwireError(f"a name is longer than {LONGEST_NAME} characters")
    code = _country(fields)
    position = _degrees(fields, _LATITUDE, 90, "ns"), _degrees(fields, _LONGITUDE, 180, "ew")
    if position == (0, 0):
        raise ProtestwireError("0, 0 is in the sea. Give the town's `latitude` and `longitude`")
    # Spelt as other events have it, so that they are counted and merged together.
    known = gazetteer.region_called(region, code) if region else None
    town = Place(code, known.region if known else region, name, None, *position, "city", district)
    return OwnPlace(town, others)


def _country(fields: Fields) -> str:
    # Not `line`, to which Namibia's NA means that nothing is given.
    written = next((str(fields.values[one]) for one in _COUNTRY if fields.values.get(one)), "")
    if not (code := country_code_of(written)):
        raise ProtestwireError(f"`country` is a country's code or name, not {written[:40]!r}")
    return code


def degrees_in(written: str, most: int, letters: str) -> float | None:
    """`letters` are those of the positive side and of the negative."""
    if (match := _DEGREES.fullmatch(written.lower())) and match[2] in letters:
        degrees = float(match[1].replace(",", ".").replace("−", "-"))
        if abs(degrees) <= most and not (match[2] and degrees < 0):
            return -degrees if match[2] == letters[1] else degrees
    return None


def _degrees(fields: Fields, wanted: Names, most: int, letters: str) -> float:
    written = fields.line(wanted) or ""
    if (degrees := degrees_in(written, most, letters)) is not None:
        return degrees
    raise ProtestwireError(
        f"`{wanted[0]}` is decimal degrees from -{most} to {most}, not {written[:40]!r}"
    )
