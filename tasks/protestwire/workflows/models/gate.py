"""What a candidate must show, whatever its task."""

from dataclasses import replace
from typing import Protocol

from protestwire.models.evaluation.bootstrap import FEWEST_ARTICLES, Difference
from protestwire.stages.registry import Located
from protestwire.store.models.evaluations import StoredEvaluation

Scores = dict[str, float]


class Gate(Protocol):
    """A task's test set. Read once, so that what arrives meanwhile changes no comparison."""

    @property
    def lack(self) -> str | None:
        """How to get a test set, if there is none."""

    def unscored(self, current: Located, candidate: Located | None = None) -> StoredEvaluation:
        """What is left of the test set for them, with a reason if that is not enough."""

    def scores(self, model: Located) -> Scores: ...

    def compare(self, candidate: Located, current: Located) -> StoredEvaluation: ...


def shortfall(result: StoredEvaluation, is_one_sided: bool, one_sided: str) -> str:
    """Why the test set cannot decide. Empty if it can."""
    subject = "The test set"
    if result.seen_sentences:
        subject = f"Without the {result.seen_sentences:,} sentences seen in training, the test set"
    if result.test_articles < FEWEST_ARTICLES:
        return f"{subject} has {result.test_articles} of the {FEWEST_ARTICLES} articles needed."
    return f"{subject} {one_sided}" if is_one_sided else ""


def judged(
    unscored: StoredEvaluation,
    current: Located,
    new_scores: Scores,
    old_scores: Scores,
    gain: Difference,
    loss: str | None,
) -> StoredEvaluation:
    """`loss` is what the tables would lose with the candidate, unseen by macro F1."""
    reason = (
        f"Macro F1 {new_scores['macro_f1']:.3f} against {old_scores['macro_f1']:.3f} for "
        f"{current.name}, on {unscored.test_sentences:,} sentences of {gain.articles:,} articles. "
        f"The 95% interval of the difference is {gain.low:+.3f} to {gain.high:+.3f}."
    )
    if gain.low > 0 and loss:
        reason += f" But {loss}. Promote it yourself if that is acceptable."
    return replace(
        unscored,
        outcome="rejected" if gain.low <= 0 else "waiting" if loss else "better",
        reason=reason,
        candidate_scores=new_scores,
        current_scores=old_scores,
        difference=gain.difference,
        difference_low=gain.low,
        difference_high=gain.high,
    )
