"""The records inside a JSON value, however an API or a data frame has laid them out."""

from typing import Any

from protestwire.readers.columns import Columns, Fields, names, normalise

DEEPEST_WRAPPER = 6
ENVELOPE_KEYS = names(
    "articles data docs documents edges entries hits items news objects posts records response "
    "result results rows stories value"
)


def records_in(value: Any, columns: Columns) -> list[Any]:
    """Those of an array, of an envelope like {"articles": [...]}, or of one object."""
    found = _enclosed(value, columns, DEEPEST_WRAPPER)
    return found or (value if isinstance(value, list) else _textless(value, columns) or [value])


def _enclosed(value: Any, columns: Columns, depth: int) -> list[Any]:
    """Empty unless it holds records with a text, and is not one itself."""
    if depth == 0 or not isinstance(value, dict | list):
        return []
    if isinstance(value, list):
        if value and _is_header(value[0], columns):
            return _named(value[0], value[1:])
        # An array of an API's pages.
        inner = [_enclosed(item, columns, depth - 1) for item in value]
        if not any(inner) and not any(_has_text(item, columns) for item in value):
            return []
        return [one for item, found in zip(value, inner, strict=True) for one in found or [item]]
    return _of_data_frame(value, columns) or _in_object(value, columns, depth)


def _in_object(value: dict[str, Any], columns: Columns, depth: int) -> list[Any]:
    fields = Fields(value)
    # Inside what looks like an article, other lists are its comments or captions.
    is_article = fields.has(columns.url + columns.id + columns.title + columns.date)
    if fields.text(columns.text) is not None:
        # {"content": [...]} may hold articles, and not one's paragraphs.
        lists = (
            child
            for name, child in value.items()
            if isinstance(child, list) and normalise(name) in (*ENVELOPE_KEYS, *columns.text)
        )
        held = (child for child in lists if child and _is_article(child[0], columns))
        return [] if is_article else next(held, [])
    children = list(value.values())
    found = [
        record
        for name, child in value.items()
        if not is_article or normalise(name) in ENVELOPE_KEYS
        for record in _enclosed(child, columns, depth - 1)
    ]
    is_keyed = all(isinstance(child, dict) for child in children)
    if not found and is_keyed and any(_has_text(child, columns) for child in children):
        return children
    # One article, as in {"status": "ok", "content": {...}}.
    return found or [child for child in children if not is_article and _is_article(child, columns)]


def _of_data_frame(value: dict[str, Any], columns: Columns) -> list[Any]:
    """As pandas and R write one other than record by record."""
    if _is_header(value.get("columns"), columns) and isinstance(value.get("data"), list):
        return _named(value["columns"], value["data"])
    if not any(normalise(name) in columns.text for name in value):
        return []
    children = list(value.values())
    if any(_is_article(child, columns) for child in children):
        return []
    if all(isinstance(child, dict) for child in children) and not _has_text(value, columns):
        # {"text": {"0": ..., "1": ...}, "date": {"0": ...}}
        rows: dict[str, dict[str, Any]] = {}
        for name, cells in value.items():
            for key, cell in cells.items():
                rows.setdefault(key, {})[name] = cell
        return list(rows.values())
    lengths = {len(child) if isinstance(child, list) else 0 for child in children}
    if len(children) < 2 or len(lengths) > 1 or min(lengths) < 2:
        return []
    # One text's paragraphs may be as many as its pictures or its events.
    if any(isinstance(child[0], dict) for child in children):
        return []
    return _named(list(value), [list(cells) for cells in zip(*children, strict=True)])


def _textless(value: Any, columns: Columns) -> list[Any]:
    """An envelope's records even if no text is seen, so that the error lists their columns."""
    for _ in range(DEEPEST_WRAPPER):
        if not isinstance(value, dict) or Fields(value).has(columns.text + columns.title):
            break
        value = next((value[name] for name in value if normalise(name) in ENVELOPE_KEYS), None)
    return value if isinstance(value, list) else []


def _is_header(value: Any, columns: Columns) -> bool:
    if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
        return False
    return any(len(name) < 100 and normalise(name) in columns.text for name in value)


def _named(header: list[str], rows: list[Any]) -> list[Any]:
    return [dict(zip(header, row, strict=False)) if isinstance(row, list) else row for row in rows]


def _has_text(value: Any, columns: Columns) -> bool:
    return isinstance(value, dict) and Fields(value).text(columns.text) is not None


def _is_article(value: Any, columns: Columns) -> bool:
    return _has_text(value, columns) and Fields(value).has(columns.title + columns.date)
