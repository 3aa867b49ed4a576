"""After a network is trained: its 8-bit graph, its calibration and its screen, each checked."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from protestwire.models import saved
from protestwire.models.calibration import Calibration
from protestwire.models.classifier import Scores, predictions_of
from protestwire.models.evaluation.metrics import score
from protestwire.models.fast import scorer as fast
from protestwire.models.fast.screen_fitting import fit_screen
from protestwire.models.recipe import Recipe
from protestwire.models.serving import Serving
from protestwire.schema.labels import LabelledSentence

log = logging.getLogger(__name__)

# The graph agrees if the mean gap in probability and the share of changed events are below these.
WIDEST_MEAN_GAP = 0.02
MOST_CHANGED = 0.02
# A sentence this near the threshold may fall either way.
MARGIN = 0.05
FEWEST_TO_CALIBRATE = 100

Labels = Sequence[LabelledSentence]


def finish(
    folder: Path, examples: Labels, validation: Labels, original: Scores, start_from: Path | None
) -> None:
    """`original` is what the network said of `validation` before it was saved."""
    manifest, encoder, head = saved.read(folder)
    recipe = Recipe.of_model(manifest.training)
    earlier = Serving.of(saved.read(start_from)[2]) if start_from else Serving()
    texts, truth = [row.text for row in validation], [row.is_event for row in validation]
    checks: dict[str, float] = {}

    scores, has_graph = original, False
    if fast.is_possible(recipe):
        quick = fast.FastScorer(encoder, head, recipe)(texts, [])
        checks = _differences(original, quick, manifest.threshold)
        has_graph = checks["mean_gap"] < WIDEST_MEAN_GAP and checks["changed"] < MOST_CHANGED
        verdict = "is used" if has_graph else "differs too much, so Keras is used"
        log.info("The 8-bit graph %s. Mean gap in probability: %.4f", verdict, checks["mean_gap"])
        scores = quick if has_graph else original

    calibration = earlier.calibration
    if min(sum(truth), len(truth) - sum(truth)) >= FEWEST_TO_CALIBRATE:
        fitted = Calibration.fit(scores[0], truth)
        # A network that has learnt nothing is not to be turned upside down.
        calibration = fitted if fitted.slope > 0 else None
    probabilities = calibration(scores[0]) if calibration else scores[0]

    screen = None
    if recipe.family in ("bert", "elmo") and not recipe.uses_context:
        found = np.flatnonzero((probabilities >= manifest.threshold) & truth)
        screen = fit_screen(examples, [texts[at] for at in found], earlier.screen)
        if screen:
            is_stopped = screen(texts) < screen.cut
            probabilities = np.where(is_stopped, 0.0, probabilities)
            checks["screened_out"] = round(float(is_stopped.mean()), 4)
            log.info("The screen stops %.0f%% of validation", 100 * checks["screened_out"])
        else:
            log.info("The validation split has too few events to set a screen by")

    serving = Serving(has_graph, calibration, screen)
    served = predictions_of((probabilities, scores[1]), manifest.threshold, manifest.predicts_kind)
    results = {"validation": score(validation, served), "checks": checks}
    saved.amend(folder, serving.added_to(head), results)


def _differences(original: Scores, quick: Scores, threshold: float) -> dict[str, float]:
    (before, kinds_before), (after, kinds_after) = original, quick
    is_event = before >= threshold
    is_changed = (is_event != (after >= threshold)) | (is_event & (kinds_before != kinds_after))
    return {
        "mean_gap": round(float(np.abs(before - after).mean()), 4),
        "changed": round(float((is_changed & (np.abs(before - threshold) > MARGIN)).mean()), 4),
    }
