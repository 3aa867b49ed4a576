"""ACLED's exports, the Crowd Counting Consortium's files and plain tables: columns and kinds."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from protestwire.readers.base import UnreadableFileError
from protestwire.readers.columns import Columns, Names, list_names, names, normalise
from protestwire.schema.labels import KINDS
from protestwire.schema.study.occurrences import ANY_KIND, ARMED

# A row's values, by the keys of `Layout.columns`. One that it lacks is empty.
Values = Mapping[str, str]

ONLINE = "online"
NO_KIND_OF_OURS = "of no kind that is coded here"

_PROTEST = frozenset({"demonstration", "industrial_action"})
_CLASH = frozenset({"group_clash"})
_KINDS_BY_WORD = {
    **{normalise(kind): frozenset({kind}) for kind in KINDS},
    **dict.fromkeys(names("protest protests rally march violent_demonstration"), _PROTEST),
    **dict.fromkeys(names("strike strikes"), frozenset({"industrial_action"})),
    **dict.fromkeys(names("riot riots riots/protests"), _PROTEST | _CLASH),
    "mobviolence": _CLASH,
    **dict.fromkeys(names("battles explosions/remote_violence remote_violence"), ARMED),
    "violenceagainstcivilians": ARMED,
}
# ACLED gave these as numbers until 2024.
_STATES = names("1 8 state_forces external/other_forces")
_NOT_FIGHTING = ("", *names("0 7 civilians"))
_YES = ("1", "yes", "y", "true")
_NOWHERE = re.compile(r"\W*(?:online|virtual)(?: only| event)?\W*", re.IGNORECASE)

_PLAIN = {
    "date": names(
        "event_date date start_date date_start date_of_event protest_date start when datetime day"
    ),
    "last": names("last_date end_date date_end"),
    "year": names("year start_year iyear"),
    "month": names("month start_month imonth"),
    "day": names("day start_day iday"),
    "place": names("city town city/town locality place place_name village location where"),
    "region": names("admin1 state state/territory state/province province region"),
    "country": names("country country_name country_code iso2 iso3 iso"),
    "latitude": names("latitude lat"),
    "longitude": names("longitude lon long lng"),
    "kind": names("kind event_type type"),
    "id": names("event_id id"),
    "description": names("description notes title summary claims"),
    "online": names("online"),
    # As `export` writes them.
    "date_precision": names("date_precision"),
    "place_precision": names("place_precision"),
}
_ACLED = _PLAIN | {
    "place": names("location"),
    # Its `region` is a part of the world.
    "region": names("admin1"),
    "country": names("country iso3 iso"),
    "id": names("event_id_cnty"),
    "date_precision": names("time_precision"),
    "place_precision": names("geo_precision"),
    **{name: names(name) for name in ("sub_event_type", "inter1", "inter2")},
}
# The monthly sheets, and the compiled files of 2017, 2021 and 2025. `location` is a street or park.
_CROWDS = _PLAIN | {
    "place": names("locality city_town resolved_locality"),
    "region": names("state state_territory resolved_state"),
    "description": names("title claims_summary claims claim"),
    "venue": names("location_detail location"),
}
_SIGNS_OF_CROWDS = names(
    "resolved_locality resolved_state location_detail macroevent valence size_cat size_mean "
    "estimate_low estimate_text"
)


@dataclass(frozen=True)
class Layout:
    name: str
    # For each value, the names of the columns that may hold it, best first.
    columns: Mapping[str, Names]
    kinds: Callable[[Values], frozenset[str]]
    country: str = ""


def _plain_kinds(values: Values) -> frozenset[str]:
    return _kinds_called(values["kind"])


def _acled_kinds(values: Values) -> frozenset[str]:
    kind, sub_kind = normalise(values["kind"]), normalise(values["sub_event_type"])
    if kind.startswith(("strategic", "nonviolent", "headquarters")):
        return frozenset()
    kinds = ARMED if kind.startswith("battle") else _kinds_called(kind)
    if kinds != ARMED:
        return _KINDS_BY_WORD.get(sub_kind, kinds)
    sides = {normalise(values["inter1"]), normalise(values["inter2"])}.difference(_NOT_FIGHTING)
    is_act_of_state = sub_kind == "airdronestrike" or (sides and sides.issubset(_STATES))
    return frozenset() if is_act_of_state else ARMED


@lru_cache(4096)
def _kinds_called(written: str) -> frozenset[str]:
    words = map(normalise, re.split("[;,]", written))
    return frozenset().union(*(_KINDS_BY_WORD.get(word, ANY_KIND) for word in words))


PLAIN = Layout("a plain table", _PLAIN, _plain_kinds)
ACLED = Layout("an ACLED export", _ACLED, _acled_kinds)
CROWDS = Layout("a Crowd Counting Consortium file", _CROWDS, lambda values: _PROTEST, "US")


def layout_of(header: Iterable[str]) -> Layout:
    found = set(map(normalise, header))
    if found & {"eventidcnty", "subeventtype", "disordertype"} or found >= {"eventdate", "admin1"}:
        # Somebody's own table may have borrowed two of the names.
        return ACLED if found & {"location", "latitude"} else PLAIN
    is_local = found & {"locality", "citytown"} and found & {"state", "stateterritory"}
    return CROWDS if is_local and found.intersection(_SIGNS_OF_CROWDS) else PLAIN


def is_online(values: Values) -> bool:
    if values["online"]:
        return normalise(values["online"]) in _YES
    return any(_NOWHERE.fullmatch(values[name]) for name in ("place", "venue", "region"))


class _ListColumns(Columns):
    def no_text_error(self, found: Iterable[str]) -> UnreadableFileError:
        return UnreadableFileError(
            f"it has no column of dates: call it `date` (it has: {list_names(found)})"
        )


# The header is the first line that names a date.
HEADER = _ListColumns(
    text=(*_PLAIN["date"], *_PLAIN["day"]),
    other=sum((_PLAIN[key] for key in ("place", "region", "country", "latitude", "longitude")), ()),
    **dict.fromkeys(("html", "title", "date", "url", "id", "source"), ()),  # type: ignore[arg-type]
)
