"""The shapes that one value comes in."""

import ast
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

# {"source": {"name": ...}} in NewsAPI, "rendered" in WordPress, "main" in the New York Times's
# API, "S" in DynamoDB, the rest in MongoDB exports.
VALUE_KEYS = ("name", "rendered", "main", "S", "$oid", "$date", "$numberLong", "text")
_LONGEST_OBJECT = 2_000
_NO_LITERAL = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)

_STRING = re.compile(r"""u?(?:'((?:[^'\\]++|\\.)*+)'|"((?:[^"\\]++|\\.)*+)")""", re.DOTALL)
_STRINGS = rf"\s*+(?:{_STRING.pattern}\s*+,?\s*+)*+"
# As Python, NumPy and R print a list of strings, and Python bytes.
_PRINTED = re.compile(
    rf"\[{_STRINGS}\]|c\({_STRINGS}\)|character\(0\)|b{_STRING.pattern}", re.DOTALL
)


def items_of(value: Any) -> list[Any]:
    """Of a list, or of one that was printed into a cell. Cleaning decodes the escapes."""
    if isinstance(value, str) and _PRINTED.fullmatch(value):
        return [string[1] or string[2] for string in _STRING.finditer(value)]
    return value if isinstance(value, list) else [value]


def plain(value: Any) -> str | float | None:
    if isinstance(value, str) and value.startswith("{'") and len(value) <= _LONGEST_OBJECT:
        # pandas prints an object into a cell as Python does.
        with suppress(*_NO_LITERAL), warnings.catch_warnings(action="ignore"):
            value = ast.literal_eval(value)
    while isinstance(value, dict):
        value = next((value[key] for key in VALUE_KEYS if key in value), None)
    # Not booleans: {"published": true} is no date.
    return value if type(value) in (str, int, float) else None


def joined(pieces: Sequence[str]) -> str:
    """Pieces are paragraphs, unless a link or emphasis cut them in mid-sentence."""
    parts = list(pieces[:1])
    for piece in pieces[1:]:
        is_continuation = parts[-1].endswith(" ") or piece[0] in " ,.;:!?)"
        parts.append(piece if is_continuation else "\n\n" + piece)
    return "".join(parts)
