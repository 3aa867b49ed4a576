"""`extract`: one article's events, without a database."""

from dataclasses import make_dataclass
from datetime import date
from typing import TYPE_CHECKING, Any

from protestwire.api.arguments import PathName, path_name
from protestwire.api.wording import python_errors
from protestwire.errors import ProtestwireError
from protestwire.readers.base import Story
from protestwire.schema.fields import COLUMNS
from protestwire.settings import Settings
from protestwire.workflows.one_article import ToldSpan, events_in

if TYPE_CHECKING:

    class Event:
        event_id: str
        sentences: list[str]
        spans: list[ToldSpan]

        def __init__(self, **columns: Any) -> None: ...
        def __getattr__(self, column: str) -> Any: ...

else:
    Event = make_dataclass(
        "Event",
        ["event_id", *(column.name for column in COLUMNS), "sentences", "spans"],
        frozen=True,
    )
    Event.__doc__ = (
        "The columns of the table `events`, the sentences that tell of it, and its spans."
    )
    Event.__module__ = __name__


@python_errors()
def extract(
    text: str,
    published: str | date | None = None,
    *,
    title: str | None = None,
    source: str | None = None,
    language: str | None = None,
    model: PathName | None = None,
) -> list[Event]:
    """The events that a run would find in this article, in the order of the text.

    Without `published`, words such as "on Monday" give no date. `model` is a folder, or the name
    of a model in the home. It knows of no promotion and no changed threshold: a database has those.
    """
    if not isinstance(text, str):
        raise ProtestwireError(f"The article must be text, not {type(text).__name__}.")
    for name, value in {"title": title, "source": source, "language": language}.items():
        if not isinstance(value, str | None):
            raise ProtestwireError(f"`{name}` must be text or None, not {value!r:.60}.")
    if not text.strip():
        return []
    day = None if published is None else str(published)
    story = Story(1, text, title, day, source, language=language)
    model_name = None if model is None else path_name(model)
    return [
        Event(
            event_id=event.event_id,
            **event.facts.to_row(),
            sentences=event.sentences,
            spans=event.spans,
        )
        for event in events_in(story, model_name, Settings.from_environment())
    ]
