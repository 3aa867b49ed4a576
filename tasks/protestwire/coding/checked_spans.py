"""The words behind a checked event's date, place, targets, claims and casualties.

A person checks values and marks no words. So the coder's spans count only if they gave the value
that the person let stand, and for another value, the words that give it are looked for.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from protestwire.coding.article import EventArticle
from protestwire.coding.counting import count_of
from protestwire.coding.dating import timing_of
from protestwire.places.countries import country_names
from protestwire.places.spelling import key_of
from protestwire.schema.categories import CASUALTIES, STATUSES
from protestwire.schema.coded import PredictedEvent, Span
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.schema.places import Place

FIELD_OF_ROLE = {
    "when": "date",
    "where": "place",
    "target": "targets",
    "claim": "claims",
    **{name: name for name in CASUALTIES},
}
MOST_WORDS = 4

_WORD = re.compile(r"\d+(?:[.,]\d+)+|\w+")


def checked_spans(article: EventArticle, report: Report, checked: Facts, role: str) -> list[Span]:
    """Empty if they cannot be told."""
    value = getattr(checked, FIELD_OF_ROLE[role])
    if not value or (role == "when" and checked.is_date_assumed):
        return []
    told = [span for span in report.spans if span.role == role]
    if told and getattr(report.facts, FIELD_OF_ROLE[role]) == value:
        return told
    if role in ("target", "claim"):
        return _shortest(list(_quoted(article, report.positions, role, value)))

    def phrases(fits: Callable[[Span], bool]) -> list[Span]:
        return _shortest(list(filter(fits, _phrases(article, report.positions, role))))

    if role == "when":
        return phrases(lambda span: timing_of(article, _event(span, checked)).date == value)
    if role == "where":
        names = _names(value)
        found = phrases(lambda span: key_of(article.text_of(span)) in names)
        return found if names[0] in (key_of(article.text_of(span)) for span in found) else []
    # Of two equal numbers, one may count something else.
    found = phrases(lambda span: count_of(article, _event(span, checked), role) == value)
    return found if len(found) == 1 else []


def _names(place: Place) -> list[str]:
    """The most exact first."""
    names = place.name, place.region, country_names()[place.country_code][0]
    return [key_of(name) for name in names if name]


def _phrases(article: EventArticle, positions: Sequence[int], role: str) -> Iterator[Span]:
    for position in positions:
        words = [match.span() for match in _WORD.finditer(article.sentences[position])]
        for number, (start, _) in enumerate(words):
            for _, end in words[number : number + MOST_WORDS]:
                yield Span(position, start, end, role)


def _quoted(
    article: EventArticle, positions: Sequence[int], role: str, phrases: Sequence[str]
) -> Iterator[Span]:
    for phrase in phrases:
        words = r"\s+".join(map(re.escape, phrase.split()))
        for position in positions:
            if found := re.search(rf"(?<!\w){words}(?!\w)", article.sentences[position], re.I):
                yield Span(position, *found.span(), role)


def _shortest(spans: Sequence[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: span.end - span.start):
        if not any(map(span.overlaps, kept)):
            kept.append(span)
    return sorted(kept)


def _event(span: Span, checked: Facts) -> PredictedEvent:
    """As if the coder had tagged only that."""
    labels = {
        "status": {status: float(status == checked.status) for status in STATUSES},
        "flags": {"is_ongoing": float(bool(checked.is_ongoing))},
    }
    return PredictedEvent({span.sentence: 1.0}, labels, (span,))
