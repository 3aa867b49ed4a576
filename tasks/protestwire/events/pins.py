"""Reports that a person has checked. They stand in for what a model makes of their sentences."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from protestwire.events.accounts import SURE
from protestwire.events.extraction import EventSentence, Story, part_of
from protestwire.events.lineage import heir_of
from protestwire.events.places import are_apart
from protestwire.events.reports import Report
from protestwire.models.copies import positions_of
from protestwire.models.labels import sentence_key


@dataclass(frozen=True)
class Pin:
    """The report as it was seen. `dismissed` are the keys of the sentences of no other event."""

    report: Report
    sentences: tuple[str, ...]
    dismissed: tuple[int, ...]
    is_rejected: bool = False


@dataclass(frozen=True)
class PinnedArticle:
    pins: Sequence[Pin]
    # The model's own event sentences, and what labels say of any sentence.
    predicted: Mapping[int, EventSentence]
    is_event: Mapping[int, bool]

    def as_seen(self, story: Story) -> Story:
        """With the pinned sentences as the model has them, so that no other account changes."""
        told = {one.position: one for one in story.event_sentences}
        for pin in self.pins:
            for at in self._kept(pin, _find(pin, story.sentences)):
                told[at] = self.predicted.get(at) or EventSentence(at, pin.report.facts.kind, SURE)
        return replace(story, event_sentences=[told[at] for at in sorted(told)])

    def overrule(self, story: Story, found: Sequence[Report]) -> list[Report]:
        held = [set(_find(pin, story.sentences) or _retold(pin, found)) for pin in self.pins]
        displacer: dict[Report, int] = {}
        for number, pin in enumerate(self.pins):
            for at in held[number]:
                if rivals := [report for report in found if at in report.positions]:
                    # A sentence that lists places is in several reports, and only one is this.
                    rival = min(rivals, key=lambda rival: _distance(rival, pin.report))
                    displacer.setdefault(rival, number)

        free = [report for report in found if report not in displacer]
        pinned = set().union(*held)
        for report, number in displacer.items():
            pin, rest = self.pins[number], sorted(set(report.positions) - pinned)
            if not pin.is_rejected:
                held[number].update(rest)
            elif news := [at for at in rest if self._is_news(pin, at, story.sentences[at])]:
                free.append(part_of(report, story, news))
        kept = ((pin, self._kept(pin, own)) for pin, own in zip(self.pins, held, strict=True))
        return [*(replace(pin.report, positions=own) for pin, own in kept if own), *free]

    def _kept(self, pin: Pin, positions: Iterable[int]) -> tuple[int, ...]:
        return tuple(
            at for at in sorted(positions) if pin.is_rejected or self.is_event.get(at, True)
        )

    def _is_news(self, rejected: Pin, position: int, text: str) -> bool:
        """Whether the rejection does not speak for a sentence that the rules put with its own."""
        return self.is_event.get(position, sentence_key(text) not in rejected.dismissed)


def _find(pin: Pin, sentences: Sequence[str]) -> list[int]:
    found: set[int] = set()
    for at, text in zip(pin.report.positions, pin.sentences, strict=True):
        is_unmoved = at < len(sentences) and sentences[at] == text
        found.update([at] if is_unmoved else positions_of(text, sentences))
    return sorted(found)


def _retold(pin: Pin, found: Sequence[Report]) -> Sequence[int]:
    """Where a rewritten article tells the same."""
    heir = heir_of(replace(pin.report, positions=()), dict(enumerate(found)))
    return () if heir is None else found[heir].positions


def _distance(one: Report, other: Report) -> tuple[bool, bool]:
    return are_apart(one.facts.place, other.facts.place), one.facts.place != other.facts.place
