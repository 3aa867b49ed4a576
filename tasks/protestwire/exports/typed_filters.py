"""Filters as a person types them, on the command line or in a form."""

from collections.abc import Iterable
from datetime import date

from protestwire.errors import ProtestwireError
from protestwire.models.labels import KINDS
from protestwire.text.cleaning import storable

LONGEST_WORDS = 300


def day(text: str) -> date | None:
    try:
        return date.fromisoformat(text.strip()) if text.strip() else None
    except ValueError:
        raise ProtestwireError(f"{text[:40]} is not a day. Write it as 2021-04-25.") from None


def country_codes(given: Iterable[str]) -> tuple[str, ...]:
    codes = set()
    for text in given:
        from protestwire.events.places import country_code_of

        # "Korea, Republic of" is one country.
        for name in [text] if country_code_of(text) else text.split(","):
            if not (code := country_code_of(name.strip())):
                raise ProtestwireError(f"{name.strip()!r} is not a country's name or ISO code.")
            codes.add(code)
    return tuple(sorted(codes))


def kind_names(given: Iterable[str]) -> tuple[str, ...]:
    names = (name for text in given for name in text.lower().split(","))
    kinds = sorted({"_".join(name.replace("-", " ").split()) for name in names})
    for kind in kinds:
        if kind not in KINDS:
            raise ProtestwireError(f"{kind!r} is not one of {', '.join(KINDS)}.")
    return tuple(kinds)


def words(text: str | None) -> str | None:
    if text and len(text) > LONGEST_WORDS:
        raise ProtestwireError(f"A filter takes up to {LONGEST_WORDS} characters.")
    return storable(text or "").strip() or None
