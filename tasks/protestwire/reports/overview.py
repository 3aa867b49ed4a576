"""The overview: what its templates show, and the one file that holds it all."""

import base64
import hashlib
import re
from datetime import UTC, datetime
from difflib import get_close_matches
from importlib.metadata import version
from typing import Any

from protestwire.places.countries import country_names
from protestwire.reports import templating
from protestwire.reports.assets import ASSETS
from protestwire.reports.timeline import axis, timeline
from protestwire.schema.filters import Filters
from protestwire.schema.labels import KINDS
from protestwire.store.counts import articles as counted_articles
from protestwire.store.counts import events as counted_events
from protestwire.store.counts.left_out import by_date_filter
from protestwire.store.database import Cursor
from protestwire.store.views import event_views, exports, overview, status

NEWEST = 5
EVENTS_IN_A_FILE = 200
MOST_SOURCES = 5_000

_FOLDERS = re.compile(r"(?<!\S)(?:\w+:/)?/[^?]*/([^/?]*)(?:\?\S*)?")


def contents(cursor: Cursor, filters: Filters, limit: int, offset: int = 0) -> dict[str, Any]:
    known = counted_articles.span(cursor, filters)
    known = known if known[0] else counted_events.span(cursor)
    unit, periods = axis(known, (filters.first, filters.last))
    articles = counted_articles.by_period(cursor, filters, unit)
    chosen = counted_events.choose(cursor, filters, unit, limit, offset)
    bars = timeline(unit, periods, chosen.by_period, articles)
    return {
        "has_articles": overview.has_articles(cursor),
        "is_filtered": filters.is_narrowing,
        "notes": filters.notes,
        "articles": sum(articles.values()),
        "is_by_country": filters.countries is not None and not filters.source,
        "date_notes": by_date_filter(cursor, filters),
        "counts": chosen.counts | _checked_so_far(cursor, filters),
        "is_to_check": filters.given.get("checked") is False,
        "sources_meant": None if chosen.counts["events"] else _sources_meant(cursor, filters),
        "waiting": max(exports.unsettled(cursor).values()),
        "timeline": bars,
        "timeline_chart": {
            "unit": bars.unit,
            "periods": [day.isoformat() for day in bars.periods],
            "events": [(kind, bars.events[kind]) for kind in (*KINDS, None) if kind in bars.events],
            "articles": bars.articles,
        },
        "map_chart": chosen.places,
        "by_label": chosen.by_label,
        "events": overview.details(cursor, chosen.latest_ids),
        "runs": status.recent_runs(cursor, NEWEST),
        "rejects": overview.rejects(cursor, NEWEST),
        "gaps": overview.gaps(cursor, filters, NEWEST),
    }


def _checked_so_far(cursor: Cursor, filters: Filters) -> dict[str, int]:
    """Whoever lists the unchecked events wants to see this grow."""
    if filters.given.get("checked") is not False:
        return {}
    return {"checked": event_views.checked_count(cursor, filters)}


def _sources_meant(cursor: Cursor, filters: Filters) -> list[str] | None:
    """None unless no article has the source that is asked for."""
    if not filters.source or overview.has_source(cursor, filters.source):
        return None
    wanted, known = filters.source.lower(), overview.source_choices(cursor, MOST_SOURCES)
    alike = [name for name in known if wanted in name.lower()]
    return (alike or get_close_matches(filters.source, known))[:NEWEST]


def _in_words(filters: Filters) -> str:
    names = country_names()
    countries = tuple(names[code][0] for code in filters.given.get("country", ()))
    return Filters(
        {**filters.given, "country": countries} if countries else filters.given
    ).described


def self_contained(cursor: Cursor, filters: Filters) -> str:
    # Its own scripts are named by their hashes, so nothing else can run.
    scripts = [ASSETS[name]() for name in ("plotly.js", "outlines.js", "charts.js")]
    hashes = (base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in scripts)
    shown = contents(cursor, filters, EVENTS_IN_A_FILE)
    # A file that is sent on gives away no folder and no URL's key, which errors may hold too.
    shown["runs"] = [(*run[:-1], None) for run in shown["runs"]]
    for reject in shown["rejects"]:
        reject |= {name: _FOLDERS.sub(r"\1", reject[name]) for name in ("file", "reason")}
    page = templating.render(
        templating.environment(),
        "report.html",
        **shown,
        filters=_in_words(filters),
        models=status.models(cursor),
        made_at=datetime.now(UTC),
        version=version("protestwire"),
        style=ASSETS["style.css"](),
        allowed_scripts=" ".join(f"'sha256-{digest}'" for digest in hashes),
    )
    # Added last: they hold characters that `render` would replace.
    head, end, tail = page.rpartition("</body>")
    return "".join([head, *(f"<script>{text}</script>\n" for text in scripts), end, tail])
