"""An event as a person left it, and what its articles may still change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from protestwire.events.merging import facts_of
from protestwire.schema.events import Report
from protestwire.schema.field_types import Field, is_blank
from protestwire.schema.fields import CORRECTABLE_FIELDS, Facts
from protestwire.schema.merge_rules import highest

# A confidence of 1 is what marks an event as checked.
SUREST_UNCHECKED = 0.99


@dataclass(frozen=True)
class Check:
    event_id: str
    facts: Facts
    # One of `REJECTION_REASONS`, if it is kept out of events.
    rejection: str | None = None
    has_new_facts: bool = False
    # The names of the fields that a person has changed, and not only seen.
    corrected: tuple[str, ...] = ()

    @property
    def is_rejected(self) -> bool:
        return self.rejection is not None

    @property
    def teaches(self) -> bool:
        """A duplicate's sentences, or a planned event's, are not to be learnt as "no event"."""
        return self.rejection in (None, "no_event")

    def overrule(self, told: Facts, later: Sequence[Facts] = ()) -> Facts:
        """`later` are the reports published after all that the person saw.

        What a person cannot correct, or saw no value of, stays the articles'. And an event goes on
        after it is confirmed: its last day and its tolls follow the news, unless they were typed.
        """

        def stands(field: Field[Any]) -> bool:
            if field.name in self.corrected:
                return True
            is_outdated = field.among == "latest" and any(not is_blank(one[field]) for one in later)
            return not (is_outdated or field.name == "last_date" or is_blank(self.facts[field]))

        facts = told.as_event_of(self.facts)
        checked = {field.name: self.facts[field] for field in filter(stands, CORRECTABLE_FIELDS)}
        return replace(replace(facts, **checked), place=facts.place, confidence=1.0)

    def facts_from(self, reports: Sequence[Report]) -> Facts:
        """If an article that nobody has read changes a value, it is no longer checked."""
        ordered = sorted(reports, key=lambda report: report.key)
        pinned = [report for report in ordered if report.pinned_to]
        seen = highest(report.published_on for report in pinned) or date.min
        later = [one.facts for one in ordered if one.published_on and one.published_on > seen]
        told = facts_of(ordered)
        facts = self.overrule(told, later)
        without_unread = self.overrule(facts_of(pinned)) if pinned else self.facts
        if all(facts[one] in (self.facts[one], without_unread[one]) for one in CORRECTABLE_FIELDS):
            return facts
        return replace(facts, confidence=min(told.confidence, SUREST_UNCHECKED))
