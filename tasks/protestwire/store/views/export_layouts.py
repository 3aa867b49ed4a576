"""The rows and columns of each kind of export."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from protestwire.schema.fields import FIELDS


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
    # If given, only these of the view's columns, in the view's order.
    allowed: frozenset[str] | None = None
    # Whether the users' own variables follow.
    has_variables: bool = False


_IS_CHOSEN = "IN (SELECT event_id FROM events WHERE {chosen})"
_MENTIONS = "event_evidence JOIN (SELECT * FROM events WHERE {chosen}) AS events USING (event_id)"
_BY_DAY = "event_date, event_id"
_BY_SENTENCE = f"{_BY_DAY}, published_on, article_id, position"
_OF_THE_EVENT = {
    "events": "kind event_date date_precision country_code place latitude longitude place_precision"
}

STORED_EVENTS = Layout("events", "events", "events WHERE {chosen}", _BY_DAY)
EVENTS = Layout(
    "events", "event_details", "event_details WHERE {chosen}", _BY_DAY, has_variables=True
)
MENTIONS = Layout(
    "mentions",
    "event_evidence",
    _MENTIONS,
    _BY_SENTENCE,
    joined=_OF_THE_EVENT,
    has_variables=True,
)
SPANS = Layout(
    "spans",
    "event_spans",
    "event_spans JOIN (SELECT * FROM events WHERE {chosen}) AS events USING (event_id)",
    f"{_BY_DAY}, article_id, start_offset, end_offset, role",
    joined=_OF_THE_EVENT,
    meaning="One row for the words that fill a role in an event, in each of its articles.",
)
ACLED = Layout(
    "acled",
    "acled_events",
    f"acled_events WHERE event_id_cnty {_IS_CHOSEN}",
    "event_date, event_id_cnty",
)
LAYOUTS = {layout.name: layout for layout in (EVENTS, MENTIONS, SPANS, ACLED)}

# Each column is named, so that no text of an article gets in when a view gains one.
_PUBLISHED = frozenset(
    [column.name for declared in FIELDS for column in declared.published_columns]
    + ["event_id", "country", "article_count", "reprint_count", "source_count"]
    + ["first_published_on", "sources", "is_checked"]
)
RELEASE = (
    replace(EVENTS, allowed=_PUBLISHED),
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
        # An event that is no longer counted is filtered as it was last reported.
        f"""event_ids WHERE cited_id IN (SELECT cited_id FROM issued_event_ids WHERE was_counted)
            AND (state = 'merged' AND event_id {_IS_CHOSEN}
                 OR (state = 'withdrawn' OR status <> 'new') AND cited_id IN
                    (SELECT cited_id FROM issued_event_ids JOIN event_reports USING (report_id)
                     WHERE {{chosen}}))""",
        "cited_id",
        "cited_id event_id state article_id kind event_date country_code place status",
        meaning="Ids that earlier releases may hold, of events since merged, withdrawn, or found "
        "to be planned or past.",
    ),
)
