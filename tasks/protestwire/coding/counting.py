"""An event's size and casualties, from the spans that the coder tagged."""

from itertools import groupby

from protestwire import lang
from protestwire.coding.article import EventArticle
from protestwire.coding.phrases.quantities import Quantity, quantity_in
from protestwire.schema.coded import PredictedEvent, Span
from protestwire.schema.sizes import Size

# More than any crowd, and less than an integer column holds.
MOST_PEOPLE = 1_000_000_000
# A span that is less sure adds nothing to another sentence's toll.
SURE_PART = 0.7

Figure = tuple[Span, Quantity]


def size_of(article: EventArticle, event: PredictedEvent) -> Size | None:
    """By one sentence, since the others repeat it. A figure says more than "thousands"."""
    told = [[one for one in some if one[1].stated] for some in _figures(article, event, "size")]
    if not any(told):
        return None
    figures = max(
        filter(None, told),
        key=lambda some: max((not one.is_vague, span.probability) for span, one in some),
    )
    # Two figures are parts of a crowd or rival estimates of it. The bounds allow for either.
    high = _sum(figures).high
    return Size(
        "; ".join(article.text_of(span) for span, _ in figures),
        min(quantity.low for _, quantity in figures),
        high if high is not None and high <= MOST_PEOPLE else None,
    )


def count_of(article: EventArticle, event: PredictedEvent, role: str) -> int | None:
    """A sentence's figures are parts of one toll. A later one adds to it, repeats or updates it."""
    toll: Quantity | None = None
    seen: set[int] = set()
    for figures in _figures(article, event, role):
        told = _sum(figures)
        is_sure = all(span.probability >= SURE_PART for span, _ in figures)
        if toll is None or (toll.is_vague and not told.is_vague and told.stated >= toll.stated):
            toll = told
        elif told.is_ordinal:
            toll = max(toll, told, key=lambda one: one.stated)
        elif told.is_further and is_sure:
            toll += told
        elif told.stated in seen or (told.is_vague and not toll.is_vague):
            continue
        elif told.stated > toll.stated:
            toll = told
        elif is_sure:
            toll += told
        seen |= {toll.stated, told.stated}
    return toll.stated if toll and toll.stated <= MOST_PEOPLE else None


def _figures(article: EventArticle, event: PredictedEvent, role: str) -> list[list[Figure]]:
    """Those of each sentence that has any."""
    language = lang.get(article.language)
    spans = sorted(set(event.spans_of(role)))
    read = ((span, quantity_in(article.text_of(span), language)) for span in spans)
    figures = [(span, one) for span, one in read if one and one.stated <= MOST_PEOPLE]
    return [list(some) for _, some in groupby(figures, lambda figure: figure[0].sentence)]


def _sum(figures: list[Figure]) -> Quantity:
    return sum((quantity for _, quantity in figures[1:]), figures[0][1])
