"""The chance that a report is right in its kind, place and day: a logistic regression on signs."""

import math
from collections.abc import Mapping, Sequence

from protestwire.coding.dating import NEW_FOR
from protestwire.schema.coded import PredictedEvent
from protestwire.schema.events import Report

Signs = Mapping[str, float]

# The coder's own probability, for one whose weights have not been fitted.
UNFITTED = {"coder": 1.0}
_PENALTY = 0.3


def signs_of(event: PredictedEvent, status: str, sentences_in_article: int) -> dict[str, float]:
    surest, second, *_ = *sorted(event.sentences.values(), reverse=True), 0.0
    of_status, of_kind = event.labels["status"][status], max(event.labels["kind"].values())
    return {
        "constant": 1.0,
        "coder": _log_odds(surest * of_status * of_kind),
        "mention": _log_odds(surest),
        "status": _log_odds(of_status),
        "kind": _log_odds(of_kind),
        "second_mention": second,
        "is_in_lead": min(event.sentences) == 0,
        "is_brief": sentences_in_article <= 2,
        "is_new": status == "new",
        "has_when": bool(event.spans_of("when")),
        "length": math.log(min(sentences_in_article, 20)),
        "lateness": math.log1p(min(event.sentences)),
    }


def signs_in_article(report: Report, earlier: Sequence[Report]) -> dict[str, float]:
    """Background that is taken for news comes after the news, and brings its own place and day."""
    facts, published_on = report.facts, report.published_on
    named_in = {span.sentence for span in report.spans if span.role == "where"}
    is_old = facts.when and published_on and published_on - facts.when.day > NEW_FOR
    return {
        "is_further": any(one.facts.status == facts.status for one in earlier),
        "is_placed_late": bool(named_in) and min(named_in) > report.positions[:2][-1],
        "is_old_news": facts.status == "new" and bool(is_old),
    }


def confidence(signs: Signs, weights: Signs) -> float:
    log_odds = sum(weight * signs.get(name, 0) for name, weight in (weights or UNFITTED).items())
    return round((1 + math.tanh(log_odds / 2)) / 2, 4)


def fit_confidence(signs: Sequence[Signs], is_right: Sequence[bool]) -> dict[str, float]:
    from sklearn.linear_model import LogisticRegression

    names = sorted({name for some in signs for name in some})
    rows = [[float(some.get(name, 0)) for name in names] for some in signs]
    fitted = LogisticRegression(C=_PENALTY, fit_intercept=False, max_iter=1000).fit(rows, is_right)
    return {name: round(float(w), 4) for name, w in zip(names, fitted.coef_[0], strict=True)}


def _log_odds(chance: float) -> float:
    bounded = min(max(chance, 0.005), 0.995)
    return math.log(bounded / (1 - bounded))
