"""The rows and columns of each kind of export."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Layout:
    """`source` has {chosen} where the filters on `events` go."""

    name: str
    view: str
    source: str
    order: str
    # None for all that the view has.
    columns: str | None = None
    # Further columns, from tables that `source` joins.
    joined: Mapping[str, str] = field(default_factory=dict)
    meaning: str | None = None


_IS_CHOSEN = "IN (SELECT event_id FROM events WHERE {chosen})"
_MENTIONS = "event_evidence JOIN (SELECT * FROM events WHERE {chosen}) AS events USING (event_id)"
_BY_DAY = "event_date, event_id"
_BY_SENTENCE = f"{_BY_DAY}, published_on, article_id, position"

EVENTS = Layout("events", "event_details", "event_details WHERE {chosen}", _BY_DAY)
MENTIONS = Layout(
    "mentions",
    "event_evidence",
    _MENTIONS,
    _BY_SENTENCE,
    joined={"events": "kind event_date date_precision country_code place latitude longitude"},
)
ACLED = Layout(
    "acled",
    "acled_events",
    f"acled_events WHERE event_id_cnty {_IS_CHOSEN}",
    "event_date, event_id_cnty",
)
LAYOUTS = {layout.name: layout for layout in (EVENTS, MENTIONS, ACLED)}

# Each column is named, so that no text of an article gets in when a view gains one.
RELEASE = (
    Layout(
        "events",
        "event_details",
        EVENTS.source,
        _BY_DAY,
        """event_id kind event_date date_precision country_code country region place geoname_id
           latitude longitude place_precision size_low size_high organisations participants
           confidence article_count reprint_count source_count first_published_on sources
           is_checked""",
    ),
    Layout(
        "crosswalk",
        "event_evidence",
        _MENTIONS
        + " LEFT JOIN (SELECT article_id, source_article_id FROM articles) AS articles"
        + " USING (article_id)",
        _BY_SENTENCE,
        """event_id article_id url source published_on is_reprint position start_offset end_offset
           probability model""",
        joined={"articles": "source_article_id"},
    ),
    Layout(
        "former_ids",
        "event_ids",
        # A withdrawn event is filtered as it was last reported.
        f"""event_ids WHERE state = 'merged' AND event_id {_IS_CHOSEN}
            OR state = 'withdrawn' AND cited_id IN
               (SELECT cited_id FROM issued_event_ids JOIN event_reports USING (report_id)
                WHERE {{chosen}})""",
        "cited_id",
        "cited_id event_id state article_id kind event_date country_code place",
        meaning="Ids that earlier releases may hold, of events since merged or withdrawn.",
    ),
)
