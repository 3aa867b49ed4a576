"""Cells that should hold a name or an address, but may hold a sentence or a secret."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from protestwire.readers.files.url_secrets import publishable
from protestwire.schema.tables import Table
from protestwire.store.releases.carried import NAMES

MOST_WORDS_IN_A_NAME = 10

# Not the full stop of "Ltd." or "U.S.".
_SENTENCE = re.compile(r"(?:\S+ ){3}.*(?:[!?]|\w{5}\.|\b[a-z]{3,4}\.)[\"'”’]?")


def screened(table: Table) -> Table:
    screens = [(at, _SCREENS[name]) for at, name in enumerate(table.names) if name in _SCREENS]

    def screen_row(row: tuple[Any, ...]) -> tuple[Any, ...]:
        cells = list(row)
        for at, screen in screens:
            if isinstance(cells[at], list):
                cells[at] = list(filter(None, map(screen, cells[at])))
            elif isinstance(cells[at], str):
                cells[at] = screen(cells[at])
        return tuple(cells)

    return replace(table, rows=map(screen_row, table.rows)) if screens else table


def is_prose(text: str) -> bool:
    return len(text.split()) > MOST_WORDS_IN_A_NAME or _SENTENCE.fullmatch(text) is not None


def _name(text: str) -> str | None:
    return None if is_prose(text) else text


def _id(text: str) -> str | None:
    """A feed's id is often the address, and a table's sometimes the headline."""
    return None if len(text.split()) > 2 else publishable(text) if "/" in text else text


_SCREENS: dict[str, Callable[[str], str | None]] = {
    **dict.fromkeys(NAMES, _name),
    "source": _name,
    "sources": _name,
    "source_article_id": _id,
    "url": publishable,
}
