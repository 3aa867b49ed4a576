"""Reports that a person has checked. They stand in for what a model makes of their sentences."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace

from protestwire.events.accounts import SURE
from protestwire.events.extraction import EventSentence, Story
from protestwire.events.lineage import heir_of
from protestwire.events.places import are_apart
from protestwire.events.reports import Report
from protestwire.models.copies import positions_of


@dataclass(frozen=True)
class Pin:
    """The report as it was seen. `shared` are the positions of another event or printing too."""

    report: Report
    sentences: tuple[str, ...]
    shared: tuple[int, ...] = ()
    is_rejected: bool = False


@dataclass(frozen=True)
class PinnedArticle:
    pins: Sequence[Pin]
    # The model's own event sentences, and the sentences that are labelled as none.
    predicted: Mapping[int, EventSentence]
    denied: Set[int]

    def as_seen(self, story: Story) -> Story:
        """With the pinned sentences as the model has them, so that no other account changes."""
        told = {one.position: one for one in story.event_sentences}
        for pin in self.pins:
            for at in self._kept(pin, _find(pin, story.sentences)):
                told[at] = self.predicted.get(at) or EventSentence(at, pin.report.facts.kind, SURE)
        return replace(story, event_sentences=[told[at] for at in sorted(told)])

    def overrule(self, story: Story, found: Sequence[Report]) -> list[Report]:
        pinned, displaced = [], set()
        for pin in self.pins:
            positions = _find(pin, story.sentences) or _retold(pin, found)
            for at in positions:
                if rivals := [report for report in found if at in report.positions]:
                    # A sentence that lists places is in several reports, and only one is this.
                    displaced.add(min(rivals, key=lambda rival: _distance(rival, pin.report)))
            if kept := self._kept(pin, positions):
                pinned.append(replace(pin.report, positions=kept))
        return [*pinned, *(report for report in found if report not in displaced)]

    def _kept(self, pin: Pin, positions: Sequence[int]) -> tuple[int, ...]:
        return tuple(at for at in positions if pin.is_rejected or at not in self.denied)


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
