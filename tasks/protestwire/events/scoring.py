"""Events that were found, against those that somebody coded in the same texts."""

import math
import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from protestwire.events import pairing
from protestwire.events.pairing import CodedEvents, CodedMention, FoundEvents, FoundMention
from protestwire.schema.categories import CASUALTIES, ROLES
from protestwire.schema.coded import CodedText
from protestwire.schema.events import Report

FIGURES = (
    *("strict", "loose", "status", "kind", "place", "date"),
    *("forms", "issues", "flags", "size", "casualties"),
    *(f"{role} spans" for role in ROLES),
)
CALIBRATION_BINS = 10

# How many are right, were coded and were found.
_Tally = tuple[int, int, int]


@dataclass(frozen=True)
class EventScores:
    # A row for each text and a column for each figure, of (right, coded, found).
    counts: NDArray[np.int64]
    # Of each new event that was found: its confidence, and whether it is right.
    confidences: Sequence[tuple[float, bool]]
    missed: Sequence[tuple[CodedText, CodedMention]]
    false: Sequence[tuple[CodedText, FoundMention]]

    def by_text(self, figure: str) -> NDArray[np.int64]:
        return self.counts[:, FIGURES.index(figure)]

    def total(self, figure: str) -> _Tally:
        right, coded, found = map(int, self.by_text(figure).sum(axis=0))
        return right, coded, found

    def f1(self, figure: str = "strict") -> float:
        return float(f1_of(self.by_text(figure).sum(axis=0)))

    @property
    def calibration_error(self) -> float | None:
        """The gap between confidence and the share that is right, averaged over events."""
        gaps = [0.0] * CALIBRATION_BINS
        for confidence, is_right in self.confidences:
            number = min(int(confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)
            gaps[number] += confidence - is_right
        return sum(map(abs, gaps)) / len(self.confidences) if self.confidences else None

    def __add__(self, other: "EventScores") -> "EventScores":
        return EventScores(
            np.concatenate([self.counts, other.counts]),
            [*self.confidences, *other.confidences],
            [*self.missed, *other.missed],
            [*self.false, *other.false],
        )


def f1_of(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """The last axis is (right, coded, found)."""
    return np.asarray(2 * counts[..., 0] / np.maximum(1, counts[..., 1] + counts[..., 2]))


def score(texts: Sequence[CodedText], reports: Sequence[Sequence[Report]]) -> EventScores:
    """Each text's reports, unmerged. One that lies wholly in unchecked sentences is left out."""
    found = [
        _mention(index, number, text, report)
        for index, (text, own) in enumerate(zip(texts, reports, strict=True))
        for number, report in enumerate(own)
        if not text.unchecked.issuperset(report.positions)
    ]
    return _score(texts, found, by_incident=False)


def score_merged(texts: Sequence[CodedText], found: Sequence[FoundMention]) -> EventScores:
    """If incidents were coded, a failure to merge counts as a false event."""
    by_incident = any(event.incident for text in texts for event in text.events)
    return _score(texts, found, by_incident)


def rightness(text: CodedText, reports: Sequence[Report]) -> list[bool]:
    """Whether each report has the status, kind, place and day of a coded event of its own."""
    pairs = pairing.pair(
        pairing.coded_events([text], by_incident=False),
        [[FoundMention(0, number, report.facts)] for number, report in enumerate(reports)],
        lambda coded, facts: coded.event.status == facts.status and pairing.strictly(coded, facts),
    )
    return [number in pairs for number in range(len(reports))]


def _mention(index: int, number: int, text: CodedText, report: Report) -> FoundMention:
    phrases = tuple((span.role, text.text_of(span)) for span in report.spans)
    return FoundMention(index, number, report.facts, phrases)


def _score(
    texts: Sequence[CodedText], mentions: Sequence[FoundMention], by_incident: bool
) -> EventScores:
    all_coded = pairing.coded_events(texts, by_incident=by_incident)
    all_found = pairing.found_events(mentions, by_incident=by_incident)
    coded = [event for event in all_coded if event[0].event.status == "new"]
    found = [event for event in all_found if event[0].facts.status == "new"]
    strict, loose = (pairing.pair(coded, found, way) for way in (pairing.strictly, pairing.loosely))
    counts = np.zeros((len(texts), len(FIGURES), 3), np.int64)

    def add(text: int, figure: str, tally: _Tally) -> None:
        counts[text, FIGURES.index(figure)] += tally

    for figure, pairs in (("strict", strict), ("loose", loose)):
        for event in coded:
            add(event[0].text, figure, (0, 1, 0))
        for number, (first, *_) in enumerate(found):
            is_right = number in pairs
            add(coded[pairs[number]][0].text if is_right else first.text, figure, (is_right, 0, 1))
    any_status = pairing.pair(all_coded, all_found, pairing.loosely)
    for wanted, got in _single(all_coded, all_found, any_status):
        add(got.text, "status", (wanted.event.status == got.facts.status, 1, 1))
    for wanted, got in _single(coded, found, pairing.pair(coded, found, pairing.but_for_kind)):
        add(got.text, "kind", (wanted.event.kind == got.facts.kind, 1, 1))
    for wanted, got in _single(coded, found, loose):
        for figure, tally in (*_fields(wanted, got), *_spans(texts[got.text], wanted, got)):
            add(got.text, figure, tally)

    hit = set(strict.values())
    return EventScores(
        counts,
        [(event[0].facts.confidence, number in strict) for number, event in enumerate(found)],
        [(texts[event[0].text], event[0]) for n, event in enumerate(coded) if n not in hit],
        [(texts[event[0].text], event[0]) for n, event in enumerate(found) if n not in strict],
    )


def _single(
    coded: CodedEvents, found: FoundEvents, pairs: dict[int, int]
) -> Iterator[tuple[CodedMention, FoundMention]]:
    """Fields are compared where one text tells of the event, since several may differ."""
    for column, row in pairs.items():
        if len(coded[row]) == len(found[column]) == 1:
            yield coded[row][0], found[column][0]


def _fields(coded: CodedMention, found: FoundMention) -> Iterator[tuple[str, _Tally]]:
    event, facts = coded.event, found.facts
    if event.places:
        is_right = bool(facts.place) and pairing.place_agrees(coded.place, facts.place)
        yield "place", (is_right, 1, bool(facts.place))
    if event.days and coded.published_on:
        yield "date", (pairing.date_agrees(coded, facts), 1, bool(facts.when))
    if event.forms is not None:
        yield "forms", _overlap(set(event.forms), set(facts.forms))
    if event.kind != "armed_militancy":
        if event.issues is not None:
            yield "issues", _overlap(set(event.issues), set(facts.issues))
        for flag in event.flags.keys() & {"is_violent", "met_force"}:
            yield "flags", _overlap({event.flags[flag]}, {getattr(facts, flag)})
    # A figure for several places is not any one place's.
    if len(event.places) <= 1:
        for name in event.counts.keys() & CASUALTIES:
            yield "casualties", _overlap({event.counts[name]}, {getattr(facts, name)})
        if "size" in event.counts:
            count, size = event.counts["size"], facts.size
            fits = bool(count and size and size.low <= count <= (size.high or math.inf))
            yield "size", (fits, bool(count), bool(size))


def _overlap(coded: Set[object], found: Set[object]) -> _Tally:
    """False, None and 0 claim nothing."""
    coded, found = set(filter(None, coded)), set(filter(None, found))
    return len(coded & found), len(coded), len(found)


def _spans(
    text: CodedText, coded: CodedMention, found: FoundMention
) -> Iterator[tuple[str, _Tally]]:
    """By their words, so that it does not matter how the text was split into sentences."""
    if coded.event.spans is None:
        return
    phrases = [(span.role, text.text_of(span)) for span in coded.event.spans]
    for role in set(ROLES).difference(coded.event.unknown_roles):
        wanted, got = (_words_of(role, some) for some in (phrases, found.phrases))
        right = min(_count_matched(wanted, got), _count_matched(got, wanted))
        yield f"{role} spans", (right, len(wanted), len(got))


def _words_of(role: str, phrases: Sequence[tuple[str, str]]) -> set[frozenset[str]]:
    return {frozenset(re.findall(r"\w+", words.casefold())) for r, words in phrases if r == role}


def _count_matched(some: set[frozenset[str]], others: set[frozenset[str]]) -> int:
    """Two phrases match if they share half of the longer one's words."""
    return sum(
        any(2 * len(one & other) >= max(len(one), len(other)) for other in others) for one in some
    )
