"""A user's own variables of events, and conditions on them."""

from dataclasses import dataclass
from typing import Any, Literal

from protestwire.schema.field_types import Flag, OneColumn, OneOf
from protestwire.schema.merge_rules import leading
from protestwire.schema.tables import Column

VariableType = Literal["yes_no", "choice", "number"]
Value = bool | str | float

# Where a variable's value comes from. A condition can also ask for events that have none.
BASES = ("person", "predicted", "none")


class Number(OneColumn[float | None]):
    widget = "number"
    column_type = "number"


@dataclass(frozen=True)
class Features:
    """What a variable of an event is predicted from."""

    # The mean of the coder's arrays for its reports. It keeps little of who protests, and about
    # what, beyond the codebook's issues.
    vector: Any
    # The stems of its reports.
    words: frozenset[str]


@dataclass(frozen=True)
class ValueScore:
    value: Value
    answers: int
    # None if it was never predicted.
    precision: float | None
    recall: float


@dataclass(frozen=True)
class Score:
    """Of a classifier, on answers that it did not learn from."""

    answers: int
    accuracy: float
    # The accuracy of always giving the commonest answer.
    baseline: float
    kappa: float
    values: tuple[ValueScore, ...]

    def __str__(self) -> str:
        return (
            f"{self.accuracy:.0%} right in cross-validation on {self.answers:,} answers, against "
            f"{self.baseline:.0%} for the commonest answer; kappa {self.kappa:.2f}"
        )


@dataclass(frozen=True)
class Variable:
    name: str
    type: VariableType
    meaning: str = ""
    choices: tuple[str, ...] = ()
    # That of the classifier which fills it in, if one does.
    score: Score | None = None

    @property
    def field(self) -> Flag | OneOf | Number:
        meaning = self.meaning or "A variable of this study."
        if self.type == "choice":
            meaning += f" One of {', '.join(self.choices)}."
            return OneOf(meaning, self.choices, name=self.name, merge=leading, is_published=True)
        made = Flag if self.type == "yes_no" else Number
        return made(meaning, name=self.name, merge=leading, is_published=True)

    @property
    def can_be_predicted(self) -> bool:
        return self.type != "number"

    @property
    def basis(self) -> str:
        return f"{self.name}_basis"

    @property
    def probability(self) -> str:
        return f"{self.name}_prob"

    @property
    def columns(self) -> tuple[Column, ...]:
        """Its value never goes without its basis."""
        scored = f" The classifier was {self.score}." if self.score else ""
        basis = f"Where {self.name} is from: person or predicted. Null if it has no value.{scored}"
        chance = f"The chance that {self.name} is right: the classifier's, or 1 for a person's."
        columns = (*self.field.columns, Column(self.basis, "text", basis))
        if self.can_be_predicted:
            return (*columns, Column(self.probability, "number", chance))
        return columns

    @property
    def note(self) -> str:
        """To be said of counts that depend on it."""
        if self.score:
            return f"{self.name} is predicted where nobody has answered ({self.score})."
        return f"{self.name} is known only where a person has answered."


@dataclass(frozen=True)
class Condition:
    """One of the variable's columns, compared with a value or, by =, with any of several."""

    variable: Variable
    column: str
    operator: Literal["=", "<", "<=", ">", ">="]
    values: tuple[Value, ...]


def written(value: Value | None) -> str:
    """As a person would type it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)
