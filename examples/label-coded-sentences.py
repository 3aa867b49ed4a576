"""Print soft labels for the sentences of coded texts, as JSON Lines for `train`.

python label-coded-sentences.py MODEL CODED...

A coded event lists sentences that only tell of its aftermath, and leaves out passing mentions, so
its coding is no sentence label. Joined with a model's answer, it is better than either alone.
"""

import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from protestwire.models import saved
from protestwire.models.classifier import Classifier
from protestwire.readers.labelled.coded import read_coded
from protestwire.schema.coded import CodedText
from protestwire.schema.labels import sentence_key
from protestwire.settings import Settings
from protestwire.stages.registry import locate_model

# A logistic regression on 1,399 coded sentences of the corpus's validation split. It gives 94% of
# their labels, where the model or the coding alone gives 91%.
CONSTANT, MODEL, IS_LISTED, IS_FIRST, HAS_EVENT = -2.93, 0.72, 2.46, 0.44, 1.6


def labels(text: CodedText, model: Classifier) -> Iterator[dict[str, Any]]:
    events = [event for event in text.events if event.status != "planned"]
    for position, answer in enumerate(model.predict(text.sentences)):
        own = [event for event in events if position in event.sentences]
        chance = min(max(answer.probability, 0.005), 0.995)
        log_odds = (
            CONSTANT
            + MODEL * math.log(chance / (1 - chance))
            + IS_LISTED * bool(own)
            + IS_FIRST * any(position == min(event.sentences) for event in own)
            + HAS_EVENT * bool(events)
        )
        kinds = {event.kind for event in own}
        yield {
            "article_id": f"coded {text.name}",
            "sentence": text.sentences[position],
            "label": int(log_odds > 0),
            "soft_label": round(1 / (1 + math.exp(-log_odds)), 4),
            "kind": kinds.pop() if log_odds > 0 and len(kinds) == 1 else None,
            "split": "train",
        }


def main(name: str, *files: str) -> None:
    folder = locate_model(name, Settings.from_environment())
    model, seen = Classifier.load(folder), saved.seen_sentences(folder)
    for text in read_coded(list(map(Path, files))):
        if text.split == "train" and seen.isdisjoint(map(sentence_key, text.sentences)):
            for label in labels(text, model):
                print(json.dumps(label))


if __name__ == "__main__":
    main(*sys.argv[1:])
