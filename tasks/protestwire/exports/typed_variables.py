"""Variables' values, and conditions on them, as a person gives them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from protestwire.errors import ProtestwireError
from protestwire.schema.study.variables import BASES, Condition, Value, Variable, written

_YES_NO = {
    **dict.fromkeys(("yes", "y", "true", "1", "1.0"), True),
    **dict.fromkeys(("no", "n", "false", "0", "0.0"), False),
}
_CONDITION = re.compile(r"(\w+)\s*(<=|>=|=|<|>)\s*(\S.*)")
# With commas only between thousands, since 1,5 may be meant as a decimal.
_NUMBER = re.compile(r"[-+]?([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d*)?(e[-+]?\d+)?", re.IGNORECASE)
# Stata takes larger numbers for missing values.
LARGEST = 1e300


def variable_named(variables: Sequence[Variable], name: str) -> Variable:
    for variable in variables:
        if variable.name == name.strip().lower():
            return variable
    known = ", ".join(variable.name for variable in variables)
    advice = f"There are: {known}." if known else "None is declared."
    raise ProtestwireError(f"There is no variable {name!r:.60}. {advice}")


def parse_answer(variable: Variable, typed: object) -> Value | None:
    """None for no answer. Letter case and spacing do not matter."""
    if not (text := "" if typed is None else " ".join(str(typed).split())):
        return None
    if variable.type == "number":
        return _number(text, variable.name)
    if variable.type == "yes_no":
        if text.lower() not in _YES_NO:
            raise ProtestwireError(f"{variable.name} is yes or no, not {text!r:.60}.")
        return _YES_NO[text.lower()]
    # pandas makes the codes of a column with gaps into floats.
    return _choice(written(typed) if isinstance(typed, float) else text, variable)


def condition_parts(text: str) -> tuple[str, Any, str]:
    """The column, the operator and what follows."""
    if not (found := _CONDITION.fullmatch(text)):
        raise ProtestwireError(
            f"{text!r:.60} is no condition. Write it like police=yes, side=left,right or days>=3."
        )
    return found[1].lower(), found[2], found[3]


def parse_condition(variables: Sequence[Variable], text: str) -> Condition:
    column, operator, rest = condition_parts(text)
    owners = {one.name: variable for variable in variables for one in variable.columns}
    variable = owners.get(column) or variable_named(variables, column)
    if column == variable.probability or (column == variable.name and variable.type == "number"):
        return Condition(variable, column, operator, (_number(rest, column),))
    if operator != "=":
        raise ProtestwireError(f"{column} is no number, so compare it with =.")
    asked = variable if column == variable.name else Variable(column, "choice", choices=BASES)
    answers = (parse_answer(asked, part) for part in rest.split(","))
    if not (values := tuple(answer for answer in answers if answer is not None)):
        raise ProtestwireError(f"Give a value after {column}=.")
    return Condition(variable, column, operator, values)


def _choice(text: str, variable: Variable) -> str:
    for choice in variable.choices:
        if choice.casefold() == text.casefold():
            return choice
    choices = ", ".join(variable.choices)
    raise ProtestwireError(f"{variable.name} is one of {choices}, not {text!r:.60}.")


def _number(text: str, name: str) -> float:
    with suppress(ValueError):
        if _NUMBER.fullmatch(text) and abs(number := float(text.replace(",", ""))) < LARGEST:
            return number
    raise ProtestwireError(f"{name} is a number, such as 12 or 0.5, not {text!r:.60}.")
