"""The filters in a page's address, and the form that sets them."""

from typing import Any

from protestwire.exports import typed_filters
from protestwire.schema.fields import FILTERS
from protestwire.schema.filters import Filter, Filters
from protestwire.schema.labels import KINDS
from protestwire.store.database import Cursor
from protestwire.store.views import overview
from protestwire.text.cleaning import storable
from protestwire.workflows.study.scopes import scoped
from protestwire_pages.requests import PageRequest

SOURCES_SUGGESTED = 1_000
_PROTEST = ",".join(sorted(set(KINDS) - {"armed_militancy"}))
# Offered beside a filter's own choices.
COMBINATIONS = {"kind": {_PROTEST: "all but militancy"}}


def filters_of(cursor: Cursor, request: PageRequest) -> Filters:
    """From the address alone, since an event's form has inputs of the same names."""
    query = request.http.query_params

    def typed(one: Filter) -> object:
        # A form sends its empty inputs too.
        if not one.takes_several:
            return storable(query.get(one.name, "")) or None
        return list(filter(None, map(typed_filters.words, query.getlist(one.name))))

    given = {name: typed(one) for name, one in FILTERS.items()}
    return scoped(cursor, typed_filters.parse_filters(given))


def filter_form(cursor: Cursor) -> dict[str, Any]:
    """What `filter_inputs` in fields.html needs, beside the `filters`."""
    return {
        "all_filters": FILTERS.values(),
        "offered": _offered,
        "countries": overview.country_choices(cursor),
        "sources": overview.source_choices(cursor, SOURCES_SUGGESTED),
    }


def _offered(one: Filter, chosen: tuple[str, ...]) -> dict[str, str]:
    """A menu's names by value. An address may choose several that the menu does not combine."""
    offered = {"": "any", **{name: name for name in one.choices}, **COMBINATIONS.get(one.name, {})}
    offered.setdefault(",".join(chosen), ",".join(chosen))
    return offered
