"""Scopes: saving them, and applying them to the filters that someone has given."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain

from protestwire.errors import ProtestwireError
from protestwire.exports.typed_filters import parse_filters
from protestwire.exports.typed_variables import parse_condition
from protestwire.schema.filters import NO_SCOPE, Filters, Scope
from protestwire.store.database import Cursor, NamedRow
from protestwire.store.study import scopes, variables

# It is also part of a downloaded file's name.
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")


def scoped(cursor: Cursor, filters: Filters) -> Filters:
    """With the scope that they name, or else the one in use. Only then can they choose events."""
    if filters.is_scoped:
        return filters
    saved = scopes.saved(cursor)
    given = dict(filters.given)
    in_use = next((name for name, row in saved.items() if row["is_in_use"]), NO_SCOPE)
    name = _spelt(given.pop("scope", in_use))
    scope = None if name == NO_SCOPE else _scope(_named(saved, name))
    filters = replace(filters, given=given, scope=scope, saved_scopes=tuple(saved), is_scoped=True)
    return _with_variables(cursor, filters)


def listed(cursor: Cursor) -> list[Scope]:
    return [_scope(row) for row in scopes.saved(cursor).values()]


def save(cursor: Cursor, name: str, filters: Filters, by: str, *, force: bool = False) -> Scope:
    name = _spelt(name)
    if name == NO_SCOPE or not _NAME.fullmatch(name):
        raise ProtestwireError(
            "A scope's name has up to 40 letters from a to z, digits, hyphens and underscores, "
            f"and is not {NO_SCOPE!r}."
        )
    if "scope" in filters.given:
        raise ProtestwireError("A scope cannot be made from another. Give its filters.")
    if not filters.given:
        raise ProtestwireError("A scope needs at least one filter.")
    variables.hold(cursor)
    _with_variables(cursor, filters)
    scopes.lock(cursor)
    if name in scopes.saved(cursor) and not force:
        raise ProtestwireError(f"There is a scope {name} already. Add --force to replace it.")
    scopes.save(cursor, name, filters.given, by)
    return _scope(scopes.saved(cursor)[name])


def use(cursor: Cursor, name: str) -> Scope | None:
    """From now on it applies wherever no other is named."""
    scopes.lock(cursor)
    name = _spelt(name)
    scope = None if name == NO_SCOPE else _scope(_named(scopes.saved(cursor), name))
    scopes.use(cursor, scope.name if scope else None)
    return scope


def remove(cursor: Cursor, name: str) -> None:
    scopes.lock(cursor)
    row = _named(scopes.saved(cursor), _spelt(name))
    if row["is_in_use"]:
        raise ProtestwireError(
            f"The scope {row['scope']} is in use, and every count would change. "
            f"First use another, or {NO_SCOPE!r}."
        )
    scopes.remove(cursor, row["scope"])


def require_all_to_work(cursor: Cursor) -> None:
    """After a change to the variables, which their conditions may name."""
    for scope in listed(cursor):
        try:
            _with_variables(cursor, scope.filters)
        except ProtestwireError:
            raise ProtestwireError(f"The scope {scope} needs that. Change it first.") from None


def _with_variables(cursor: Cursor, filters: Filters) -> Filters:
    declared = variables.declared(cursor)
    typed = chain(*filters.values_of("where"))
    conditions = tuple(parse_condition(declared, text) for text in typed)
    return replace(filters, variables=declared, conditions=conditions)


def _spelt(name: str) -> str:
    return "-".join(name.lower().split())


def _named(saved: Mapping[str, NamedRow], name: str) -> NamedRow:
    if name not in saved:
        known = ", ".join([*saved, NO_SCOPE])
        raise ProtestwireError(f"There is no scope {name!r:.60}. Choose from {known}.")
    return saved[name]


def _scope(row: NamedRow) -> Scope:
    return Scope(row["scope"], parse_filters(row["filters"]), row["is_in_use"])
