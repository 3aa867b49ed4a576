"""An event as a comparison sees it, whether it is ours or a row of somebody's list."""

from dataclasses import dataclass
from datetime import date

from protestwire.errors import ProtestwireError
from protestwire.schema.labels import KINDS
from protestwire.schema.places import SAME_PLACE_KM, Place

MOST_DAYS = 366
MOST_KM = 5_000
ANY_KIND = frozenset(KINDS)
ARMED = frozenset({"armed_militancy"})

# Reasons to leave one out, on either side.
NO_DATE = "with no date"
NO_DAY = "dated only by month or year"
NO_PLACE = "with no place"
FILTERED_OUT = "outside the filters"


@dataclass(slots=True, eq=False, kw_only=True)
class Occurrence:
    id: str = ""
    # The day on which it is counted, and the first and last on which it may have gone on.
    day: date | None = None
    first: date | None = None
    last: date | None = None
    place: Place | None = None
    # Those of ours that it may be.
    kinds: frozenset[str] = ANY_KIND
    kind_as_written: str = ""
    place_as_written: str = ""
    # Of a list's row: its file and line, and what it says happened.
    origin: str = ""
    description: str = ""
    # Why it is not compared.
    left_out: str | None = None


@dataclass(frozen=True)
class Tolerance:
    days: int = 1
    km: float = SAME_PLACE_KM

    def __post_init__(self) -> None:
        if self.days not in range(MOST_DAYS + 1):
            raise ProtestwireError(f"`days` is a whole number from 0 to {MOST_DAYS}.")
        if not isinstance(self.km, int | float) or not 0 <= self.km <= MOST_KM:
            raise ProtestwireError(f"`km` is a number from 0 to {MOST_KM:,}.")


@dataclass(frozen=True)
class TrustedList:
    rows: list[Occurrence]
    # What its files were taken for.
    layouts: tuple[str, ...]
    # Whether its makers took up each country in a year of their own.
    adds_countries: bool
    warnings: tuple[str, ...]
