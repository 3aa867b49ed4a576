"""An article of nothing but the phrases that a coder tagged in it."""

from protestwire.coding.article import EventArticle
from protestwire.schema.categories import STATUSES
from protestwire.schema.coded import PredictedEvent, Span


def tagged(role, sentences, published_on=None, status="new", sure=0.9, ongoing=0.0, span=1.0):
    """A bar parts two spans of one sentence. A sentence in brackets has none."""
    spans = []
    for position, sentence in enumerate(sentences):
        start = 0
        for phrase in [] if sentence.startswith("[") else sentence.split("|"):
            spans.append(Span(position, start, start + len(phrase), role, span))
            start += len(phrase) + 1
    labels = {
        "status": {name: sure if name == status else (1 - sure) / 2 for name in STATUSES},
        "flags": {"is_ongoing": ongoing},
    }
    texts = [
        sentence.strip("[]") if sentence.startswith("[") else sentence for sentence in sentences
    ]
    article = EventArticle("a", None, None, None, published_on, texts, "en")
    return article, PredictedEvent({0: 1.0}, labels, tuple(spans))
