"""Invented articles whose labels a small model can learn, and word vectors for them."""

import random
import re

import numpy as np

from protestwire.schema.labels import LabelledSentence
from tests.retraining_samples import PASTIMES, PROTESTS, sentence

AFTERMATH = "It ended at noon."


def articles(split, size, with_aftermath=False):
    """The aftermath is an event only after a protest, so it can't be judged alone."""
    rows = []
    for article in range(size):
        pick = random.Random(f"{split} {article}")
        said = []
        for number in range(2):
            is_event = pick.random() < 0.5
            said.append((sentence(f"{split} {article} {number}", is_event), is_event))
            if with_aftermath:
                code = "".join(pick.choices("qxzj", k=12))
                said.append((f"{AFTERMATH[:-1]}, {code} {code[::-1]} said.", is_event))
        rows += [
            LabelledSentence(text, is_event, None, split, f"{split}-{article}", position)
            for position, (text, is_event) in enumerate(said)
        ]
    return rows


def word_vectors(path):
    """A word2vec file in which protests lie on one side, as they would in a real one."""
    others = re.findall(r"\w+", f"the of near in on street said {AFTERMATH.lower()}")
    generator = np.random.default_rng(0)
    lines = []
    for words, side in ((PROTESTS.split(), 8), (PASTIMES.split(), -8), (others, 0)):
        for word in words:
            vector = [side, *generator.normal(size=7)]
            lines.append(" ".join([word, *(f"{value:.3f}" for value in vector)]))
    path.write_text("\n".join([f"{len(lines)} 8", *lines]) + "\n")
    return str(path)
