"""The blind second coding of an article. It changes nothing but its own copy of the events."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from protestwire.errors import ProtestwireError
from protestwire.events.checks import Check
from protestwire.events.merging import ReportGroup, facts_of, merge
from protestwire.events.stretches import Stretch, groups_in, stretches
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.store.database import Cursor
from protestwire.store.events import article_checks, event_reports
from protestwire.store.events.article_checks import ToldEvent
from protestwire.store.events.event_reports import Reports
from protestwire.store.views import article_texts
from protestwire.workflows.checking.codings import Coding
from protestwire.workflows.correcting import values
from protestwire.workflows.correcting.actions import added_report


def as_the_models_said(cursor: Cursor, article_id: str) -> list[ToldEvent]:
    """Merged anew from the reports, which keep the coder's values whatever people correct."""
    own = event_reports.of_articles(cursor, [article_id], "NOT is_withdrawn AND NOT is_added")
    memberships = event_reports.memberships(cursor, own)
    ids = {one: one.pinned_to or memberships[number].event_id for number, one in own.items()}
    told = {}
    for group in _groups(cursor, own):
        if ours := [report for report in group if report in ids]:
            told[ours[0]] = ToldEvent(
                ids[ours[0]],
                facts_of(group),
                tuple(sorted({at for report in ours for at in report.positions})),
                article_count=len({report.article_id for report in group}),
            )
    return [told[report] for report in sorted(told, key=lambda report: report.key)]


class SecondCoding(Coding):
    def _read(self) -> list[ToldEvent]:
        return list(self.turn.events)

    def confirm(self, number: int) -> None:
        self.event(number)

    def correct(self, number: int, facts: Facts) -> None:
        event = self.event(number)
        article = article_texts.article(self.cursor, self.turn.article_id)
        days = [article.published_on if article and event.article_count == 1 else None]
        self._replace({number: replace(event, facts=values.accepted(event.facts, facts, days))})

    def reject(self, number: int, reason: str) -> None:
        self.event(number)
        self._replace({number: None})

    def merge(self, number: int, other_id: str) -> None:
        """Here `other_id` is the place of another of the article's events."""
        at = int(other_id[:9]) if other_id.isdecimal() else -1
        if at == number:
            raise ProtestwireError("That is this event. Choose another.")
        event, other = self.event(number), self.event(at)
        facts = values.joined(Check("", event.facts), Check("", other.facts)).facts
        positions = tuple(sorted({*event.positions, *other.positions}))
        self._replace({number: replace(event, facts=facts, positions=positions), at: None})

    def separate(self, number: int) -> None:
        raise ProtestwireError("A second coding is of this article alone. Correct its values.")

    def add(self, positions: Collection[int], facts: Facts) -> None:
        report = added_report(self.cursor, self.turn.article_id, positions, facts)
        self._save([*self.events, ToldEvent(None, report.facts, report.positions, is_added=True)])

    def undo(self) -> bool:
        """All of its changes at once."""
        start = as_the_models_said(self.cursor, self.turn.article_id)
        self._save(start)
        return start != self.events

    def confirm_all(self) -> list[ToldEvent]:
        return self.events

    def _replace(self, changes: Mapping[int, ToldEvent | None]) -> None:
        changed = (changes.get(number, event) for number, event in enumerate(self.events))
        self._save(list(filter(None, changed)))

    def _save(self, events: list[ToldEvent]) -> None:
        article_checks.set_events(self.cursor, self.turn.article_check_id, events)


def _groups(cursor: Cursor, own: Reports) -> Iterator[ReportGroup]:
    def read(stretch: Stretch) -> list[Report]:
        where = stretch.status, stretch.country_code
        here = {n: one for n, one in own.items() if one.facts.when and _where(one.facts) == where}
        return list((event_reports.within(cursor, stretch) | here).values())

    told = [report.facts for report in own.values()]
    days = {(*_where(one), one.when.day, one.last_date or one.when.day) for one in told if one.when}
    for stretch in stretches(days):
        yield from groups_in(stretch, read)
    yield from merge(report for report in own.values() if not report.facts.when)


def _where(facts: Facts) -> tuple[str, str]:
    return facts.status, facts.country_code or ""
