"""Declaring a user's own variables, and having a classifier fill them in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast, get_args

from protestwire.errors import ProtestwireError
from protestwire.exports.typed_variables import variable_named
from protestwire.schema.fields import FIELDS, FILTERS
from protestwire.schema.study.variables import Score, Variable, VariableType, written
from protestwire.stages.study import filling
from protestwire.store.database import Cursor
from protestwire.store.events import event_reports
from protestwire.store.study import answers, predictions, variables
from protestwire.store.views.counts import GROUPINGS
from protestwire.text.cleaning import clean_line
from protestwire.text.display import count
from protestwire.workflows.study import scopes

MOST_VARIABLES = MOST_CHOICES = 50
LONGEST_CHOICE, LONGEST_MEANING = 60, 500

# Stata's names have 32 characters, and _basis is added.
_NAME = re.compile(r"[a-z][a-z0-9_]{0,25}")
_RESERVED_IN_R = "if else repeat while function for in next break"
_TYPES = {"flag": "yes_no", "bool": "yes_no", "float": "number", "int": "number"}


@dataclass(frozen=True)
class Tally:
    """How many of `events` have a person's answer, a prediction or neither."""

    variable: Variable
    answered: int
    predicted: int
    blank: int
    # Answers whose event is now withdrawn, planned or past.
    uncounted: int


def listed(cursor: Cursor) -> list[Tally]:
    tallies = variables.tallies(cursor)
    return [Tally(one, **tallies[one.name]) for one in variables.declared(cursor)]


def declare(
    cursor: Cursor, name: str, type_: str, choices: Iterable[str], meaning: str | None, by: str
) -> Variable:
    """Declared again, it keeps its answers, and may get another meaning and other choices."""
    variables.lock(cursor)
    others = {one.name: one for one in variables.declared(cursor)}
    earlier = others.pop(name := name.strip().lower(), None)
    meaning = (earlier.meaning if earlier else "") if meaning is None else clean_line(meaning)
    variable = Variable(name, _type(type_), meaning, _choices(choices))
    if len(others) >= MOST_VARIABLES:
        raise ProtestwireError(f"A project has up to {MOST_VARIABLES} variables.")
    if len(meaning) > LONGEST_MEANING:
        raise ProtestwireError(f"A meaning has up to {LONGEST_MEANING} characters.")
    if variable.type == "choice" and not 2 <= len(variable.choices) <= MOST_CHOICES:
        raise ProtestwireError(f"A choice needs 2 to {MOST_CHOICES} values to choose from.")
    if variable.type != "choice" and variable.choices:
        raise ProtestwireError("Only a variable of the type choice has choices.")
    if earlier:
        _require_answers_to_fit(cursor, earlier, variable)
    else:
        _require_free_name(cursor, variable, others.values())
    variables.save(cursor, variable, by)
    scopes.require_all_to_work(cursor)
    return variable


def remove(cursor: Cursor, name: str, *, force: bool = False) -> None:
    event_reports.lock(cursor)
    variables.lock(cursor)
    name = variable_named(variables.declared(cursor), name).name
    if (given := answers.values_ever_given(cursor, name)) and not force:
        raise ProtestwireError(
            f"{name} has {count(len(given), 'answer')}, which would be lost. Add --force to go on."
        )
    variables.remove(cursor, name)
    scopes.require_all_to_work(cursor)


def fill(cursor: Cursor, name: str, by: str, *, force: bool = False) -> tuple[Score, Tally]:
    """Learns from the answers, and predicts the other events, those of later runs too."""
    variable = variable_named(variables.declared(cursor), name)
    if not variable.can_be_predicted:
        raise ProtestwireError(f"{variable.name} is a number, and only people can code those.")
    filler, score = filling.learn(cursor, variable.name, by)
    if not (force or filling.is_useful(score)):
        raise ProtestwireError(
            f"The classifier is little better than guessing: {score}. Nothing is changed. "
            "Code more events, or add --force to use it all the same."
        )
    event_reports.lock(cursor)
    filling.fill_all(cursor, filler, score)
    return score, next(one for one in listed(cursor) if one.variable.name == variable.name)


def unfill(cursor: Cursor, name: str) -> None:
    """Only people's answers stay."""
    event_reports.lock(cursor)
    predictions.remove_filler(cursor, variable_named(variables.declared(cursor), name).name)


def _type(typed: str) -> VariableType:
    name = re.sub(r"[-/ ]", "_", typed.lower())
    if (name := _TYPES.get(name, name)) not in get_args(VariableType):
        raise ProtestwireError(f"{typed!r:.60} is no type. Choose from yes-no, choice and number.")
    return cast(VariableType, name)


def _choices(typed: Iterable[str]) -> tuple[str, ...]:
    parts = (clean_line(part) for text in typed for part in text.split(","))
    choices = tuple(filter(None, parts))
    if len({choice.casefold() for choice in choices}) < len(choices):
        raise ProtestwireError("Two choices are the same, or differ only in capitals.")
    if any(len(choice) > LONGEST_CHOICE for choice in choices):
        raise ProtestwireError(f"A choice has up to {LONGEST_CHOICE} characters.")
    return choices


def _require_answers_to_fit(cursor: Cursor, earlier: Variable, variable: Variable) -> None:
    if variable.type != earlier.type:
        raise ProtestwireError(f"There is a variable {variable.name} of another type already.")
    learnt = (one for one in predictions.fillers(cursor) if one.variable == variable.name)
    in_use = {value for one in learnt for value in one.classifier.classes}
    in_use.update(answers.values_ever_given(cursor, variable.name))
    if lost := [one for one in earlier.choices if one in in_use and one not in variable.choices]:
        raise ProtestwireError(f"{written(lost[0])!r} has been given as an answer, and must stay.")


def _require_free_name(cursor: Cursor, variable: Variable, others: Iterable[Variable]) -> None:
    from pandas.io.stata import StataParser

    name = variable.name
    if not _NAME.fullmatch(name):
        raise ProtestwireError(
            "A variable's name starts with a letter, and has up to 26 letters from a to z, digits "
            "and underscores, so that Stata and R can read it."
        )
    reserved = {*StataParser().RESERVED_WORDS, *_RESERVED_IN_R.split()}
    if name in reserved or re.fullmatch(r"str(\d+|l)", name):
        raise ProtestwireError(f"Stata or R reserves the word {name}. Choose another name.")
    taken = {*variables.column_names(cursor), *FILTERS, *GROUPINGS, "events"}
    taken.update(field.name for field in FIELDS)
    taken.update(column.name for other in others for column in other.columns)
    for column in variable.columns:
        if column.name in taken:
            raise ProtestwireError(f"{column.name} is a column or a filter. Choose another name.")
