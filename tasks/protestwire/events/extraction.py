"""An article's event sentences to its reports, one for each event."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

from protestwire.events.accounts import LEAD, Account, Clue, accounts_of, is_old
from protestwire.events.actors import Actors, actors_in
from protestwire.events.content import content_words
from protestwire.events.dates import When, dates_in
from protestwire.events.entities import Entity, find_entities
from protestwire.events.merging import commonest, vagueness, widest
from protestwire.events.places import ArticlePlaces, Place, are_apart
from protestwire.events.reports import Facts, Report
from protestwire.events.sizes import size_in

# An account's first sentences say what it is. Later ones drift to reactions and background.
SENTENCES_FOR_CONTENT = 3

_ASIDE = re.compile(r"\bmeanwhile\b", re.IGNORECASE)
_ANOTHER = re.compile(
    r"""^\W*(?:separately|elsewhere)\b
    |\b(?:a\ (?:separate|second|third)|another|an\ unrelated)\ (?:[\w-]+\ ){0,2}?
    (?:attack|incident|ambush|bombing|clash|protest|demonstration|march|rally|strike)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_TURNOUT = re.compile(r"\b(?:the crowd|turnout|attendance|took part)\b", re.IGNORECASE)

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
    places, actors = _names(story, entities)
    clues = [
        clue
        for one in story.event_sentences
        for clue in _clues(story, one, places, actors[one.position])
    ]
    reports = (
        _report(story, one, places, actors) for one in accounts_of(clues, story.published_on)
    )
    return list({report.key: report for report in reports}.values())


def part_of(report: Report, story: Story, positions: Sequence[int]) -> Report:
    """What those of its sentences tell by themselves."""
    known = {one.position: one for one in story.event_sentences}
    told = [known.get(at) or EventSentence(at, report.facts.kind, 1.0) for at in positions]
    places, actors = _names(story, next(recognise([replace(story, event_sentences=told)])))
    account = Account(is_main=positions[0] <= min(known, default=0))
    for one in told:
        clues = _clues(story, one, places, actors[one.position])
        account.add(min(clues, key=lambda clue: are_apart(clue.place, report.facts.place)))
    return _report(story, account, places, actors)


def _names(story: Story, entities: Entities) -> tuple[ArticlePlaces, dict[int, Actors]]:
    places = ArticlePlaces(story.sentences, story.title, story.source, story.url, entities)
    return places, {at: actors_in(story.sentences[at], names) for at, names in entities.items()}


def _clues(
    story: Story, sentence: EventSentence, places: ArticlePlaces, actors: Actors
) -> Iterator[Clue]:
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
            participants=actors.groups,
            is_another=bool(_ANOTHER.search(story.sentences[sentence.position])),
            is_aside=bool(_ASIDE.search(story.sentences[sentence.position])),
        )


def _report(
    story: Story, account: Account, places: ArticlePlaces, actors: Mapping[int, Actors]
) -> Report:
    positions = sorted({clue.position for clue in account.clues})
    texts = [story.sentences[position] for position in positions]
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
        size=widest(map(size_in, [*texts, *_turnouts(story, positions)])),
        organisations=commonest(actors[position].organisations for position in positions),
        participants=commonest(actors[position].groups for position in positions),
        confidence=round(story.event_score * max(clue.probability for clue in account.clues), 4),
    )
    words = content_words(described, set().union(*map(places.words, opening)))
    return Report(story.article_id, tuple(positions), words, facts)


def _turnouts(story: Story, positions: list[int]) -> list[str]:
    """Such as "Police put the crowd at 30,000", which is no event sentence itself."""
    others = {position + 1 for position in positions}
    others -= {one.position for one in story.event_sentences} | {len(story.sentences)}
    return [story.sentences[at] for at in sorted(others) if _TURNOUT.search(story.sentences[at])]


def _date_nearby(story: Story, account: Account) -> When | None:
    """A lead that is no event sentence, such as "Two men died on Friday", may still date it."""
    if not account.is_main or account.is_past:
        return None
    for text in story.sentences[:LEAD]:
        for dated in dates_in(text, story.published_on):
            when = dated.when
            is_recent = when and when.precision == "day" and not is_old(when, story.published_on)
            if dated.role == "event" and is_recent:
                return when
    return None


def _place(account: Account, places: ArticlePlaces) -> Place | None:
    """The sentences' own, made more exact by their surroundings if those agree."""
    first = account.clues[0]
    own, near = account.place, places.near(first.position)
    if first.is_one_of_several or not account.is_main:
        return own or near
    # What surrounds the first sentence outranks a name that comes late.
    is_own_sound = own and not are_apart(own, near)
    place = min(near, own, key=vagueness) if is_own_sound else near
    return place and (places.town_within(place, first.position) or place)
