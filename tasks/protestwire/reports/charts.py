"""Charts as SVG to put inside a page. They hold numbers and fixed words, never users' text."""

import io
from collections.abc import Sequence
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from protestwire.models.evaluation.diagnostics import Bin, Curve
from protestwire.models.evaluation.figures import Evaluation

BLUE, ORANGE, GREY = "#1f5fa8", "#c8500a", "#777777"
# On top of the defaults, so that a user's matplotlibrc changes nothing. The salt fixes the ids.
STYLE = {"svg.fonttype": "none", "svg.hashsalt": "protestwire", "legend.frameon": False}


@matplotlib.style.context(["default", STYLE])
def precision_recall_chart(curve: Curve, evaluation: Evaluation) -> str:
    figure, axes = _square("Recall", "Precision")
    axes.step(curve.recall, curve.precision, where="post", color=BLUE, label="every threshold")
    event = evaluation.scores["event"]
    point = (event["recall"].value, event["precision"].value)
    axes.plot(*point, "o", color=ORANGE, label="the model's threshold")
    axes.axhline(evaluation.events / evaluation.sentences, color=GREY, ls="--", label="chance")
    return _svg(figure)


@matplotlib.style.context(["default", STYLE])
def calibration_chart(bins: Sequence[Bin]) -> str:
    figure, axes = _square("Probability given", "Share labelled event")
    points = [(each.mean_probability, each.event_share) for each in bins]
    axes.plot(*zip(*points, strict=True), "o-", color=BLUE, label="the model")
    axes.plot([0, 1], [0, 1], color=GREY, ls="--", label="well calibrated", zorder=1)
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
    style: dict[str, Any] = {
        "textcoords": "offset points",
        "ha": "center",
        "size": 8,
        "bbox": backing,
    }
    for each, point in zip(bins, points, strict=True):
        axes.annotate(f"{each.sentences:,}", point, (0, 7), **style)
    return _svg(figure)


def _square(across: str, up: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(4.8, 4.4), layout="constrained")
    axes = figure.add_subplot(xlabel=across, ylabel=up, xlim=(-0.04, 1.04), ylim=(-0.04, 1.08))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e8e8e8")
    return figure, axes


def _svg(figure: Figure) -> str:
    figure.legend(loc="outside upper center", ncols=3, fontsize=8.5)
    buffer = io.StringIO()
    nothing = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(buffer, format="svg", metadata=nothing)
    document = buffer.getvalue()
    return document[document.index("<svg") :]
