"""A counter-protest has its opponent's place, day and kind, so the coder tends to link the two."""

from collections.abc import Iterator
from dataclasses import replace

from protestwire import lang
from protestwire.coding.article import EventArticle
from protestwire.schema.coded import PredictedEvent, PredictedText

SHARED_ROLES = ("when", "where")


def with_counter_protests_apart(article: EventArticle, predicted: PredictedText) -> PredictedText:
    names = lang.get(article.language).counter_protest_names
    naming = {
        at
        for event in predicted.events
        for at in event.sentences
        if any(name in article.sentences[at].lower().replace("-", " ") for name in names)
    }
    telling = [event for event in predicted.events if not naming.isdisjoint(event.sentences)]
    # With several, the coder has told them apart itself.
    if len(telling) != 1:
        return predicted
    parts = (_parted(one, naming) if one is telling[0] else [one] for one in predicted.events)
    return replace(predicted, events=tuple(event for some in parts for event in some))


def _parted(event: PredictedEvent, naming: set[int]) -> Iterator[PredictedEvent]:
    first = min(event.sentences)
    theirs = naming & {span.sentence for span in event.spans if span.role in ("who", "size")}
    if event.likeliest("kind") != "demonstration" or first in naming or not theirs:
        yield event
        return
    shared = [span for span in event.spans if span.role in SHARED_ROLES]
    for own in (event.sentences.keys() - theirs, theirs):
        spans = {span for span in event.spans if span.sentence in own}.union(shared)
        kept = own | {span.sentence for span in spans}
        sentences = {at: chance for at, chance in event.sentences.items() if at in kept}
        yield replace(event, sentences=sentences, spans=tuple(sorted(spans)))
