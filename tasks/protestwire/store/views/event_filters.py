"""Filters as conditions on `events`."""

from protestwire import lang
from protestwire.schema.fields import FILTERS
from protestwire.schema.filters import Filter, Filters
from protestwire.store.study import columns

IS_CHECKED = """(confidence = 1
    AND event_id IN (SELECT event_id FROM event_checks WHERE replaced_by IS NULL))"""
IS_OF_SOURCE = "lower(source) = lower(%(source)s)"
# What is left to check is counted no further, since that would read the whole archive.
MOST_LEFT = 1_000

# That of the sentences' index.
_SEARCH = lang.default().search_configuration
_WORDS = f"websearch_to_tsquery('{_SEARCH}', %(text)s)"
_OPERATORS = {"at least": ">=", "at most": "<=", "one of": "IN", "is": "="}
_OF_LISTS = [name for name, one in FILTERS.items() if one.comparison == "any of"]
# A week, month or year passes if any of its days does. The first part is for the index.
_MAY_BEGIN_FROM = """event_date > %(from)s - 366
    AND (event_date >= %(from)s OR last_possible_day(event_date, date_precision) >= %(from)s)"""
_OF_OTHER_TABLES = {
    "source": f"""event_id IN (SELECT event_id FROM event_reports JOIN articles USING (article_id)
                               WHERE {IS_OF_SOURCE} AND NOT is_withdrawn)""",
    # Words are looked for in one sentence, and a -word in all of the event's.
    "text": f"""event_id IN (
        SELECT event_id FROM (
            SELECT DISTINCT event_id FROM event_reports JOIN sentences USING (article_id)
            WHERE to_tsvector('{_SEARCH}', text) @@ {_WORDS}
              AND position = ANY(positions) AND NOT is_withdrawn) AS found
        WHERE strpos(%(text)s, '-') = 0 OR (
            SELECT to_tsvector('{_SEARCH}', string_agg(text, ' '))
            FROM event_reports JOIN sentences USING (article_id)
            WHERE event_id = found.event_id AND position = ANY(positions) AND NOT is_withdrawn
        ) @@ {_WORDS})""",
}


def chosen(filters: Filters, *, on_any_day: bool = False) -> str:
    """The condition, which takes `parameters`."""
    assert filters.is_scoped, "Pass parsed filters through workflows.study.scopes.scoped first."
    of_variables = columns.tests(filters.conditions)
    return " AND ".join([_own(filters, on_any_day), *_of_scope(filters, on_any_day), *of_variables])


def parameters(filters: Filters) -> dict[str, object]:
    """Null for a filter that is not given."""
    values = {name: filters.given.get(name) for name in FILTERS} | columns.values(
        filters.conditions
    )
    values |= {name: list(filters.given.get(name, ())) for name in _OF_LISTS}
    if filters.scope:
        values |= {f"scope_{name}": one for name, one in parameters(filters.scope.filters).items()}
    # Queries of articles read these, and must keep to the scope too.
    return values | {"from": filters.first, "to": filters.last, "source": filters.source}


def _own(filters: Filters, on_any_day: bool) -> str:
    left_out = ("where", "from", "to") if on_any_day else ("where",)
    given = ((name, value) for name, value in filters.given.items() if name not in left_out)
    return " AND ".join(_condition(FILTERS[name], value) for name, value in given) or "true"


def _of_scope(filters: Filters, on_any_day: bool) -> list[str]:
    scope = filters.scope
    return [_own(scope.filters, on_any_day).replace("%(", "%(scope_")] if scope else []


def _condition(one: Filter, value: object) -> str:
    if one.name == "checked":
        # Not compared with the value, so that the planner can start from the few checks.
        return IS_CHECKED if value else f"NOT {IS_CHECKED}"
    if one.column is None:
        return _OF_OTHER_TABLES[one.name]
    if one.name == "from":
        return _MAY_BEGIN_FROM
    if one.comparison == "any of":
        return f"{one.column} && %({one.name})s::text[]"
    return f"{one.column} {_OPERATORS[one.comparison]} %({one.name})s"
