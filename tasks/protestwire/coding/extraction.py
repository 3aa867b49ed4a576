"""What the coder says of an article to its reports, one for each event and town."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from protestwire import lang
from protestwire.coding.article import EventArticle
from protestwire.coding.confidence import Signs, confidence, signs_in_article, signs_of
from protestwire.coding.counter_protests import with_counter_protests_apart
from protestwire.coding.counting import count_of, size_of
from protestwire.coding.dating import Timing, timing_of
from protestwire.coding.locating.event_places import ArticlePlaces, EventPlace
from protestwire.coding.locating.lists import with_whole_lists
from protestwire.events.content import content_words
from protestwire.models.coder.coder import Coder, TextToCode
from protestwire.places.own import NO_OWN_PLACES, OwnPlaces
from protestwire.schema.categories import CASUALTIES
from protestwire.schema.coded import PredictedEvent, PredictedText
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.schema.merge_rules import commonest
from protestwire.schema.places import are_apart

# An event's first sentences say what it is. Later ones drift to reactions and background.
SENTENCES_FOR_CONTENT = 3
LEAST_LABEL, LEAST_FIRST_ISSUE = 0.45, 0.2
MOST_ISSUES = 3
LONGEST_PHRASE = 200


def extract(
    articles: Sequence[EventArticle], coder: Coder, own_places: OwnPlaces = NO_OWN_PLACES
) -> list[list[Report]]:
    """Each article's reports, without those that are too doubtful."""
    weights, least = coder.confidence_weights, coder.manifest.threshold
    return [
        sure_enough(article, signed_reports(article, predicted, own_places), weights, least)
        for article, predicted in zip(articles, predict(articles, coder), strict=True)
    ]


def part_of(
    report: Report,
    article: EventArticle,
    positions: Sequence[int],
    coder: Coder,
    own_places: OwnPlaces = NO_OWN_PLACES,
) -> Report:
    """What those of its sentences tell by themselves."""
    is_event = {at: at in positions for at in range(len(article.sentences))}
    (found,) = extract([replace(article, is_event=is_event)], coder, own_places)
    nearest = min(
        found,
        key=lambda one: (are_apart(one.facts.place, report.facts.place), -len(one.positions)),
        default=report,
    )
    facts = replace(nearest.facts, status=report.facts.status)
    spans = tuple(span for span in nearest.spans if span.sentence in positions)
    return replace(nearest, positions=tuple(positions), facts=facts, spans=spans)


def predict(articles: Sequence[EventArticle], coder: Coder) -> list[PredictedText]:
    texts = [TextToCode(one.title, one.sentences, one.is_event, one.flagged) for one in articles]
    return coder.predict(texts)


def signed_reports(
    article: EventArticle, predicted: PredictedText, own_places: OwnPlaces = NO_OWN_PLACES
) -> Iterator[tuple[Report, Signs]]:
    """All of them, with the signs that their confidence is still to be made from."""
    if not predicted.events:
        return
    predicted = with_whole_lists(article, predicted, own_places)
    predicted = with_counter_protests_apart(article, predicted)
    places = ArticlePlaces(article, predicted, own_places)
    place_words = {
        word for span in predicted.place_names for word in article.text_of(span).lower().split()
    }
    earlier: list[Report] = []
    for event in predicted.events:
        timing = timing_of(article, event)
        positions = tuple(sorted(event.sentences))
        described = [article.sentences[at] for at in positions[:SENTENCES_FOR_CONTENT]]
        if event is predicted.events[0] and article.title:
            described.append(article.title)
        words = content_words(described, place_words, lang.get(article.language))
        signs = signs_of(event, timing.status, len(article.sentences))
        where = places.of_event(event)
        for place in where:
            # With several towns, the text's figures are for all of them together.
            facts = _facts(article, event, timing, place, has_figures=place is where[0])
            spans = (span for span in event.spans if span.role != "where" or span in place.spans)
            report = Report(
                article.article_id,
                positions,
                words,
                facts,
                spans=tuple(spans),
                published_on=article.published_on,
                vector=event.vector,
            )
            if any(_repeats(report, one) for one in earlier):
                continue
            of_place = {f"place_{name}": value for name, value in place.signs.items()}
            yield report, signs | of_place | signs_in_article(report, earlier)
            earlier.append(report)


def sure_enough(
    article: EventArticle, signed: Iterable[tuple[Report, Signs]], weights: Signs, least: float
) -> list[Report]:
    """With their confidence. A sentence that a person calls an event keeps its report."""
    reports = []
    earlier: Counter[object] = Counter()
    for report, signs in signed:
        chance = confidence(signs, weights)
        if chance >= least or any(map(article.is_event.get, report.positions)):
            facts = replace(report.facts, confidence=chance)
            # A protest and its counter-protest may share their sentences, place and day.
            reports.append(replace(report, facts=facts, tie_breaker=earlier[report.key]))
            earlier[report.key] += 1
    return reports


def _repeats(report: Report, earlier: Report) -> bool:
    """Both slots of a sentence may take its one event. Two events differ in who or what."""
    ours, theirs = report.facts, earlier.facts
    pairs = (ours.participants, theirs.participants), (ours.forms, theirs.forms)
    return (
        (ours.status, ours.kind, ours.place_as_written, ours.place, ours.when)
        == (theirs.status, theirs.kind, theirs.place_as_written, theirs.place, theirs.when)
        and set(report.positions) <= set(earlier.positions)
        and all(set(new) <= set(known) for new, known in pairs)
    )


def _facts(
    article: EventArticle,
    event: PredictedEvent,
    timing: Timing,
    place: EventPlace,
    has_figures: bool,
) -> Facts:
    def phrases(role: str, is_name: bool = True) -> tuple[str, ...]:
        texts = (" ".join(article.text_of(span).split()) for span in event.spans_of(role))
        return commonest(
            [text if is_name else text.lower()] for text in texts if len(text) <= LONGEST_PHRASE
        )

    kind, flags = event.likeliest("kind"), event.labels["flags"]
    is_armed = kind == "armed_militancy"
    killed, injured, arrested = (
        count_of(article, event, role) if has_figures else None for role in CASUALTIES
    )
    return Facts(
        status=timing.status,
        kind=kind,
        forms=_chosen(event.labels["forms"], 0),
        issues=() if is_armed else _chosen(event.labels["issues"], LEAST_FIRST_ISSUE, MOST_ISSUES),
        is_violent=flags["is_violent"] >= LEAST_LABEL,
        met_force=None if is_armed else flags["met_force"] >= LEAST_LABEL,
        is_ongoing=timing.is_ongoing,
        date=timing.date,
        last_date=timing.last_date,
        place=place.place,
        place_as_written=place.as_written,
        place_basis=place.basis,
        size=size_of(article, event) if has_figures else None,
        killed=killed,
        injured=injured,
        arrested=arrested,
        organisations=phrases("org"),
        participants=phrases("who", is_name=False),
        targets=phrases("target"),
        claims=phrases("claim"),
        confidence=0,
    )


def _chosen(
    chances: Mapping[str, float], least_for_first: float, most: int | None = None
) -> tuple[str, ...]:
    """In the codebook's order."""
    first, *others = sorted(chances, key=chances.__getitem__, reverse=True)[:most]
    chosen = {name for name in others if chances[name] >= LEAST_LABEL}
    if chances[first] >= least_for_first:
        chosen.add(first)
    return tuple(name for name in chances if name in chosen)
