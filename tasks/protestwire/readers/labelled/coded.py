"""Files of texts, each with the events that somebody coded in it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from protestwire import lang
from protestwire.errors import ProtestwireError
from protestwire.readers import dates
from protestwire.readers.base import LONGEST_TEXT, DateOrder, Rejected, Row, UnreadableFileError
from protestwire.readers.columns import Columns, Fields
from protestwire.readers.formats import read_rows
from protestwire.readers.labelled.coded_fields import CodedFields
from protestwire.readers.labelled.coded_spans import read_positions, read_span
from protestwire.readers.labelled.label_rows import SPLIT_NAMES
from protestwire.schema.categories import CASUALTIES, FLAGS, FORMS, ISSUES, STATUSES
from protestwire.schema.coded import CodedEvent, CodedPlace, CodedText
from protestwire.schema.labels import KINDS, sentence_key, split_of_article
from protestwire.text.cleaning import clean_body, storable
from protestwire.text.language import identify_language
from protestwire.text.sentences import split_sentences

MOST_TEXTS = 200_000

_ARTICLE = Columns()
_COLUMNS = Columns(
    text=(*_ARTICLE.text, "sentences"), other=("events",), no_text_advice="call it `text`"
)
_PRECISIONS = {"city": "city", "town": "city", "region": "region", "country": "country"}


def read_coded(paths: Iterable[Path], split: str | None = None) -> list[CodedText]:
    """A text that names no split gets `split`, or else one by a hash of its words."""
    return [text for path in paths for text in _read_file(path, split)]


def read_coded_record(record: dict[str, Any]) -> CodedText:
    """One that `coded_records.record_of` made."""
    return _text(CodedFields(record, "its"), "", None, None)


def _read_file(path: Path, split: str | None) -> Iterator[CodedText]:
    rows = _rows(path)
    order = _date_order(rows)
    for row in rows:
        try:
            yield _text(CodedFields(row.fields, "its"), f"{path.name}:{row.record}", order, split)
        except ProtestwireError as error:
            raise ProtestwireError(f"{path}, record {row.record}: {error}.") from None


def _rows(path: Path) -> list[Row]:
    rows: list[Row] = []
    try:
        for row in read_rows(path, _COLUMNS, None):
            if isinstance(row, Rejected):
                raise ProtestwireError(f"{path}, record {row.record}: {row.reason}.")
            if len(rows) == MOST_TEXTS:
                raise ProtestwireError(f"{path} has over {MOST_TEXTS:,} texts. Divide it.")
            rows.append(row)
    except UnreadableFileError as error:
        raise ProtestwireError(f"Cannot read {path}: {error}.") from error
    if not rows:
        raise ProtestwireError(f"{path} holds no texts.")
    return rows


def _date_order(rows: Sequence[Row]) -> DateOrder | None:
    """Whether days or months come first, if the dates of publication show it."""
    written = (Fields(row.fields).line(_ARTICLE.date) or "" for row in rows)
    with suppress(UnreadableFileError):
        return dates.order_of_column(written, None, "")
    return None


def _text(
    record: CodedFields, default_name: str, order: DateOrder | None, default_split: str | None
) -> CodedText:
    fields = record.fields
    raw = fields.text(_ARTICLE.text) or ""
    given = record["sentences"] or []
    if not isinstance(given, list) or not all(isinstance(one, str) for one in given):
        raise record.wrong("sentences", "a list of strings")
    if max(len(raw), sum(map(len, given))) > LONGEST_TEXT:
        raise ProtestwireError(f"the text is longer than {LONGEST_TEXT:,} characters")
    body = clean_body(raw)
    # One character for another, so that the spans' offsets hold.
    sentences = tuple(storable(one.replace("\x00", " ")) for one in given)
    if not (body or "".join(sentences).strip()):
        raise ProtestwireError("it has neither `text` nor `sentences`")
    language = identify_language(body or " ".join(sentences), fields.line(_ARTICLE.language))
    if not sentences:
        (offsets,) = split_sentences([body], lang.get(language))
        sentences = tuple(body[start:end] for start, end in offsets)
    if (events := record.objects("events", "an event's")) is None:
        raise record.wrong("events", "a list of objects, or []")
    published = record.period(fields.line(_ARTICLE.date), order)
    split = record.one_of("split", SPLIT_NAMES) or default_split
    return CodedText(
        name=fields.line(_ARTICLE.id) or default_name,
        sentences=sentences,
        events=tuple(_event(event, sentences, raw, order) for event in events),
        split=split or split_of_article(str(sentence_key(" ".join(sentences)))),
        title=fields.line(_ARTICLE.title),
        source=fields.line(_ARTICLE.source),
        published_on=published.day if published and published.precision == "day" else None,
        language=language,
        url=fields.line(_ARTICLE.url),
        outlet_country=record.country("outlet_country"),
        body=body or None,
    )


def _event(
    event: CodedFields, sentences: Sequence[str], raw: str, order: DateOrder | None
) -> CodedEvent:
    if not (kind := event.one_of("kind", KINDS)):
        raise event.wrong("kind", f"one of {', '.join(KINDS)}")
    when, is_main = event.period(event.line("date"), order), event.flag("main")
    places = map(_place, event.objects("places", "a place's") or [event])
    listed = CodedEvent(
        kind=kind,
        status=event.one_of("status", STATUSES) or ("past" if is_main is False else "new"),
        days=(when.day, when.last_day) if when else None,
        places=tuple(dict.fromkeys(place for place in places if place != CodedPlace())),
        is_main=is_main,
    )
    if is_main is not None and "status" not in event:
        # A plain list of events, whose further fields are its author's own.
        return listed
    own = read_positions(event, sentences)
    spans = event.objects("spans", "a span's")
    found = sorted({read_span(span, sentences, own, raw) for span in spans or ()})
    return replace(
        listed,
        sentences=own,
        forms=event.any_of("forms", FORMS),
        issues=event.any_of("issues", ISSUES),
        flags={name: flag for name in FLAGS if (flag := event.flag(name)) is not None},
        counts={name: event.count(name) for name in ("size", *CASUALTIES) if name in event},
        is_dated_by_text=event.flag("is_dated_by_text") is not False,
        spans=None if spans is None else tuple(found),
        incident=event.line("incident"),
    )


def _place(place: CodedFields) -> CodedPlace:
    country, name = place.country("country"), place.line("place")
    latitude, longitude = place.number("latitude", -90, 90), place.number("longitude", -180, 180)
    if (latitude is None) != (longitude is None):
        raise ProtestwireError("a place has both `latitude` and `longitude`, or neither")
    precision = place.one_of("place_precision", _PRECISIONS)
    if not precision and latitude is not None:
        precision = "city"
    return CodedPlace(country, name, precision, place.line("region"), latitude, longitude)
