"""Messages name an option as the command line spells it, and are stored so. Python respells it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from keyword import iskeyword

from protestwire.errors import ProtestwireError
from protestwire.readers.base import ReadOptions
from protestwire.schema.fields import FILTERS

READING_OPTIONS = tuple(option.name for option in fields(ReadOptions))

_SWITCHES = ("force", "release", "write")
_OPTIONS = (*READING_OPTIONS, *FILTERS, "format", "layout", "model", "file", "article", "folder")
_FLAG = re.compile(r"(?<!\S)--([a-z][a-z-]*)(?: (dmy|mdy))?\b")


def keyword_for(name: str) -> str:
    return f"{name}_" if iskeyword(name) else name


def in_python_terms(message: str) -> str:
    return _FLAG.sub(_respelt, message)


@contextmanager
def python_errors() -> Iterator[None]:
    try:
        yield
    except ProtestwireError as error:
        error.args = (in_python_terms(str(error)),)
        raise


def _respelt(flag: re.Match[str]) -> str:
    name, value = flag[1].replace("-", "_"), flag[2]
    if name in _SWITCHES:
        return f"`{name}=True`"
    if name in _OPTIONS:
        return f'`{name}="{value}"`' if value else f"`{keyword_for(name)}`"
    # It is the user's own text.
    return flag[0]
