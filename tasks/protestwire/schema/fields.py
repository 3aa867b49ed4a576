"""The one declaration of each field of an event.

Rows, merging, corrections, the event page, filters, releases and the codebook follow from it. A
new field also needs the code that finds it, and a migration that adds its columns to
all_events, event_reports, event_checks, pinned_reports, article_check_events and event_details.
The meanings here are the source of those columns' comments. tests/schema/test_fields.py says where
a migration falls short.
"""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, get_args, get_type_hints

from protestwire.schema.categories import FORMS, ISSUES, STATUSES
from protestwire.schema.dates import EventDate, When
from protestwire.schema.field_types import (
    Count,
    DateColumns,
    Day,
    Field,
    Flag,
    ManyOf,
    OneOf,
    PlaceColumns,
    Probability,
    Row,
    SizeColumns,
    Text,
    WordList,
    is_blank,
)
from protestwire.schema.filters import Filter, FilterType
from protestwire.schema.labels import KINDS
from protestwire.schema.merge_rules import (
    commonest,
    fairly_common,
    fairly_often,
    highest,
    leading,
    most_exact,
    most_often,
    widest,
)
from protestwire.schema.places import Place
from protestwire.schema.sizes import Size


@dataclass(frozen=True, kw_only=True)
class Facts:
    """What is known of an event."""

    kind: Annotated[
        str | None,
        OneOf(
            "demonstration, industrial_action, group_clash or armed_militancy. "
            "Null if the model learnt no kinds.",
            KINDS,
            merge=most_often,
            is_published=True,
            is_correctable=True,
        ),
    ] = None
    status: Annotated[
        str,
        OneOf(
            "new, if it was reported within seven days: all of events. Else planned "
            "(planned_events) or past (background_events).",
            STATUSES,
            has_filter=False,
            merge=leading,
            is_published=False,
            is_correctable=True,
        ),
    ] = "new"
    date: Annotated[
        EventDate | None, DateColumns(merge=leading, is_published=True, is_correctable=True)
    ] = None
    last_date: Annotated[
        datetime.date | None,
        Day(
            "The last day on which it is known to have gone on. Null for an event of one day.",
            merge=highest,
            is_published=True,
            is_correctable=True,
        ),
    ] = None
    place: Annotated[
        Place | None, PlaceColumns(merge=most_exact, is_published=True, is_correctable=True)
    ] = None
    place_as_written: Annotated[
        str | None,
        Text(
            "The place's name as an article has it, even if the gazetteer lacks it.",
            merge=most_often,
            among="same place",
            is_published=True,
        ),
    ] = None
    place_basis: Annotated[
        str | None,
        Text(
            "Where the place came from, such as the text or a dateline; or correction, if a "
            "person gave it.",
            merge=most_often,
            among="same place",
            is_published=True,
        ),
    ] = None
    forms: Annotated[
        tuple[str, ...],
        ManyOf(
            f"What people did, by at least a third of its reports: {', '.join(FORMS)}.",
            FORMS,
            merge=fairly_common,
            is_published=True,
            is_correctable=True,
        ),
    ] = ()
    issues: Annotated[
        tuple[str, ...],
        ManyOf(
            "What it was about, by at least a third of the reports that say: "
            f"{', '.join(ISSUES)}. Not coded for armed militancy.",
            ISSUES,
            merge=fairly_common,
            is_published=True,
            is_correctable=True,
        ),
    ] = ()
    is_violent: Annotated[
        bool | None,
        Flag(
            "Whether participants attacked people or property. Null if not coded.",
            merge=fairly_often,
            is_published=True,
            is_correctable=True,
            heading="Violent",
        ),
    ] = None
    met_force: Annotated[
        bool | None,
        Flag(
            "Whether police or troops used tear gas, water, batons or guns on participants. "
            "Null if not coded, as for armed militancy.",
            merge=fairly_often,
            is_published=True,
            is_correctable=True,
        ),
    ] = None
    is_ongoing: Annotated[
        bool | None,
        Flag(
            "Whether it began before the day of a report and had not ended. Null if not coded.",
            merge=fairly_often,
            is_published=True,
            is_correctable=True,
            heading="Ongoing",
        ),
    ] = None
    killed: Annotated[
        int | None,
        Count(
            "People killed on all sides, by the latest article that gives a figure. "
            "Null if none does.",
            merge=highest,
            among="latest",
            is_published=True,
            is_correctable=True,
        ),
    ] = None
    injured: Annotated[
        int | None,
        Count(
            "People injured on all sides, by the latest article that gives a figure. "
            "Null if none does.",
            merge=highest,
            among="latest",
            is_published=True,
            is_correctable=True,
        ),
    ] = None
    arrested: Annotated[
        int | None,
        Count(
            "People arrested on all sides, by the latest article that gives a figure. "
            "Null if none does.",
            merge=highest,
            among="latest",
            is_published=True,
            is_correctable=True,
        ),
    ] = None
    size: Annotated[
        Size | None, SizeColumns(merge=widest, is_published=True, is_correctable=True)
    ] = None
    organisations: Annotated[
        tuple[str, ...],
        WordList(
            "Organisations named as taking part, calling it or claiming it.",
            merge=commonest,
            is_published=True,
            is_correctable=True,
        ),
    ] = ()
    participants: Annotated[
        tuple[str, ...],
        WordList(
            "Groups named as taking part, such as nurses.",
            merge=commonest,
            is_published=True,
            is_correctable=True,
        ),
    ] = ()
    targets: Annotated[
        tuple[str, ...],
        WordList(
            "Whom or what it was aimed at, in the articles' words.",
            merge=commonest,
            is_published=False,
            is_correctable=True,
        ),
    ] = ()
    claims: Annotated[
        tuple[str, ...],
        WordList(
            "Its demands or grievances, in the articles' words.",
            merge=commonest,
            is_published=False,
            is_correctable=True,
        ),
    ] = ()
    confidence: Annotated[
        float,
        Probability(
            "From 0 to 1: the chance that its kind, date and place are right, by its surest "
            "report, or 1 if a person has checked it.",
            merge=max,
            is_published=True,
        ),
    ]

    @property
    def when(self) -> When | None:
        return self.date.when if self.date else None

    @property
    def is_date_assumed(self) -> bool:
        return bool(self.date and self.date.is_assumed)

    @property
    def country_code(self) -> str | None:
        return self.place.country_code if self.place else None

    def __getitem__(self, field: Field[Any]) -> Any:
        return getattr(self, field.name)

    def as_event_of(self, seen: "Facts") -> "Facts":
        """With the status, kind, date and place that a person saw, known or not."""
        # A place that was checked before it had a district gains that.
        is_here = self.place and seen.place in (self.place, replace(self.place, district=None))
        placed = self if is_here else seen
        return replace(
            self,
            status=seen.status,
            kind=seen.kind,
            date=seen.date,
            last_date=(self if self.when == seen.when else seen).last_date,
            place=placed.place,
            place_as_written=placed.place_as_written,
            place_basis=placed.place_basis,
        )

    def to_row(self) -> dict[str, Any]:
        """The cells of `COLUMNS`, by name."""
        return {name: cell for field in FIELDS for name, cell in field.to_row(self[field]).items()}

    @classmethod
    def from_row(cls, row: Row) -> "Facts":
        return cls(**{field.name: field.from_row(row) for field in FIELDS})

    @classmethod
    def merged(cls, told: Sequence[tuple["Facts", datetime.date | None]]) -> "Facts":
        """Of several reports, each with its day of publication. The first leads."""
        values: dict[str, Any] = {}
        for field in FIELDS:
            among = [facts for facts, _ in told]
            if field.among == "same place":
                among = [facts for facts in among if facts.place == values["place"]]
            elif field.among == "latest":
                latest = highest(day for facts, day in told if not is_blank(facts[field]))
                among = [facts for facts, day in told if day == latest]
            values[field.name] = field.merge([facts[field] for facts in among])
        return cls(**values)


FIELDS: tuple[Field[Any], ...] = tuple(
    replace(get_args(annotation)[1], name=name)
    for name, annotation in get_type_hints(Facts, include_extras=True).items()
)
CORRECTABLE_FIELDS = tuple(field for field in FIELDS if field.is_correctable)
COLUMNS = tuple(column for field in FIELDS for column in field.columns)

_FILTERS = (
    *(one for field in FIELDS for one in field.filters),
    Filter("scope", "words", "A saved scope, or `all` for none.  [default: the one in use]"),
    Filter("where", "conditions", "On a variable of your own, such as police=yes. Repeat it."),
    Filter("source", "words", "An outlet that reports it."),
    Filter("text", "words", "Words in one of its sentences. A -word is in none of them."),
    Filter("checked", "flag", "Only events that a person has checked, or has not."),
)
FILTERS = {one.name: one for type_ in get_args(FilterType) for one in _FILTERS if one.type == type_}
