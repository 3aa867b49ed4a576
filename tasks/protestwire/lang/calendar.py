"""A language's names of months and weekdays, from Babel."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property


def folded(name: str) -> str:
    """Without case, accents or a final full stop."""
    letters = unicodedata.normalize("NFKD", name.casefold().rstrip("."))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@dataclass(frozen=True)
class Calendar:
    """Names are as the language writes them, less a final full stop, and in ISO's order."""

    locale: str
    # Abbreviations that Babel lacks, with their months' numbers.
    more_months: Mapping[str, int] = field(default_factory=dict)
    seasons: frozenset[str] = frozenset()

    @cached_property
    def months(self) -> tuple[str, ...]:
        return self._names("months", "wide")

    @cached_property
    def short_months(self) -> tuple[str, ...]:
        return self._names("months", "abbreviated")

    @cached_property
    def weekdays(self) -> tuple[str, ...]:
        return self._names("days", "wide")

    @cached_property
    def short_weekdays(self) -> tuple[str, ...]:
        return self._names("days", "abbreviated")

    @cached_property
    def month_numbers(self) -> dict[str, int]:
        """By every spelling, including the case that some languages put after a day."""
        in_dates = (self._names("months", width, "format") for width in ("wide", "abbreviated"))
        return {
            name: number
            for names in (self.months, self.short_months, *in_dates)
            for number, name in enumerate(names, 1)
        } | dict(self.more_months)

    def _names(self, unit: str, width: str, context: str = "stand-alone") -> tuple[str, ...]:
        from babel import Locale

        names = getattr(Locale.parse(self.locale), unit)[context][width]
        return tuple(names[number].rstrip(".") for number in sorted(names))
