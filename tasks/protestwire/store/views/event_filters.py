"""Filters as conditions on `events`."""

from protestwire import lang
from protestwire.schema.fields import FILTERS
from protestwire.schema.filters import Filter, Filters

IS_CHECKED = """(confidence = 1
    AND event_id IN (SELECT event_id FROM event_checks WHERE replaced_by IS NULL))"""
IS_OF_SOURCE = "lower(source) = lower(%(source)s)"

# That of the sentences' index.
_SEARCH = lang.default().search_configuration
_OPERATORS = {"at least": ">=", "at most": "<=", "one of": "IN", "is": "="}
_OF_OTHER_TABLES = {
    "source": f"""event_id IN (SELECT event_id FROM event_reports JOIN articles USING (article_id)
                               WHERE {IS_OF_SOURCE} AND NOT is_withdrawn)""",
    "text": f"""event_id IN (
        SELECT event_id FROM event_reports JOIN sentences USING (article_id)
        WHERE to_tsvector('{_SEARCH}', text) @@ websearch_to_tsquery('{_SEARCH}', %(text)s)
          AND position = ANY(positions) AND NOT is_withdrawn)""",
    "checked": f"({IS_CHECKED}) = %(checked)s",
}


def chosen(filters: Filters) -> str:
    """The condition, which takes `parameters`."""
    assert filters.is_scoped, "Pass parsed filters through workflows.study.scopes.scoped first."
    return " AND ".join([_own(filters), *_of_scope(filters)])


def parameters(filters: Filters) -> dict[str, object]:
    """Null for a filter that is not given."""
    values = {name: filters.given.get(name) for name in FILTERS}
    if filters.scope:
        values |= {f"scope_{name}": one for name, one in parameters(filters.scope.filters).items()}
    # Queries of articles read these, and must keep to the scope too.
    return values | {"from": filters.first, "to": filters.last, "source": filters.source}


def _own(filters: Filters) -> str:
    return " AND ".join(_condition(FILTERS[name]) for name in filters.given) or "true"


def _of_scope(filters: Filters) -> list[str]:
    return [_own(filters.scope.filters).replace("%(", "%(scope_")] if filters.scope else []


def _condition(one: Filter) -> str:
    if one.column is None:
        return _OF_OTHER_TABLES[one.name]
    if one.comparison == "any of":
        return f"EXISTS (SELECT FROM unnest({one.column}) AS _ (name) WHERE name IN %({one.name})s)"
    return f"{one.column} {_OPERATORS[one.comparison]} %({one.name})s"
