"""An article's event sentences to its reports, one for each event."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice

from protestwire.events.accounts import Account, Clue, accounts_of
from protestwire.events.actors import actors_in
from protestwire.events.content import content_words
from protestwire.events.dates import When, dates_in
from protestwire.events.entities import Entity, find_entities
from protestwire.events.merging import commonest, vagueness, widest
from protestwire.events.places import ArticlePlaces, Place
from protestwire.events.reports import Facts, Report
from protestwire.events.sizes import size_in

# An account's first sentences say what it is. Later ones drift to reactions and background.
SENTENCES_FOR_CONTENT = 3

Entities = Mapping[int, Sequence[Entity]]


@dataclass(frozen=True)
class EventSentence:
    position: int
    kind: str | None
    probability: float


@dataclass(frozen=True)
class Story:
    article_id: str
    title: str | None
    source: str | None
    url: str | None
    published_on: date | None
    event_score: float
    sentences: Sequence[str]
    event_sentences: Sequence[EventSentence]


def recognise(stories: Sequence[Story]) -> Iterator[Entities]:
    """The names in each story's event sentences. No other sentence costs any recognition."""
    texts = [story.sentences[one.position] for story in stories for one in story.event_sentences]
    found = iter(find_entities(texts))
    for story in stories:
        positions = [one.position for one in story.event_sentences]
        yield dict(zip(positions, islice(found, len(positions)), strict=True))


def extract(story: Story, entities: Entities) -> list[Report]:
    places = ArticlePlaces(story.sentences, story.title, story.source, story.url, entities)
    clues = [clue for one in story.event_sentences for clue in _clues(story, one, places)]
    reports = (
        _report(story, one, places, entities) for one in accounts_of(clues, story.published_on)
    )
    return list({report.key: report for report in reports}.values())


def _clues(story: Story, sentence: EventSentence, places: ArticlePlaces) -> Iterator[Clue]:
    """One for each place, where a sentence lists several."""
    dates = dates_in(story.sentences[sentence.position], story.published_on)
    when = next((one.when for one in dates if one.role == "event" and one.when), None)
    roles = {one.role for one in dates}
    named: Sequence[Place | None] = places.of_sentence(sentence.position)
    for place in named or [None]:
        yield Clue(
            sentence.position,
            sentence.kind,
            sentence.probability,
            when,
            place,
            is_past=not when and "past" in roles,
            is_planned=not when and "future" in roles,
            is_one_of_several=len(named) > 1,
        )


def _report(story: Story, account: Account, places: ArticlePlaces, entities: Entities) -> Report:
    positions = sorted({clue.position for clue in account.clues})
    texts = [story.sentences[position] for position in positions]
    actors = [actors_in(story.sentences[position], entities[position]) for position in positions]
    when = account.when or _date_nearby(story, account)
    is_assumed = not when and not account.is_past and story.published_on is not None
    opening = positions[:SENTENCES_FOR_CONTENT]
    described = [story.sentences[position] for position in opening]
    if account.is_main and story.title:
        described.append(story.title)
    facts = Facts(
        kind=account.kind,
        when=When(story.published_on, "day") if is_assumed and story.published_on else when,
        is_date_assumed=is_assumed,
        place=_place(account, places),
        size=widest(map(size_in, texts)),
        organisations=commonest(found.organisations for found in actors),
        participants=commonest(found.groups for found in actors),
        confidence=round(story.event_score * max(clue.probability for clue in account.clues), 4),
    )
    words = content_words(described, set().union(*map(places.words, opening)))
    return Report(story.article_id, tuple(positions), words, facts)


def _date_nearby(story: Story, account: Account) -> When | None:
    return None


def _place(account: Account, places: ArticlePlaces) -> Place | None:
    """The sentences' own, made more exact by their surroundings if those agree."""
    own, near = account.place, places.near(account.clues[0].position)
    if own and near and account.is_main and own.agrees_with(near):
        return min(own, near, key=vagueness)
    return own or near
