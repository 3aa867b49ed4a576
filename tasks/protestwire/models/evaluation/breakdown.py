"""Scores for each source or country. Safaya's cross-country figure is their plain average."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from protestwire.models.evaluation.bootstrap import FEWEST_ARTICLES, interval, resample
from protestwire.models.evaluation.confusion import counts_by_article, macro_f1, measures
from protestwire.schema.labels import LabelledSentence, Prediction

FIELDS = ("source", "country")


@dataclass(frozen=True)
class ScoreInterval:
    """A score and its 95% interval, which is left out when there are too few articles."""

    value: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class GroupScore:
    """With one class there is only an accuracy: a faultless model would get 0.5 macro F1."""

    name: str | None
    sentences: int
    events: int
    articles: int
    accuracy: float
    event_precision: float | None = None
    event_recall: float | None = None
    event_f1: float | None = None
    macro_f1: ScoreInterval | None = None


@dataclass(frozen=True)
class Breakdown:
    """Largest group first. The averages are over the named groups that have both classes."""

    groups: list[GroupScore]
    averaged_groups: int
    average_macro_f1: float | None
    average_event_f1: float | None


def fields_present(labelled: Sequence[LabelledSentence]) -> list[str]:
    return [field for field in FIELDS if any(getattr(row, field) for row in labelled)]


def break_down(
    labelled: Sequence[LabelledSentence], predictions: Sequence[Prediction], field: str
) -> Breakdown:
    members: dict[str | None, list[int]] = {}
    for index, row in enumerate(labelled):
        members.setdefault(getattr(row, field) or None, []).append(index)
    groups = [
        _group(name, [labelled[i] for i in indexes], [predictions[i] for i in indexes])
        for name, indexes in members.items()
    ]
    groups.sort(key=lambda group: (-group.sentences, group.name or ""))
    macro = [group.macro_f1.value for group in groups if group.name and group.macro_f1]
    event = [group.event_f1 for group in groups if group.name and group.event_f1 is not None]
    return Breakdown(
        groups, len(macro), fmean(macro) if macro else None, fmean(event) if event else None
    )


def _group(
    name: str | None, labelled: Sequence[LabelledSentence], predictions: Sequence[Prediction]
) -> GroupScore:
    by_article = counts_by_article(labelled, predictions)
    counts = by_article.sum(axis=0)
    sentences, events, articles = len(labelled), sum(r.is_event for r in labelled), len(by_article)
    accuracy = float(counts.trace() / counts.sum())
    if events in (0, sentences):
        return GroupScore(name, sentences, events, articles, accuracy)
    precision, recall, f1 = measures(counts)[1].tolist()
    has_interval = articles >= FEWEST_ARTICLES
    bounds = interval(macro_f1(resample(by_article))).tolist() if has_interval else []
    macro = ScoreInterval(float(macro_f1(counts)), *bounds)
    return GroupScore(name, sentences, events, articles, accuracy, precision, recall, f1, macro)
