"""A row for each covered article, with the columns that the R package `dsl` asks for."""

from collections.abc import Iterator

from protestwire.schema.filters import Filters
from protestwire.schema.tables import Cells, Column, Table
from protestwire.store.database import Cursor
from protestwire.store.estimates import shares
from protestwire.store.views.exports import columns_of
from protestwire.workflows.estimates import evidence

# dsl rescales the probabilities, and stops if rounding then takes one above 1.
CERTAIN = 1 - 1e-9

_MEANING = "The articles that validated counts cover, with their shares of the chosen events."
_COLUMNS = (
    Column("sample_id", "integer", "The sample that covers the article."),
    Column("stratum", "text", "Its stratum there."),
    Column("predicted_events", "number", "Its shares of events at the draw. dsl's prediction."),
    Column("checked_events", "number", "The same by its check, or null. dsl's predicted_var."),
    Column("labeled", "integer", "1 if its check counts, else 0."),
    Column("sample_prob", "number", "The chance that an article of its stratum is labeled."),
)


def articles_for_regression(
    cursor: Cursor, filters: Filters, sample_id: int | None = None
) -> tuple[Table, list[str]]:
    """The table, whose rows must be read within the cursor's snapshot, and what it covers.

    `filters` have been through `scoped`. They choose events, and every article keeps its row.
    """
    series = evidence.gather(cursor, sample_id)
    usable = evidence.usable(series, (), filters)
    checked = {
        article.article_id: float(sum(share for groups, share in article.true if groups))
        for one in usable
        for article in one.articles(cursor, (), filters)
    }

    def rows() -> Iterator[Cells]:
        for one in usable:
            number = one.sample.sample_id
            for key, name, *own, found in shares.article_rows(cursor, number, one.strata, filters):
                chance = min(one.strata[name].checked / one.strata[name].size, CERTAIN)
                yield key, *own, number, name, found, checked.get(key), int(key in checked), chance

    described = columns_of(cursor, "articles", "article_id source published_on language")
    size = sum(one.covered for one in usable)
    notes = [note for one in series for note in one.notes()] + evidence.uncovered(cursor, series)
    return Table("articles", _MEANING, (*described, *_COLUMNS), size, rows()), [
        *filters.notes,
        *notes,
    ]
