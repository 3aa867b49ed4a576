"""The coder grows less sure along a list of places, though what holds for one holds for all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from protestwire import lang
from protestwire.coding.article import EventArticle
from protestwire.coding.locating.names import NameReader, PlaceName
from protestwire.places.own import OwnPlaces
from protestwire.schema.coded import PredictedEvent, PredictedText, Span


def with_whole_lists(
    article: EventArticle, predicted: PredictedText, own_places: OwnPlaces
) -> PredictedText:
    """An event takes the rest of a list that it has a name of, unless another event has one too."""
    placed = {span.sentence for event in predicted.events for span in event.spans_of("where")}
    reader = NameReader(lang.get(article.language), own_places)
    spans = (span for span in predicted.place_names if span.sentence in placed)
    events = list(predicted.events)
    for listed in _lists(reader.read(spans, dict(enumerate(article.sentences)))):
        owners = [at for at, event in enumerate(events) if _marked(event, listed)]
        if len(owners) == 1:
            events[owners[0]] = _with_list(events[owners[0]], listed)
    return replace(predicted, events=tuple(events))


def _lists(names: Sequence[PlaceName]) -> Iterator[list[Span]]:
    listed: list[Span] = []
    for name in names:
        if not (name.is_in_list and name.follows in ("comma", "conjunction")):
            listed = []
        if name.is_in_list:
            listed.append(name.span)
        if name.follows == "conjunction":
            yield listed
            listed = [name.span]


def _marked(event: PredictedEvent, listed: Sequence[Span]) -> list[Span]:
    return [span for span in event.spans_of("where") if any(map(span.overlaps, listed))]


def _with_list(event: PredictedEvent, listed: Sequence[Span]) -> PredictedEvent:
    marked = _marked(event, listed)
    added = [span for span in listed if not any(map(span.overlaps, marked))]
    surest = max(span.probability for span in marked)
    whole = [replace(span, probability=surest) for span in (*marked, *added)]
    others = [span for span in event.spans if span not in marked]
    return replace(event, spans=tuple(sorted(others + whole)))
