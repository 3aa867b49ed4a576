"""The one way to write labels, for imports, the queues and corrections of events alike."""

from collections.abc import Collection, Iterable, Sequence

from protestwire.stages.verdicts import republish
from protestwire.store.database import Cursor
from protestwire.store.labels import writing
from protestwire.store.labels.label_set import Label


def write_labels(
    cursor: Cursor,
    given: Sequence[Label] = (),
    taken_back: Collection[int] = (),
    also_publish: Iterable[str] = (),
) -> list[str]:
    """`event_sentences` follows. Returns the articles whose events are to be settled, locked."""
    amended = writing.write(cursor, given, taken_back)
    return republish(cursor, amended.union(also_publish))
