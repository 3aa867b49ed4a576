"""The columns that events, reports, checks and pins share, as pieces of SQL."""

from protestwire.schema.fields import COLUMNS

FACT_COLUMNS = ", ".join(column.name for column in COLUMNS)
# For the parameters that `Facts.to_row` gives.
FACT_VALUES = ", ".join(f"%({column.name})s" for column in COLUMNS)
# What reports and pins share besides, for the parameters that `report_row` gives.
_OF_A_REPORT = (
    *("article_id", "positions", "words", "spans"),
    *("reported_on", "tie_breaker", "is_added"),
)
REPORT_COLUMNS = ", ".join([*_OF_A_REPORT, FACT_COLUMNS])
REPORT_VALUES = ", ".join([*(f"%({name})s" for name in _OF_A_REPORT), FACT_VALUES])


def facts_in(table: str) -> str:
    return ", ".join(f"{table}.{column.name}" for column in COLUMNS)
