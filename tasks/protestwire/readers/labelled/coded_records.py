"""A coded text as a record of the file format, which is how the database keeps it."""

from datetime import date
from typing import Any

from protestwire.schema.coded import CodedEvent, CodedPlace, CodedText


def record_of(text: CodedText) -> dict[str, Any]:
    return _given(
        id=text.name,
        split=text.split,
        title=text.title,
        source=text.source,
        url=text.url,
        date=text.published_on and text.published_on.isoformat(),
        language=text.language,
        outlet_country=text.outlet_country,
        text=text.body,
        sentences=list(text.sentences),
        events=[_event(event) for event in text.events],
    )


def _event(event: CodedEvent) -> dict[str, Any]:
    spans = [
        {"role": span.role, "sentence": span.sentence, "start": span.start, "end": span.end}
        for span in event.spans or ()
    ]
    known = _given(
        kind=event.kind,
        status=event.status,
        main=event.is_main,
        sentences=list(event.sentences),
        forms=None if event.forms is None else list(event.forms),
        issues=None if event.issues is None else list(event.issues),
        date=event.days and _period(*event.days),
        is_dated_by_text=event.is_dated_by_text,
        places=[_place(place) for place in event.places],
        spans=None if event.spans is None else spans,
        incident=event.incident,
    )
    return {**known, **event.flags, **event.counts}


def _place(place: CodedPlace) -> dict[str, Any]:
    return _given(
        country=place.country_code,
        place=place.name,
        place_precision=place.precision,
        region=place.region,
        latitude=place.latitude,
        longitude=place.longitude,
    )


def _period(first: date, last: date) -> str:
    """A day, a month or a year."""
    return first.isoformat()[: 10 if first == last else 7 if first.month == last.month else 4]


def _given(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
