"""What a person can do to the events of the article that is open.

Both codings take the same steps. An event is named by its place in `events`, which `version` fixes.
"""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from protestwire.errors import ProtestwireError
from protestwire.schema.fields import Facts
from protestwire.store.database import Cursor
from protestwire.store.events import checking_queue
from protestwire.store.events.article_checks import ArticleCheck, ToldEvent
from protestwire.store.study import answers
from protestwire.workflows import correcting
from protestwire.workflows.correcting.recording import lock_events


@dataclass
class Coding(ABC):
    """It holds for one step: `events` is read once."""

    cursor: Cursor
    turn: ArticleCheck

    @cached_property
    def events(self) -> list[ToldEvent]:
        return self._read()

    @property
    def version(self) -> str:
        """A colleague who confirms one of the events in another article does not change it."""
        seen = [
            (one.event_id, one.positions, replace(one.facts, confidence=0)) for one in self.events
        ]
        return hashlib.sha256(repr((self.turn.is_second, seen)).encode()).hexdigest()[:16]

    def event(self, number: int) -> ToldEvent:
        if not 0 <= number < len(self.events):
            raise ProtestwireError("The article has no such event. Reload the page.")
        return self.events[number]

    @abstractmethod
    def _read(self) -> list[ToldEvent]: ...

    @abstractmethod
    def confirm(self, number: int) -> None: ...

    @abstractmethod
    def correct(self, number: int, facts: Facts) -> None: ...

    @abstractmethod
    def reject(self, number: int, reason: str) -> None:
        """This article does not tell of it, whatever others do."""

    @abstractmethod
    def merge(self, number: int, other_id: str) -> None: ...

    @abstractmethod
    def separate(self, number: int) -> None:
        """From its other articles, which tell of another event."""

    @abstractmethod
    def add(self, positions: Collection[int], facts: Facts) -> None: ...

    @abstractmethod
    def undo(self) -> bool:
        """Returns whether there was anything to take back."""

    @abstractmethod
    def confirm_all(self) -> list[ToldEvent]:
        """Returns them as they then stand."""


class FirstCoding(Coding):
    """Each step is a correction, which shows at once in every table."""

    def _read(self) -> list[ToldEvent]:
        told = checking_queue.events_in(self.cursor, self.turn.article_id)
        return [
            ToldEvent(event_id, event.check.facts, tuple(positions), is_added, article_count)
            for event_id, positions, is_added, article_count in told
            if (event := correcting.current(self.cursor, event_id)) and event.reports
        ]

    def confirm(self, number: int) -> None:
        correcting.confirm(*self._of(number), self._shown)

    def correct(self, number: int, facts: Facts) -> None:
        correcting.correct(*self._of(number), facts, self._shown)

    def reject(self, number: int, reason: str) -> None:
        correcting.reject(*self._of(number), reason, only_in=self.turn.article_id)

    def merge(self, number: int, other_id: str) -> None:
        correcting.merge(*self._of(number), other_id, self._shown)

    def separate(self, number: int) -> None:
        correcting.separate(*self._of(number), self.turn.article_id)

    def add(self, positions: Collection[int], facts: Facts) -> None:
        correcting.add(self.cursor, self.turn.article_id, positions, self.turn.checked_by, facts)

    def undo(self) -> bool:
        made = checking_queue.corrections_of(self.cursor, self.turn.article_check_id)
        latest = made[0]["correction_id"] if made else None
        if answers.undo_in_article(self.cursor, self.turn.article_id, self.turn.checked_by, latest):
            return True
        if made:
            correcting.undo(self.cursor, made[0]["correction_id"], self.turn.checked_by)
        return bool(made)

    def undo_last_confirmations(self) -> None:
        self._lock()
        for made in checking_queue.corrections_of(self.cursor, self.turn.article_check_id):
            if made["action"] != "confirm":
                return
            if made["can_be_undone"]:
                correcting.undo(self.cursor, made["correction_id"], self.turn.checked_by)

    def confirm_all(self) -> list[ToldEvent]:
        self._lock()
        for number in range(len(self.events)):
            self.confirm(number)
        confirmed = self._read()
        # Confirming codes the article again, and the coder may be a new one.
        seen = {event.event_id for event in self.events}
        return [event for event in confirmed if event.event_id in seen]

    def _lock(self) -> None:
        lock_events(self.cursor, [str(event.event_id) for event in self.events])

    @property
    def _shown(self) -> list[str]:
        return [self.turn.article_id]

    def _of(self, number: int) -> tuple[Cursor, str, str, str]:
        """The arguments that every correction begins with."""
        event_id = str(self.event(number).event_id)
        if not (event := correcting.current(self.cursor, event_id)):
            raise ProtestwireError(correcting.CHANGED)
        return self.cursor, event_id, event.version, self.turn.checked_by
