"""Coded texts as the targets of the head. A target of -1 is unknown, and is not learnt."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from protestwire.models.coder.head import ANY_OF, LABELS, SLOTS
from protestwire.models.coder.words import TITLE, CoderSentence
from protestwire.schema.categories import FLAGS, ROLES, STATUSES
from protestwire.schema.coded import CodedEvent, CodedText, Span

UNKNOWN = -1.0

Targets = dict[str, Any]


@dataclass(frozen=True)
class Example:
    """Some or all of a text's sentences. `place_names` is None where they are not known."""

    text: CodedText
    sentences: Sequence[CoderSentence]
    place_names: Sequence[Span] | None


def targets_of(examples: Sequence[Example]) -> Targets:
    mentions: list[tuple[int, int] | None] = []
    is_mention: list[float] = []
    tags, places = [], []
    for number, example in enumerate(examples):
        text = example.text
        for sentence in example.sentences:
            told = [*_told_in(text, sentence.position), *[None] * SLOTS][:SLOTS]
            is_open = sentence.position == TITLE or not text.is_fully_coded(sentence.position)
            mentions += [None if event is None else (number, event) for event in told]
            is_mention += [(UNKNOWN if is_open else 0) if event is None else 1 for event in told]
            own = [None if event is None else text.events[event] for event in told]
            tags.append(np.stack([_tags_of(sentence, event) for event in own], axis=2))
            places.append(_tags(sentence, example.place_names)[0, :, ROLES.index("where")])

    events = list(dict.fromkeys(filter(None, mentions)))
    # One empty row more, so that a batch without events has arrays all the same.
    members = np.array([[mention == event for mention in mentions] for event in [*events, ()]])
    coded = [examples[number].text.events[event] for number, event in events]
    inside, first = np.concatenate(tags, axis=1)
    targets = {
        "is_mention": is_mention,
        "members": members,
        **{name: _labels(coded, name) for name in LABELS},
        "is_same": _links(members, [mention[0] if mention else -1 for mention in mentions]),
        "is_inside": inside,
        "is_first": first,
        "is_place": np.concatenate(places),
    }
    return {name: np.array(values, np.float32) for name, values in targets.items()}


def _told_in(text: CodedText, position: int) -> list[int]:
    """The events of a sentence, in the order of its slots: news first, then from left to right."""

    def order(number: int) -> tuple[int, int]:
        event = text.events[number]
        starts = (span.start for span in event.spans or () if span.sentence == position)
        return STATUSES.index(event.status), min(starts, default=10**6)

    return sorted((n for n, e in enumerate(text.events) if position in e.sentences), key=order)


def _tags_of(sentence: CoderSentence, event: CodedEvent | None) -> Any:
    tags = _tags(sentence, event.spans if event else None)
    for role in event.unknown_roles if event else ():
        tags[..., ROLES.index(role)] = UNKNOWN
    return tags


def _tags(sentence: CoderSentence, spans: Sequence[Span] | None) -> Any:
    """Whether each word is inside a span of each role, and if so, whether it is the first."""
    tags = np.full((2, len(sentence.words), len(ROLES)), UNKNOWN, np.float32)
    if spans is None:
        return tags
    tags[0] = 0
    starts, ends = np.transpose(sentence.offsets)
    for span in spans:
        if span.sentence == sentence.position:
            (words,) = np.nonzero((starts < span.end) & (ends > span.start))
            tags[0, words, ROLES.index(span.role)] = 1
            tags[1, words, ROLES.index(span.role)] = words == words[:1]
    return tags


def _labels(events: Sequence[CodedEvent], label: str) -> Any:
    rows = np.full((len(events) + 1, len(LABELS[label])), UNKNOWN)
    for row, event in zip(rows, events, strict=False):
        if label == "flags":
            row[:] = [event.flags.get(flag, UNKNOWN) for flag in FLAGS]
        elif (coded := getattr(event, label)) is not None:
            row[:] = [name in (coded if label in ANY_OF else [coded]) for name in LABELS[label]]
    return rows


def _links(members: Any, example_of: Sequence[int]) -> Any:
    """Known for two mentions in one text, where the row's is in the later sentence."""
    example, sentence = np.array(example_of), np.arange(len(example_of)) // SLOTS
    is_known = (example == example[:, None]) & (example >= 0) & (sentence < sentence[:, None])
    return np.where(is_known, members.T @ members, UNKNOWN)
