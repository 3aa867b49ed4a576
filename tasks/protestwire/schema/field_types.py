"""The types that an event's fields can have: their columns, and their filters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, ClassVar, Generic, Literal, TypeVar

from protestwire.schema.dates import EventDate, When
from protestwire.schema.filters import Filter
from protestwire.schema.places import Place
from protestwire.schema.sizes import Size
from protestwire.schema.tables import Column, ColumnType

Value = TypeVar("Value")
Whole = TypeVar("Whole")
Row = Mapping[str, Any]


def is_blank(value: object) -> bool:
    return value is None or value == ()


@dataclass(frozen=True, kw_only=True)
class Field(Generic[Value]):
    # Which of the event page's ways of showing and editing a value suits it.
    widget: ClassVar[str]

    merge: Callable[[Sequence[Value]], Value]
    # Whose values are merged: every report's, those of the last day of publication that gives
    # one, or those of the reports that have the event's place.
    among: Literal["all", "latest", "same place"] = "all"
    # A release holds no text of an article.
    is_published: bool
    # Then it is in the correction form, and a correction keeps it whatever later articles say.
    is_correctable: bool = False
    # On the event page, if not its name.
    heading: str = ""
    # That of the attribute which it annotates.
    name: str = ""

    @property
    def label(self) -> str:
        return self.heading or self.name.replace("_", " ").capitalize()

    @property
    def columns(self) -> tuple[Column, ...]:
        raise NotImplementedError

    @property
    def published_columns(self) -> tuple[Column, ...]:
        return self.columns if self.is_published else ()

    @property
    def filters(self) -> tuple[Filter, ...]:
        return ()

    def to_row(self, value: Value) -> Row:
        raise NotImplementedError

    def from_row(self, row: Row) -> Value:
        raise NotImplementedError


@dataclass(frozen=True)
class OneColumn(Field[Value]):
    column_type: ClassVar[ColumnType]

    meaning: str

    @property
    def columns(self) -> tuple[Column, ...]:
        return (Column(self.name, self.column_type, self.meaning),)

    def to_row(self, value: Value) -> Row:
        return {self.name: value}

    def from_row(self, row: Row) -> Value:
        value: Value = row[self.name]
        return value


@dataclass(frozen=True)
class OneOf(OneColumn[str | None]):
    widget = "choice"
    column_type = "text"

    choices: tuple[str, ...]
    has_filter: bool = True

    @property
    def filters(self) -> tuple[Filter, ...]:
        listed = f"{', '.join(self.choices)}."
        one = Filter(self.name, "choices", listed, self.name, "one of", self.choices)
        return (one,) if self.has_filter else ()


class WordList(OneColumn[tuple[str, ...]]):
    widget = "list"
    column_type = "list"

    def to_row(self, value: tuple[str, ...]) -> Row:
        return {self.name: list(value)}

    def from_row(self, row: Row) -> tuple[str, ...]:
        return tuple(row[self.name])


@dataclass(frozen=True)
class ManyOf(WordList):
    widget = "choices"

    choices: tuple[str, ...]

    @property
    def filters(self) -> tuple[Filter, ...]:
        name, listed = self.name.removesuffix("s"), f"Any of {', '.join(self.choices)}."
        return (Filter(name, "choices", listed, self.name, "any of", self.choices),)


class Flag(OneColumn[bool | None]):
    widget = "flag"
    column_type = "boolean"

    @property
    def filters(self) -> tuple[Filter, ...]:
        help_text = f"Only events whose {self.name} is true, or is false."
        return (Filter(self.name.removeprefix("is_"), "flag", help_text, self.name, "is"),)


class Count(OneColumn[int | None]):
    widget = "count"
    column_type = "integer"

    @property
    def filters(self) -> tuple[Filter, ...]:
        help_text = f"Only events with at least so many {self.name}."
        return (Filter(f"min_{self.name}", "count", help_text, self.name, "at least"),)


class Day(OneColumn[date | None]):
    widget = "day"
    column_type = "date"


class Text(OneColumn[str | None]):
    widget = "plain"
    column_type = "text"


class Probability(OneColumn[float]):
    widget = "probability"
    column_type = "number"

    @property
    def filters(self) -> tuple[Filter, ...]:
        return (Filter(f"min_{self.name}", "share", "From 0 to 1.", self.name, "at least"),)


class DateColumns(Field[EventDate | None]):
    widget = "date"
    columns = (
        Column(
            "event_date",
            "date",
            "The day on which it began, or the first day of the week, month or year. "
            "Null if unknown.",
        ),
        Column(
            "date_precision",
            "text",
            "day, week, month or year, as the text gives it; or publication, where the text gives "
            "no date and event_date is the article's.",
        ),
    )
    filters = (
        Filter(
            "from",
            "day",
            "Only events that may have begun on or after this day.",
            "event_date",
            "at least",
        ),
        Filter(
            "to",
            "day",
            "Only events that may have begun on or before this day.",
            "event_date",
            "at most",
        ),
    )

    def to_row(self, value: EventDate | None) -> Row:
        return {"event_date": value and value.when.day, "date_precision": value and value.precision}

    def from_row(self, row: Row) -> EventDate | None:
        day, precision = row["event_date"], row["date_precision"]
        is_assumed = precision == "publication"
        return EventDate(When(day, "day" if is_assumed else precision), is_assumed) if day else None


class ColumnPerAttribute(Field[Whole | None]):
    """A value is unknown if its first column is null."""

    make: Callable[..., Whole]
    column_of: ClassVar[Mapping[str, Column]]

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(self.column_of.values())

    def to_row(self, value: Whole | None) -> Row:
        return {
            column.name: value and getattr(value, attribute)
            for attribute, column in self.column_of.items()
        }

    def from_row(self, row: Row) -> Whole | None:
        if not row[self.columns[0].name]:
            return None
        return self.make(**{name: row[column.name] for name, column in self.column_of.items()})


class PlaceColumns(ColumnPerAttribute[Place]):
    widget = "place"
    make = Place
    column_of: ClassVar = {
        "country_code": Column(
            "country_code",
            "text",
            "ISO 3166-1 alpha-2 code of where it took place. NA is Namibia. Null if unknown.",
        ),
        "region": Column("region", "text", "First-level region, such as a state or province."),
        "name": Column(
            "place",
            "text",
            "The town, as GeoNames names it. Null if only a region or a country is known.",
        ),
        "geoname_id": Column("geoname_id", "integer", "The place's number in GeoNames."),
        "latitude": Column(
            "latitude",
            "number",
            "Degrees north (WGS 84), of the town or of the centre of the region or country.",
        ),
        "longitude": Column("longitude", "number", "Degrees east (WGS 84)."),
        "precision": Column(
            "place_precision", "text", "city, region or country: what the coordinates stand for."
        ),
        "district": Column(
            "district", "text", "Second-level region, such as a district or county."
        ),
    }
    filters = (
        Filter(
            "country",
            "countries",
            "A name or an ISO code. Repeat it, or use commas.",
            "country_code",
        ),
    )


class SizeColumns(ColumnPerAttribute[Size]):
    widget = "size"
    make = Size
    column_of: ClassVar = {
        "text": Column(
            "size_text",
            "text",
            "The number of participants as written, in the article that gives the highest.",
        ),
        "low": Column(
            "size_low",
            "integer",
            "The lowest number of participants that any of its articles implies.",
        ),
        "high": Column(
            "size_high",
            "integer",
            "The highest number of participants that any of its articles implies. Null if one "
            'sets no ceiling, as in "over 500".',
        ),
    }

    @property
    def published_columns(self) -> tuple[Column, ...]:
        """The figures, without the article's words for them."""
        return tuple(one for one in super().published_columns if one.type != "text")
