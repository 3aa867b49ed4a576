"""The values of one object in a file of coded events. An error names the field alone."""

import json
import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

from protestwire.errors import ProtestwireError
from protestwire.places.countries import country_code_of
from protestwire.readers import dates
from protestwire.readers.base import DateOrder
from protestwire.readers.columns import Fields, names, normalise
from protestwire.readers.labelled.label_rows import YES_OR_NO
from protestwire.schema.dates import When

LARGEST_COUNT = 2_000_000_000
LONGEST_LIST = 1_000


class CodedFields:
    """`owner` words the errors, as in "an event's"."""

    def __init__(self, values: dict[str, Any], owner: str) -> None:
        self.fields = Fields(values)
        self._owner = owner

    def wrong(self, name: str, expected: str, value: object = None) -> ProtestwireError:
        value = self[name] if value is None else value
        found = "" if value is None else f", not {str(value)[:40]!r}"
        return ProtestwireError(f"{self._owner} `{name}` is {expected}{found}")

    def __contains__(self, name: str) -> bool:
        return normalise(name) in self.fields.values

    def __getitem__(self, name: str) -> Any:
        return self.fields.values.get(normalise(name))

    def line(self, name: str) -> str | None:
        return self.fields.line(names(name))

    def listed(self, name: str) -> list[Any] | None:
        """One item may stand for a list of one."""
        value = self[name]
        if isinstance(value, list) and len(value) > LONGEST_LIST:
            raise self.wrong(name, f"a list of at most {LONGEST_LIST:,}", f"{len(value):,}")
        return value if value is None or isinstance(value, list) else [value]

    def objects(self, name: str, owner: str) -> list["CodedFields"] | None:
        if isinstance(cell := self[name], str):
            # A table's cell.
            with suppress(ValueError, RecursionError):
                self.fields.values[normalise(name)] = json.loads(cell)
        if (items := self.listed(name)) is None:
            return None
        if not all(isinstance(item, dict) for item in items):
            raise self.wrong(name, "a list of objects, or []")
        return [CodedFields(item, owner) for item in items]

    def one_of(self, name: str, choices: Collection[str]) -> str | None:
        written = self.line(name)
        return written and self._chosen(name, written, choices)

    def any_of(self, name: str, choices: Collection[str]) -> tuple[str, ...] | None:
        if (items := self.listed(name)) is None:
            return None
        parts = (part for item in items for part in str(item).replace(";", ",").split(","))
        return tuple(dict.fromkeys(self._chosen(name, p, choices) for p in parts if p.strip()))

    def _chosen(self, name: str, written: str, choices: Collection[str]) -> str:
        known = {normalise(choice): choice for choice in choices}
        if normalise(written) not in known:
            raise self.wrong(name, f"one of {', '.join(choices)}", written)
        key = known[normalise(written)]
        return str(choices[key]) if isinstance(choices, Mapping) else key

    def flag(self, name: str) -> bool | None:
        value = self[name]
        written = str(value) if isinstance(value, bool) else self.line(name)
        if written and written.lower() not in YES_OR_NO:
            raise self.wrong(name, "true or false")
        return YES_OR_NO[written.lower()] if written else None

    def number(self, name: str, lowest: float, highest: float) -> float | None:
        if isinstance(self[name], bool | list | dict):
            raise self.wrong(name, "a number")
        if not (written := self.line(name)):
            return None
        try:
            number = float(written)
        except ValueError:
            number = math.nan
        if not lowest <= number <= highest:
            raise self.wrong(name, f"a number from {lowest:,} to {highest:,}")
        return number

    def count(self, name: str) -> int | None:
        number = self.number(name, 0, LARGEST_COUNT)
        # As text, 1.000 may be a thousand.
        if number is not None and (number % 1 or str(self[name])[-4:-3] == "."):
            raise self.wrong(name, "a whole number in plain digits")
        return None if number is None else int(number)

    def country(self, name: str) -> str | None:
        # Not `line`, to which Namibia's NA means that nothing is given.
        written = str(self[name] or "").strip()
        code = country_code_of(written) if written else None
        if written and not code:
            raise self.wrong(name, "a country's code or name")
        return code

    def period(self, written: str | None, order: DateOrder | None) -> When | None:
        if not written:
            return None
        is_unclear = order is None and dates.is_ambiguous(written)
        if is_unclear or not (when := dates.parse_period(written, order)):
            raise self.wrong("date", "like 2021-04-25, 2021-04 or 2021", written)
        return when
