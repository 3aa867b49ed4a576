"""From the head's log-odds for one passage to its events."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import Any

import numpy as np

from protestwire.models.coder.head import LABELS, ONE_OF, SLOTS
from protestwire.models.coder.words import TITLE, CoderSentence
from protestwire.schema.categories import ROLES
from protestwire.schema.coded import PredictedEvent, PredictedText, Span

# Low, since an event's confidence decides later whether it is kept.
LEAST_MENTION = 0.25
LEAST_LINK = 0.45
LEAST_TAG = 0.4
# By how much a word is likelier in one slot than in the other, if it is its own or leans to it.
LEAST_LEAD, SLIGHT_LEAD = 0.5, 0.1

Array = Any


def decode(
    answers: Mapping[str, Array],
    words: Array,
    sentences: Sequence[CoderSentence],
    is_event: Mapping[int, bool],
) -> PredictedText:
    """`words` is the encoder's output. `is_event`, what people said of sentences, overrules it."""
    chances = _chance(answers["is_mention"]).reshape(-1, SLOTS)
    for row, sentence in zip(chances, sentences, strict=True):
        if sentence.position == TITLE or not is_event.get(sentence.position, True):
            row[:] = 0
        elif sentence.position in is_event:
            row[0] = 1
    cuts = list(accumulate(len(sentence.words) for sentence in sentences[:-1]))
    inside, first, is_place = (
        np.split(_chance(answers[name]), cuts) for name in ("is_inside", "is_first", "is_place")
    )
    for at in np.flatnonzero(chances.min(axis=1) >= LEAST_MENTION).tolist():
        if _only_adds_places(answers, at, inside[at]):
            # The slots have shared out a list of towns.
            inside[at][:, 0] = np.minimum(inside[at].sum(axis=1), 1)
            chances[at] = chances[at].max(), 0
    chances = chances.ravel()

    def spans_of(mention: int) -> Iterator[Span]:
        at, slot = divmod(mention, SLOTS)
        for number, role in enumerate(ROLES):
            tags = inside[at][:, slot, number], first[at][:, slot, number]
            for span in _spans(sentences[at], role, *tags):
                # A doubtful mention's words are doubtful too.
                yield replace(span, probability=span.probability * float(chances[mention]) ** 0.5)

    def vector_of(mentions: list[int]) -> Array:
        """The head knows only the codebook, and the encoder knows the topic too."""
        topics = [by_sentence[one // SLOTS].mean(axis=0) for one in mentions]
        parts = (chances[mentions] @ rows for rows in (answers["state"][mentions], topics))
        return np.concatenate([part / np.linalg.norm(part) for part in parts], dtype=np.float32)

    by_sentence = np.split(words, cuts)
    events = tuple(
        PredictedEvent(
            {sentences[one // SLOTS].position: float(chances[one]) for one in mentions},
            _labels(answers, mentions, chances),
            tuple(sorted(span for one in mentions for span in spans_of(one))),
            vector_of(mentions),
        )
        for mentions in _linked(chances, _chance(answers["is_same"]))
    )
    names = (
        span
        for sentence, tags in zip(sentences, is_place, strict=True)
        for span in _spans(sentence, "where", tags, np.zeros_like(tags))
    )
    return PredictedText(events, tuple(names))


def _only_adds_places(answers: Mapping[str, Array], at: int, inside: Array) -> bool:
    """Whether a sentence's second slot has the first one's event, in more places."""
    for label in ("status", "forms"):
        one, other = answers[label][at * SLOTS : (at + 1) * SLOTS].argmax(axis=1)
        if one != other:
            return False
    leads = inside[:, 0] - inside[:, 1]
    of_first, of_second = leads.max(axis=0), -leads.min(axis=0)
    are_parted = (np.minimum(of_first, of_second) >= LEAST_LEAD).any()
    return bool(of_second[ROLES.index("where")] >= SLIGHT_LEAD and not are_parted)


def _linked(chances: Array, is_same: Array) -> list[list[int]]:
    """Groups of mentions. The two that are most alike on average unite, again and again."""
    groups = [[int(one)] for one in np.flatnonzero(chances >= LEAST_MENTION)]
    kept = [one for (one,) in groups]
    alike = np.tril(is_same[np.ix_(kept, kept)], -1)
    alike, weights = alike + alike.T, chances[kept]
    # The slots of one sentence are two events by definition.
    sentence = np.array(kept) // SLOTS
    alike[sentence == sentence[:, None]] = -np.inf
    while groups and alike.max() >= LEAST_LINK:
        one, other = sorted(divmod(int(alike.argmax()), len(groups)))
        alike[one] = alike[:, one] = np.average(alike[[one, other]], 0, weights[[one, other]])
        alike[other] = alike[:, other] = -np.inf
        weights[one] += weights[other]
        groups[one], groups[other] = sorted(groups[one] + groups[other]), []
    return [group for group in groups if group]


def _labels(
    answers: Mapping[str, Array], mentions: list[int], chances: Array
) -> dict[str, dict[str, float]]:
    shares = _shares(answers["weight"][mentions] + np.log(chances[mentions]))
    labels = {}
    for label, names in LABELS.items():
        pooled = (_shares if label in ONE_OF else _chance)(shares @ answers[label][mentions])
        labels[label] = dict(zip(names, pooled.tolist(), strict=True))
    return labels


def _spans(sentence: CoderSentence, role: str, inside: Array, first: Array) -> Iterator[Span]:
    is_in = inside >= LEAST_TAG
    if not is_in.any():
        return
    numbers = np.cumsum(~is_in | (first > 0.5))
    for _, run in groupby(np.flatnonzero(is_in).tolist(), numbers.__getitem__):
        words = list(run)
        start, end = sentence.offsets[words[0]][0], sentence.offsets[words[-1]][1]
        if any(sentence.words[word][0].isalnum() for word in words):
            yield Span(sentence.position, start, end, role, float(inside[words].mean()))


def _chance(log_odds: Array) -> Array:
    return (1 + np.tanh(log_odds / 2)) / 2


def _shares(scores: Array) -> Array:
    odds = np.exp(scores - scores.max())
    return odds / odds.sum()
