"""Templates that keep users' text as text."""

import re
from datetime import UTC, date, datetime
from typing import Any

from jinja2 import BaseLoader, ChoiceLoader, Environment, PackageLoader, StrictUndefined

from protestwire.text.display import count

# Control characters, and halves of characters, which UTF-8 cannot hold.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\]\S*", re.IGNORECASE)
_DAY_FORMATS = {"week": "week of {}", "publication": "{}*"}


def environment(*more: BaseLoader) -> Environment:
    made = Environment(
        loader=ChoiceLoader([*more, PackageLoader(__package__, "templates")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters.update(number="{:,}".format, counted=count, moment=_moment, dated=_dated)
    made.filters["kind"] = lambda kind: (kind or "no kind").replace("_", " ")
    made.tests["web_address"] = lambda url: bool(url and _WEB_ADDRESS.fullmatch(url))
    return made


def render(templates: Environment, name: str, **values: Any) -> str:
    return _UNWRITABLE.sub("\ufffd", templates.get_template(name).render(values))


def _moment(at: datetime) -> str:
    return f"{at.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def _dated(day: date | None, precision: str | None) -> str:
    if day is None:
        return "no date"
    written = day.isoformat()[: {"month": 7, "year": 4}.get(precision or "")]
    return _DAY_FORMATS.get(precision or "", "{}").format(written)
