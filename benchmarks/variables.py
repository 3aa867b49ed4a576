"""How well a user's variable is filled in, on the fictional articles of examples/coded.

Usage: python benchmarks/variables.py
No answers of people stand behind it. Variables of one sort are keywords in an event's sentences,
which favours the words. The others are the model-labelled issues, which favours the coder's
vectors, since it learnt from these articles.
"""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from protestwire.coding.article import EventArticle
from protestwire.coding.extraction import extract
from protestwire.models.coder.coder import SHIPPED_CODER, Coder
from protestwire.models.variables import score_of, train
from protestwire.readers.labelled.coded import read_coded
from protestwire.schema.study.variables import Features

KEYWORDS = (
    "police|officers",
    "student|universit|school|teacher",
    "nurse|doctor|hospital|health",
    "wom[ae]n|mother|girl",
    r"driver|bus\b|rail|train|port\b|taxi",
)
ISSUES = ("labour", "economy", "government", "services", "justice")
ANSWERS = (60, 250)
DRAWS = 3

Answers = dict[str, list[list[bool]]]


def coded_events() -> tuple[list[Features], Answers]:
    """The first of each article."""
    texts = read_coded([Path(f"examples/coded/{name}.jsonl") for name in ("short", "wire")])
    articles = [
        EventArticle(one.name, one.title, None, None, one.published_on, one.sentences, "en")
        for one in texts
    ]
    events, keywords, issues = [], [], []
    for text, reports in zip(texts, extract(articles, Coder(SHIPPED_CODER)), strict=True):
        if reports and text.events:
            told = " ".join(text.sentences[at] for at in reports[0].positions)
            events.append(Features(reports[0].vector, reports[0].words))
            keywords.append([bool(re.search(one, told, re.IGNORECASE)) for one in KEYWORDS])
            issues.append([one in (text.events[0].issues or ()) for one in ISSUES])
    by_variable = (np.transpose(rows).tolist() for rows in (keywords, issues))
    return events, dict(zip(("keywords", "issues"), by_variable, strict=True))


def trial(events: list[Features], truth: list[bool], size: int, seed: int) -> list[float]:
    """Kappa in cross-validation and on the other events, and predicted yeses per true one."""
    answered, rest = np.split(np.random.default_rng(seed).permutation(len(events)), [size])
    given = [truth[at] for at in answered]
    if sum(given) < 5:
        return [np.nan] * 3
    classifier, score = train([events[at] for at in answered], given, range(size))
    said = [value for value, _ in classifier.predict([events[at] for at in rest])]
    true = [truth[at] for at in rest]
    return [score.kappa, score_of(true, said).kappa, said.count(True) / sum(true)]


def report(events: list[Features], answers: Answers) -> None:
    inputs = {
        "both": events,
        "vectors": [replace(one, words=frozenset()) for one in events],
        "words": [replace(one, vector=np.zeros(1)) for one in events],
    }
    print(f"{len(events)} events")
    print("variables  from     answers  reported kappa  true kappa  count / true count")
    for sort, variables in answers.items():
        for name, features in inputs.items():
            for size in ANSWERS:
                trials = [trial(features, one, size, n) for one in variables for n in range(DRAWS)]
                reported, true, ratio = np.nanmean(trials, axis=0)
                print(f"{sort:10} {name:8} {size:7} {reported:15.2f} {true:11.2f} {ratio:19.2f}")


if __name__ == "__main__":
    report(*coded_events())
