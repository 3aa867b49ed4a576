"""Reports that a person has checked. They stand in for what a coder makes of their sentences."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace

from protestwire.coding.article import EventArticle
from protestwire.events.lineage import resemblance, successor_of, tell_the_same
from protestwire.schema.events import Report
from protestwire.schema.field_types import is_blank
from protestwire.schema.fields import FIELDS, Facts
from protestwire.schema.labels import sentence_key
from protestwire.schema.merge_rules import most_often
from protestwire.schema.places import Place, are_apart
from protestwire.text.copies import positions_of


@dataclass(frozen=True)
class PinnedReport:
    """The report as it was seen. `dismissed` are the keys of the sentences of no other event."""

    report: Report
    sentences: tuple[str, ...]
    dismissed: tuple[int, ...]
    is_rejected: bool = False
    # Its event's, which a person may have corrected.
    checked_place: Place | None = None
    # The event that it was in before.
    came_from: str | None = None


@dataclass(frozen=True)
class PinnedArticle:
    article: EventArticle
    pins: Sequence[PinnedReport]
    # What some sentences of a report tell by themselves.
    part_of: Callable[[Report, Sequence[int]], Report]
    # By the sentence model.
    has_event_sentence: bool = True

    def for_the_coder(self) -> EventArticle:
        """Without the labels that only repeat a check, so that no other event changes with it."""
        is_event = self.article.is_event
        repeating = {
            at
            for pin in self.pins
            for at in self._find(pin)
            if is_event.get(at) == (not pin.is_rejected)
        }
        return replace(
            self.article, is_event={at: is_event[at] for at in is_event.keys() - repeating}
        )

    def overrule(self, found: Sequence[Report]) -> list[Report]:
        """The pinned reports, and those of the coder's that tell of other events."""
        held = [self._find(pin) or _retold(pin, found) for pin in self.pins]
        if self._is_coded_only_for_additions():
            found = ()
        rivals = self._all_rivals(held, found)
        claims = Counter(report for some in rivals for report in some)
        free = list(self._others([one for one in found if one not in claims], held, rivals))
        taken = set().union(*held)
        left = {report: set(report.positions) - taken for report in claims}
        pinned = []
        for pin, own, displaced in zip(self.pins, held, rivals, strict=True):
            for report in displaced:
                rest = left.pop(report, set())
                if not pin.is_rejected:
                    own |= rest
                elif news := sorted(filter(lambda at: self._is_news(pin, at), rest)):
                    free.append(self.part_of(report, news))
            if not pin.is_rejected:
                own = {at for at in own if self.article.is_event.get(at, True)}
            if not own:
                continue
            is_retold = displaced and not (pin.is_rejected or pin.report.is_added)
            told = displaced[0] if is_retold else None
            if told and claims[told] > 1:
                # The coder joins what a person keeps apart. Each event gets only its own facts.
                shared = sorted(own.intersection(told.positions))
                told = self.part_of(told, shared) if shared else None
            pinned.append(self._renewed(pin, own, told))
        # The parts of two towns' reports may be one and the same.
        return [*pinned, *{report.key: report for report in free}.values()]

    def _is_coded_only_for_additions(self) -> bool:
        """Then adding one event must not bring the coder's guesses at others."""
        return (
            not self.has_event_sentence
            and bool(self.pins)
            and all(pin.report.is_added for pin in self.pins)
            and not any(self.for_the_coder().is_event.values())
        )

    def _all_rivals(self, held: Sequence[Set[int]], found: Sequence[Report]) -> list[list[Report]]:
        """An added event displaces only what a later coder finds of it, and no event beside it."""
        pins = list(zip(self.pins, held, strict=True))
        rivals = [[] if pin.report.is_added else self._rivals(pin, own, found) for pin, own in pins]
        claimed = {report for some in rivals for report in some}
        of_checked = {at for pin, own in pins if not pin.report.is_added for at in own}

        def is_found_since(pin: PinnedReport, own: Set[int], report: Report) -> bool:
            shared = {at for at in report.positions if self._was_shared(pin, at)}
            if shared:
                return shared <= of_checked and tell_the_same(pin.report, report)
            return not own.isdisjoint(report.positions) or tell_the_same(pin.report, report)

        for displaced, (pin, own) in zip(rivals, pins, strict=True):
            if pin.report.is_added:
                unclaimed = (report for report in found if report not in claimed)
                displaced += [report for report in unclaimed if is_found_since(pin, own, report)]
        return rivals

    def _others(
        self, free: Sequence[Report], held: Sequence[Set[int]], rivals: Sequence[Sequence[Report]]
    ) -> Iterator[Report]:
        """Without a checked event's sentences, or its places and tolls would be counted twice.

        Only a sentence in which the coder sees the checked event too can tell of a second one.
        """
        checked = {
            at
            for pin, own, displaced in zip(self.pins, held, rivals, strict=True)
            for at in own
            if not (pin.is_rejected or self._was_shared(pin, at))
            and not any(at in report.positions for report in displaced)
        }
        for report in free:
            if checked.isdisjoint(report.positions):
                yield report
            elif rest := sorted(set(report.positions) - checked):
                yield self.part_of(report, rest)

    def _find(self, pin: PinnedReport) -> set[int]:
        unmoved, seen = self._unmoved(pin), zip(pin.report.positions, pin.sentences, strict=True)
        moved = (text for at, text in seen if at not in unmoved)
        return unmoved.union(*(positions_of(text, self.article.sentences) for text in moved))

    def _unmoved(self, pin: PinnedReport) -> set[int]:
        texts, seen = self.article.sentences, zip(pin.report.positions, pin.sentences, strict=True)
        return {at for at, text in seen if at < len(texts) and texts[at] == text}

    def _rivals(self, pin: PinnedReport, held: Set[int], found: Sequence[Report]) -> list[Report]:
        """The coder's reports that it displaces, the one most like it first."""
        seen = replace(pin.report, positions=tuple(sorted(held)))
        alone = {at for at in held if not self._was_shared(pin, at)}

        def may_be_it(report: Report) -> bool:
            if not alone.isdisjoint(report.positions):
                return True
            # A sentence that lists places is in several reports, and the coder may lack this one.
            places = pin.report.facts.place, pin.checked_place or pin.report.facts.place
            is_elsewhere = all(are_apart(report.facts.place, place) for place in places)
            return not is_elsewhere and not held.isdisjoint(report.positions)

        candidates = list(filter(may_be_it, found))
        if held and not candidates:
            candidates = [
                report
                for report in found
                if tell_the_same(seen, report)
                and not any(self._was_shared(pin, at) for at in report.positions)
            ]
        if not candidates:
            return []
        best = max(candidates, key=lambda report: resemblance(seen, report))

        def is_part_of_it(report: Report) -> bool:
            common = alone.intersection(report.positions)
            if pin.is_rejected or not common:
                return bool(common)
            is_second_event = not common.isdisjoint(best.positions)
            is_within = held >= set(report.positions)
            return not is_second_event and (is_within or tell_the_same(best, report))

        return [best, *(one for one in candidates if one is not best and is_part_of_it(one))]

    def _was_shared(self, pin: PinnedReport, position: int) -> bool:
        """Whether the sentence told of another event at the check, or has been written since."""
        return sentence_key(self.article.sentences[position]) not in pin.dismissed

    def _is_news(self, rejected: PinnedReport, position: int) -> bool:
        """Whether the rejection does not speak for a sentence that the coder puts with its own."""
        return self.article.is_event.get(position, self._was_shared(rejected, position))

    def _renewed(self, pin: PinnedReport, held: set[int], told: Report | None) -> Report:
        """With what the coder tells of the same event, if it does."""
        report, marked = pin.report, held & self._unmoved(pin)
        if told:
            facts = _filled(report.facts, told.facts)
            report, marked = replace(report, facts=facts, words=told.words, spans=told.spans), held
        return replace(
            report,
            positions=tuple(sorted(held)),
            spans=tuple(span for span in report.spans if span.sentence in marked),
            published_on=self.article.published_on,
        )


def with_labelled_kinds(reports: Sequence[Report], kinds: Mapping[int, str]) -> Iterator[Report]:
    """The kind that a person gave a sentence is its event's, unless it tells of several."""
    # A list of towns has a report for each, and they count as one.
    events = {(one.positions, one.facts.kind, one.tie_breaker, one.pinned_to) for one in reports}
    mentions = Counter(at for positions, *_ in events for at in positions)
    for report in reports:
        kind = most_often(kinds.get(at) for at in report.positions if mentions[at] == 1)
        if kind and not report.pinned_to:
            report = replace(report, facts=replace(report.facts, kind=kind))
        yield report


def _retold(pin: PinnedReport, found: Sequence[Report]) -> set[int]:
    """Where a rewritten article tells the same."""
    successor = successor_of(replace(pin.report, positions=()), dict(enumerate(found)))
    return set() if successor is None else set(found[successor].positions)


def _filled(seen: Facts, told: Facts) -> Facts:
    """The coder's facts, but for what the person saw of which event it is."""
    gaps = {field.name: seen[field] for field in FIELDS if is_blank(told[field])}
    return replace(told, **gaps).as_event_of(seen)
