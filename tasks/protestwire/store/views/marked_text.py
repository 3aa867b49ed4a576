"""A sentence cut at the edges of an event's spans, which may overlap."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from protestwire.schema.coded import Span
from protestwire.store.database import Cursor


@dataclass(frozen=True)
class Piece:
    text: str
    # Of the spans that it lies in, and of those that end with it.
    roles: tuple[str, ...]
    ending: tuple[str, ...]


def pieces(sentence: str, spans: Sequence[Span]) -> list[Piece]:
    edges = sorted({0, len(sentence), *(at for span in spans for at in (span.start, span.end))})
    return [
        Piece(
            sentence[start:end],
            _roles(span for span in spans if span.start <= start < span.end),
            _roles(span for span in spans if span.end == end),
        )
        for start, end in pairwise(edges)
    ]


def spans_of(
    cursor: Cursor, event_id: str, article_ids: Sequence[str]
) -> dict[tuple[str, int], list[Span]]:
    """By article and sentence."""
    cursor.execute(
        """SELECT article_id, position, span.start_offset - sentences.start_offset,
                  span.end_offset - sentences.start_offset, role
           FROM event_spans AS span JOIN sentences USING (article_id, position)
           WHERE event_id = %s AND article_id = ANY(%s)""",
        [event_id, list(article_ids)],
    )
    spans = defaultdict(list)
    for article_id, position, start, end, role in cursor:
        spans[article_id, position].append(Span(position, start, end, role))
    return dict(spans)


def _roles(spans: Iterable[Span]) -> tuple[str, ...]:
    return tuple(sorted({span.role for span in spans}))
