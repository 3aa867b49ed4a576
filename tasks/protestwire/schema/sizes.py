"""How many people took part."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Size:
    text: str
    low: int
    # None where the text sets no ceiling, as in "over 500".
    high: int | None
