"""`project.samples`."""

from collections.abc import Callable
from contextlib import AbstractContextManager

import pandas as pd

from protestwire.api import arguments
from protestwire.api.frames import frame, noted_frame
from protestwire.api.wording import python_errors
from protestwire.stages.registry import user_name
from protestwire.store.database import Database
from protestwire.store.estimates import samples
from protestwire.store.views.exports import snapshot
from protestwire.workflows.estimates import sampling
from protestwire.workflows.estimates.regression import articles_for_regression
from protestwire.workflows.estimates.sampling import Drawn
from protestwire.workflows.study.scopes import scoped


class Samples:
    """Random samples of articles, whose checks give `counts(validated=True)`."""

    def __init__(self, connected: Callable[[], AbstractContextManager[Database]]) -> None:
        self._connected = connected

    def __repr__(self) -> str:
        return repr(self.table())

    @python_errors()
    def table(self) -> pd.DataFrame:
        """The newest sample, and those that it carries on."""
        with self._connected() as database, snapshot(database) as cursor:
            return _listed(Drawn(0, samples.series(cursor)))

    @python_errors()
    def draw(
        self, size: int | None = None, *, anew: bool = False, seed: int | None = None
    ) -> pd.DataFrame:
        """From the articles that no sample covers, if there are any. `anew` starts again."""
        size, seed = arguments.whole(size, "size"), arguments.whole(seed, "seed")
        with self._connected() as database, database.transaction() as cursor:
            return _listed(sampling.draw(cursor, user_name(), size, anew=anew, seed=seed))

    @python_errors()
    def extend(self, more: int) -> pd.DataFrame:
        """Add so many articles to the queues."""
        with self._connected() as database, database.transaction() as cursor:
            return _listed(sampling.extend(cursor, arguments.whole(more, "more") or 0))

    @python_errors()
    def articles(self, *, sample: int | None = None, **filters: object) -> pd.DataFrame:
        """Each covered article's predicted and checked events, for a regression with R's `dsl`."""
        chosen, sample = arguments.event_filters(filters), arguments.whole(sample, "sample")
        with self._connected() as database, snapshot(database) as cursor:
            return noted_frame(*articles_for_regression(cursor, scoped(cursor, chosen), sample))


def _listed(drawn: Drawn) -> pd.DataFrame:
    return frame(drawn.COLUMNS, drawn.rows)
