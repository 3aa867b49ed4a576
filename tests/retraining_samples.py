"""Invented labelled sentences, varied enough for TF-IDF, and small real models trained on them."""

import random
from dataclasses import replace

from protestwire.models.recipe import Recipe
from protestwire.models.training.trainer import train
from protestwire.schema.labels import LabelledSentence
from protestwire.workflows.labels.importing import import_labels
from tests.support import write_lines

SPEC = "tfidf+svm"
PEOPLE = "nurses teachers miners drivers farmers students dockers tenants clerks pilots"
PROTESTS = "marched picketed rallied protested rioted demonstrated boycotted chanted"
PASTIMES = "lunched danced shopped swam gardened painted cycled napped"
PLACES = "harbour square station library market bridge school factory park museum"
TOWNS = "Marenth Oskvale Dunmarrow Keldwick Avarn Tollmere Brackenhythe Ulsen"
DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
SENTENCES_PER_ARTICLE = 4


def sentence(number, is_event):
    """No two numbers give the same sentence, or one that passes for its reprint."""
    choice = random.Random(number).choice

    def pick(words):
        return choice(words.split())

    name = "".join(choice("bdklmnrstv") + choice("aeiou") for _ in range(4)).title()
    return (
        f"The {pick(PEOPLE)} of {name} Street {pick(PROTESTS if is_event else PASTIMES)} "
        f"near the {pick(PLACES)} in {pick(TOWNS)} on {pick(DAYS)}."
    )


def labelled(split, size, first=0):
    rows = []
    for number in range(first, first + size):
        article, position = divmod(number, SENTENCES_PER_ARTICLE)
        is_event = number % 2 == 0
        text = sentence(f"{split} {number}", is_event)
        rows.append(LabelledSentence(text, is_event, None, split, f"{split}-{article}", position))
    return rows


LEARNING = labelled("train", 320) + labelled("validation", 40)
TEST = labelled("test", 120)


def shuffled(rows, seed=0):
    labels = random.Random(seed).sample([row.is_event for row in rows], len(rows))
    return [replace(row, is_event=label) for row, label in zip(rows, labels, strict=True)]


def trained(folder, rows):
    train(rows, Recipe.from_spec(SPEC), folder)
    return folder


def add_labels(database, folder, rows):
    records = (
        {
            "sentence": row.text,
            "label": int(row.is_event),
            "split": row.split,
            "article_id": row.article,
            "position": row.position,
        }
        for row in rows
    )
    import_labels(database, [write_lines(folder / "labels.jsonl", *records)])
