"""The form of an event's fields, and what it sends back."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from protestwire import lang
from protestwire.coding.counting import MOST_PEOPLE
from protestwire.coding.phrases.quantities import ONE, quantity_in
from protestwire.errors import ProtestwireError
from protestwire.exports import typed_filters
from protestwire.places import typed
from protestwire.places.own import NO_OWN_PLACES, OwnPlaces
from protestwire.schema.categories import REJECTION_REASONS
from protestwire.schema.dates import EventDate, Precision, period, typed_day
from protestwire.schema.field_types import (
    Count,
    DateColumns,
    Day,
    Flag,
    ManyOf,
    OneOf,
    PlaceColumns,
    SizeColumns,
    WordList,
)
from protestwire.schema.fields import CORRECTABLE_FIELDS, FIELDS, Facts
from protestwire.schema.labels import KINDS
from protestwire.schema.places import Place
from protestwire.schema.sizes import Size
from protestwire.text.cleaning import clean_line
from protestwire_pages.requests import PageRequest

PRECISIONS: dict[str, Precision] = {"day": "day", "week": "week", "month": "month", "year": "year"}
FIRST_YEAR = 1000
FLAGS = {"yes": True, "no": False, "": None}
MOST_DIGITS = 9


class AmbiguousPlace(ProtestwireError):
    def __init__(self, places: list[Place]) -> None:
        super().__init__("Several places have that name. Choose one, and save again.")
        self.places = places


def for_templates(problem: ProtestwireError | None) -> dict[str, Any]:
    return {
        "fields": FIELDS,
        "correctable": CORRECTABLE_FIELDS,
        "field_keys": _keys(),
        "reasons": REJECTION_REASONS,
        "namesakes": problem.places if isinstance(problem, AmbiguousPlace) else [],
    }


def blank(published_on: date | None) -> Facts:
    """What the form for a missed event starts from."""
    assumed = EventDate(period(published_on, "day"), is_assumed=True) if published_on else None
    return Facts(kind=KINDS[0], date=assumed, confidence=1.0)


def corrected(request: PageRequest, facts: Facts, own_places: OwnPlaces = NO_OWN_PLACES) -> Facts:
    """A field that is not sent stays as it is."""
    sent = (one for one in CORRECTABLE_FIELDS if one.name in request.form)
    readers = dict(_READERS)
    readers["place"] = partial(_place, own_places=own_places)
    return replace(
        facts, **{one.name: readers[one.widget](request, one, facts[one]) for one in sent}
    )


def _keys() -> dict[str, str]:
    """For each field, the first letter of its label that is still free."""
    keys: dict[str, str] = {}
    for field in CORRECTABLE_FIELDS:
        letters = (letter for letter in field.label.lower() if letter.isalpha())
        keys[field.name] = next((letter for letter in letters if letter not in keys.values()), "")
    return keys


def _choice(request: PageRequest, field: OneOf, stored: str | None) -> str | None:
    choice = request.text(field.name) or None
    if choice not in (*field.choices, stored):
        raise ProtestwireError(f"Choose the {field.label.lower()} from its list.")
    return choice


def _choices(request: PageRequest, field: ManyOf, stored: tuple[str, ...]) -> tuple[str, ...]:
    ticked = {str(choice) for choice in request.form.getlist(field.name) if choice}
    if not ticked.issubset(field.choices):
        raise ProtestwireError(f"Choose the {field.label.lower()} from their list.")
    if ticked == set(stored):
        return stored
    return tuple(choice for choice in field.choices if choice in ticked)


def _flag(request: PageRequest, field: Flag, stored: bool | None) -> bool | None:
    if (sent := request.text(field.name)) not in FLAGS:
        raise ProtestwireError(f"{field.label} is yes, no or not coded.")
    return FLAGS[sent]


def _count(request: PageRequest, field: Count, stored: int | None) -> int | None:
    sent = request.text(field.name).strip()
    if sent and not (sent.isdecimal() and len(sent) <= MOST_DIGITS):
        raise ProtestwireError(f"{field.label} is a whole number, or blank if none is given.")
    return int(sent) if sent else None


def _date(request: PageRequest, field: DateColumns, stored: EventDate | None) -> EventDate | None:
    day, precision = typed_day(request.text(field.name)), request.text("precision")
    # The menu was left alone. Then a day that is typed is meant as a day.
    if precision not in PRECISIONS and stored and stored.when.day == day:
        return stored
    _check_year(day)
    return EventDate(period(day, PRECISIONS.get(precision, "day"))) if day else None


def _day(request: PageRequest, field: Day, stored: date | None) -> date | None:
    if (day := typed_day(request.text(field.name))) != stored:
        _check_year(day)
    return day


def _check_year(day: date | None) -> None:
    if day and not FIRST_YEAR <= day.year <= date.today().year + 1:
        raise ProtestwireError(f"Check the year of {day}.")


def _size(request: PageRequest, field: SizeColumns, stored: Size | None) -> Size | None:
    text = clean_line(typed_filters.words(request.text(field.name)) or "")
    if not text or (stored and text == clean_line(stored.text)):
        return stored if text else None
    people = quantity_in(text, lang.default())
    # Any singular noun is read as one person.
    is_a_number = people and (people != ONE or text.lower() in ("1", "one"))
    if not (people and is_a_number) or max(people.low, people.high or 0) > MOST_PEOPLE:
        raise ProtestwireError(
            "Write the size as 500, about 500, over 500, 200 to 300 or hundreds."
        )
    return Size(text, people.low, people.high)


def _lines(request: PageRequest, field: WordList, stored: tuple[str, ...]) -> tuple[str, ...]:
    lines = map(clean_line, request.text(field.name).splitlines())
    sent = tuple(dict.fromkeys(filter(None, lines)))
    return stored if sent == tuple(map(clean_line, stored)) else sent


def _place(
    request: PageRequest, field: PlaceColumns, stored: Place | None, own_places: OwnPlaces
) -> Place | None:
    sent = request.text(field.name)
    text = clean_line(typed_filters.words(sent) or "")
    if coordinates := request.text("coordinates").strip():
        return typed.unlisted_town(text, coordinates)
    if not text or text == typed.written(stored):
        return stored if text else None
    if not (places := typed.meanings(text, own_places)):
        raise ProtestwireError(
            f"No place is known as {text}. Write Town, Country, or give a region or a country. "
            "For a smaller place, add its coordinates."
        )
    # The choice counts only for the name that it was offered for.
    chosen = request.number("choice") if request.text("choices_for") == sent else 0
    if len(places) > 1 and not 1 <= chosen <= len(places):
        raise AmbiguousPlace(places)
    return places[chosen - 1 if len(places) > 1 else 0]


# By widget. Their inputs are in templates/fields.html.
_READERS: dict[str, Callable[[PageRequest, Any, Any], Any]] = {
    "choice": _choice,
    "choices": _choices,
    "flag": _flag,
    "count": _count,
    "date": _date,
    "day": _day,
    "size": _size,
    "list": _lines,
}
