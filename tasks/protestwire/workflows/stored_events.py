"""Looking a cited event up, and finding the events of stored articles again."""

from dataclasses import dataclass

from protestwire.errors import ProtestwireError
from protestwire.schema.progress import OnProgress
from protestwire.stages.outlets import learn_outlets
from protestwire.stages.verdicts import republish
from protestwire.store.counts import tallies
from protestwire.store.database import Cursor, Database, NamedRow
from protestwire.store.events import event_backlog, event_checks
from protestwire.store.labels import review_labels
from protestwire.store.views import event_views
from protestwire.text.cleaning import storable


@dataclass(frozen=True)
class Citation:
    """`row` is that of the view `event_ids`."""

    row: NamedRow
    is_rejected: bool


def look_up(cursor: Cursor, event_id: str) -> Citation:
    cited = event_views.cited(cursor, storable(event_id).strip().lower())
    if cited is None:
        raise ProtestwireError(f"This database has never had an event {event_id}.")
    checks = event_checks.standing(cursor, [str(cited["cited_id"])]).values()
    return Citation(cited, any(check.is_rejected for check in checks))


def rebuild(database: Database, report: OnProgress) -> int:
    """Returns the number of events. Their ids are kept."""
    with database.transaction() as cursor:
        republish(cursor, review_labels.articles(cursor))
        event_backlog.add_all(cursor)
    learn_outlets(database)
    # Imported here: the coder's libraries take time, and a look-up needs none.
    from protestwire.stages.merge import settle_events

    settle_events(database, report)
    tallies.fold(database)
    with database.transaction() as cursor:
        return event_views.totals(cursor)[0]
