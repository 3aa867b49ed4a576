"""What the coder learns from, and what it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any


@dataclass(frozen=True, order=True)
class Span:
    """Words that fill a role in an event. The offsets are within the sentence."""

    sentence: int
    start: int
    end: int
    role: str
    probability: float = field(default=1.0, compare=False)

    def overlaps(self, other: "Span") -> bool:
        return self.sentence == other.sentence and self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class CodedPlace:
    country_code: str | None = None
    name: str | None = None
    precision: str | None = None
    region: str | None = None
    latitude: float | None = None
    longitude: float | None = None


@dataclass(frozen=True)
class CodedEvent:
    """Whatever was not coded is None or absent, and is neither learnt nor scored."""

    kind: str
    status: str = "new"
    sentences: tuple[int, ...] = ()
    forms: tuple[str, ...] | None = None
    issues: tuple[str, ...] | None = None
    flags: Mapping[str, bool] = field(default_factory=dict)
    # The size and the casualties. None is "the text gives none".
    counts: Mapping[str, int | None] = field(default_factory=dict)
    # The first and the last day of the day, month or year that was coded.
    days: tuple[date, date] | None = None
    is_dated_by_text: bool = True
    places: tuple[CodedPlace, ...] = ()
    spans: tuple[Span, ...] | None = None
    # Roles whose spans nobody has checked.
    unknown_roles: tuple[str, ...] = ()
    # Shared by the reports of one event in several articles.
    incident: str | None = None
    # Whether it is the article's own news, in the lists that say so.
    is_main: bool | None = None


@dataclass(frozen=True)
class CodedText:
    name: str
    sentences: tuple[str, ...]
    events: tuple[CodedEvent, ...]
    split: str = "train"
    title: str | None = None
    source: str | None = None
    published_on: date | None = None
    language: str | None = None
    # Sentences that nobody has checked, which may tell of further events.
    unchecked: frozenset[int] = frozenset()
    url: str | None = None
    outlet_country: str | None = None
    # The text with its paragraphs, where that is known.
    body: str | None = None

    def is_fully_coded(self, position: int) -> bool:
        """Whether the sentence is known to tell of no events but those that list it."""
        return position not in self.unchecked and all(event.sentences for event in self.events)

    def text_of(self, span: Span) -> str:
        whole = self.sentences[span.sentence] if span.sentence >= 0 else self.title or ""
        return whole[span.start : span.end]


@dataclass(frozen=True)
class PredictedEvent:
    """`labels` has the probability of each name, for status, kind, forms, issues and flags."""

    # The probability that each of its sentences tells of it.
    sentences: Mapping[int, float]
    labels: Mapping[str, Mapping[str, float]]
    spans: tuple[Span, ...]
    # An array of floats: what the coder made of it. It means nothing beside another coder's.
    vector: Any = field(default=None, compare=False, repr=False)

    def likeliest(self, label: str) -> str:
        return max(self.labels[label], key=self.labels[label].__getitem__)

    def spans_of(self, role: str) -> list[Span]:
        return [span for span in self.spans if span.role == role]


@dataclass(frozen=True)
class PredictedText:
    events: tuple[PredictedEvent, ...]
    # Every name of a place, whether or not an event took place there. The title's sentence is -1.
    place_names: tuple[Span, ...]
