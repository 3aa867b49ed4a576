"""Variables' columns, and conditions on them, as SQL for any query that has an `event_id`."""

from collections.abc import Sequence

from protestwire.schema.study.variables import Condition, Variable

_CASTS = {"yes_no": "boolean", "choice": "text", "number": "float8"}


def expressions(variable: Variable) -> dict[str, str]:
    """By column. The table `variables` allows only names that are safe to spell out."""
    # As one object, the answers are worked out once, whatever the plan of the query around them.
    answer = f"""(SELECT jsonb_object_agg(event_id, value) FROM event_answers
                  WHERE variable = '{variable.name}') -> event_id"""

    def predicted(column: str) -> str:
        return f"""(SELECT {column} FROM variable_predictions AS _ (predicted_id)
                    WHERE predicted_id = event_id AND variable = '{variable.name}')"""

    value = f"coalesce({answer}, {predicted('value')})"
    return {
        variable.name: f"({value} #>> '{{}}')::{_CASTS[variable.type]}",
        variable.basis: f"""CASE WHEN {answer} IS NOT NULL THEN 'person'
                                 ELSE {predicted("'predicted'::text")} END""",
        variable.probability: f"""CASE WHEN {answer} IS NOT NULL THEN 1
                                       ELSE {predicted("probability")} END""",
    }


def tests(conditions: Sequence[Condition]) -> list[str]:
    """They take `values`."""
    return [_test(one, f"%(where_{number})s") for number, one in enumerate(conditions)]


def values(conditions: Sequence[Condition]) -> dict[str, object]:
    return {f"where_{number}": one.values for number, one in enumerate(conditions)}


def _test(condition: Condition, parameter: str) -> str:
    column = expressions(condition.variable)[condition.column]
    if condition.column == condition.variable.basis:
        column = f"coalesce({column}, 'none')"
    return f"{column} {'IN' if condition.operator == '=' else condition.operator} {parameter}"
