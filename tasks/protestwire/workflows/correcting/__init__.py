"""A person's corrections of events.

Each pins the reports that the person saw, labels their sentences, and finds the events of those
articles again, all in the caller's transaction. `seen` is the `Event.version` that was on screen,
and `shown` are the articles that were, if not all of the event's. Only those teach the models.
"""

from protestwire.workflows.correcting.actions import add, confirm, correct, reject, undo
from protestwire.workflows.correcting.duplicates import Duplicate, duplicates
from protestwire.workflows.correcting.recording import CHANGED, Event, current
from protestwire.workflows.correcting.regrouping import merge, separate, split

__all__ = [
    "CHANGED",
    "Duplicate",
    "Event",
    "add",
    "confirm",
    "correct",
    "current",
    "duplicates",
    "merge",
    "reject",
    "separate",
    "split",
    "undo",
]
