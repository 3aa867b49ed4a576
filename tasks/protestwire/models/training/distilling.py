"""A teacher's answers on unlabelled sentences, as labels for a smaller model."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence

from protestwire.models.classifier import Classifier
from protestwire.models.fast.screen import Screen
from protestwire.schema.labels import Prediction, sentence_key

SENTENCES_AT_ONCE = 250
FEWEST_WORDS = 4
# Of the sentences that the screen would stop, a few are kept, so that the student still meets some.
SHARE_OF_THE_PLAIN = 0.05


def choose(
    articles: Iterable[Sequence[str]],
    avoided: set[int],
    screen: Screen | None,
    most: int,
    seed: int,
) -> list[str]:
    """A random sample, each sentence once, from articles that share none with `avoided`."""
    chance = random.Random(seed)
    chosen: list[str] = []
    met: set[int] = set()
    for article in articles:
        sentences = {sentence_key(s): s for s in article if len(s.split()) >= FEWEST_WORDS}
        if not avoided.isdisjoint(sentences):
            continue
        for key, sentence in sentences.items():
            is_plain = screen is not None and screen([sentence])[0] < screen.cut
            if key in met or (is_plain and chance.random() > SHARE_OF_THE_PLAIN):
                continue
            met.add(key)
            # A reservoir, since the news may not fit in memory.
            if len(chosen) < most:
                chosen.append(sentence)
            elif (place := chance.randrange(len(met))) < most:
                chosen[place] = sentence
    return chosen


def answers(
    teacher: Classifier, sentences: Sequence[str], on_step: Callable[[int, int], None]
) -> Iterator[tuple[str, Prediction]]:
    for start in range(0, len(sentences), SENTENCES_AT_ONCE):
        chunk = sentences[start : start + SENTENCES_AT_ONCE]
        yield from zip(chunk, teacher.predict(chunk), strict=True)
        on_step(start + len(chunk), len(sentences))
