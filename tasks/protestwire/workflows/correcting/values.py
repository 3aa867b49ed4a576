"""The values that a person gives an event: whether they can be right, and how they are told."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from protestwire.errors import ProtestwireError
from protestwire.events.checks import Check
from protestwire.places.typed import written
from protestwire.schema.dates import EventDate
from protestwire.schema.field_types import Field, OneOf, is_blank
from protestwire.schema.fields import CORRECTABLE_FIELDS, Facts
from protestwire.schema.merge_rules import highest
from protestwire.schema.places import Place
from protestwire.schema.sizes import Size

NOTHING_KNOWN = Facts(confidence=1.0)
# A page may be updated for days after the date that it bears.
LONGEST_UPDATING = timedelta(days=7)
# It may be tomorrow where the event is.
TIME_ZONES = timedelta(days=1)
_OF_THE_PLACE = ("place", "place_as_written", "place_basis")


def changed(stored: Facts, facts: Facts) -> list[Field[Any]]:
    return [field for field in CORRECTABLE_FIELDS if facts[field] != stored[field]]


def accepted(stored: Facts, given: Facts, published: Iterable[date | None]) -> Facts:
    """`stored` with the correctable fields of `given`. `published` are its articles' days."""
    facts = replace(stored, **{field.name: given[field] for field in CORRECTABLE_FIELDS})
    if facts.last_date != stored.last_date and facts != _without_early_end(facts):
        raise ProtestwireError(
            "The last date must be after the date. Leave it blank for an event of one day."
        )
    if facts.status != "planned":
        _require_past(stored, facts, list(published))
    if facts.place != stored.place:
        basis = "correction" if facts.place else None
        facts = replace(facts, place_as_written=None, place_basis=basis)
    return _without_early_end(facts)


def joined(check: Check, other: Check) -> Check:
    """The first event's values, but for its blanks and what a person corrected in the other."""

    def is_taken(field: Field[Any]) -> bool:
        is_wanted = field.name in other.corrected or is_blank(check.facts[field])
        return is_wanted and field.name not in check.corrected

    taken = [field.name for field in CORRECTABLE_FIELDS if is_taken(field)]
    return replace(
        check,
        facts=with_values(check.facts, other.facts, taken),
        has_new_facts=check.has_new_facts or other.has_new_facts,
        corrected=tuple(sorted({*check.corrected, *set(taken).intersection(other.corrected)})),
    )


def with_values(facts: Facts, source: Facts, names: Sequence[str]) -> Facts:
    taken = (*names, *(_OF_THE_PLACE if "place" in names else ()))
    return _without_early_end(replace(facts, **{name: getattr(source, name) for name in taken}))


def changes_in_words(stored: Facts, facts: Facts) -> str:
    changes = [
        f"the {field.label.lower()} from {old} to {new}"
        for field in CORRECTABLE_FIELDS
        if (old := _described(field, stored)) != (new := _described(field, facts))
    ]
    return "; ".join(changes) or names_of(changed(stored, facts))


def names_of(fields: Iterable[Field[Any]]) -> str:
    return ", ".join(f"the {field.label.lower()}" for field in fields)


def _without_early_end(facts: Facts) -> Facts:
    lasts = facts.last_date and facts.when and facts.when.day < facts.last_date
    return facts if lasts else replace(facts, last_date=None)


def _require_past(stored: Facts, facts: Facts, published: Sequence[date | None]) -> None:
    """Only what the person changed is held against them."""
    advice = "Check it, or set the status to planned."
    is_new_status = facts.status != stored.status
    first = facts.when.day if facts.when and (is_new_status or facts.date != stored.date) else None
    last = facts.last_date if is_new_status or facts.last_date != stored.last_date else None
    if (day := highest([first, last])) and day > date.today() + TIME_ZONES:
        raise ProtestwireError(f"{day} is in the future. {advice}")
    latest = None if None in published else highest(published)
    if first and latest and first - latest > LONGEST_UPDATING:
        raise ProtestwireError(f"{first} is after its last article, of {latest}. {advice}")


def _described(field: Field[Any], facts: Facts) -> str:
    match value := facts[field]:
        case None:
            return "none" if isinstance(field, OneOf) else "unknown"
        case EventDate():
            return f"{value.when.day} ({value.precision})"
        case Place():
            return written(value)
        case Size(low=low, high=high):
            # Not its words, which an article that is to be forgotten may have given.
            return f"{low:,}" + ("" if high == low else f"-{high:,}" if high else " or more")
        case bool():
            return "yes" if value else "no"
        case tuple():
            return ", ".join(value) or "none"
        case _:
            return str(value)
