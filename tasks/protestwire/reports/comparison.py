"""The plot of a comparison with a list: both sides' counts over time, and by place."""

from collections.abc import Sequence
from datetime import timedelta
from math import nan

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from protestwire.events.comparing.figures import LEAST_TO_CORRELATE, Figures, Tally
from protestwire.reports.charts import BLUE, GREY, ORANGE, STYLE
from protestwire.text.display import count, printable

MOST_DAYS = 200
MOST_TOWNS = 300
PLACES_NAMED = 5
# Recall is often a few in a hundred, and one scale would flatten our side.
MOST_ON_ONE_SCALE = 5


@matplotlib.style.context(["default", STYLE])
def draw(figures: Figures) -> Figure:
    figure = Figure(figsize=(12, 4.6), layout="constrained")
    over_time, by_place = figure.subplots(1, 2, width_ratios=(2, 1))
    tallies = figures.tallies
    period = "day" if len(tallies["day"]) <= MOST_DAYS else "week"
    has_many_towns = len(tallies["town"]) > MOST_TOWNS or len(tallies["town"]) < LEAST_TO_CORRELATE
    level = "region" if has_many_towns and len(tallies["region"]) > 1 else "town"
    level = level if tallies[level] else "country"
    _lines(over_time, tallies[period], period)
    _dots(by_place, tallies[level])
    for axes, unit in ((over_time, period), (by_place, level)):
        pearson = figures.correlations[unit].pearson
        axes.set_title(
            f"By {unit}" + ("" if pearson is None else f": r = {pearson:.2f}"), loc="left"
        )
        axes.spines["top"].set_visible(False)
    shares = {"Precision": figures.precision, "recall": figures.recall}
    told = ", ".join(f"{name} {share:.2f}" for name, share in shares.items() if share is not None)
    tolerance = figures.tolerance
    figure.suptitle(f"{told}, within {count(tolerance.days, 'day')} and {tolerance.km:g} km")
    return figure


def _lines(axes: Axes, tallies: Sequence[Tally], period: str) -> None:
    """They break where there is no news."""
    known, step = {tally.key: tally for tally in tallies}, 7 if period == "week" else 1
    first, last = tallies[0].key, tallies[-1].key
    days = [first + timedelta(number) for number in range(0, (last - first).days + 1, step)]
    ours = [known[day].ours if day in known else nan for day in days]
    listed = [known[day].listed if day in known else nan for day in days]
    most_ours, most_listed = (max(tally[at] for tally in tallies) for at in (1, 2))
    is_apart = most_listed > MOST_ON_ONE_SCALE * most_ours > 0
    our_axes = axes.twinx() if is_apart else axes
    our_label = "ours (right scale)" if is_apart else "ours"
    lines = axes.plot(days, listed, ".-", color=ORANGE, label="the list", lw=1.2, ms=4)
    lines += our_axes.plot(days, ours, ".--", color=BLUE, label=our_label, lw=1.2, ms=3)
    for each in (axes, our_axes):
        each.set_ylim(bottom=-0.03 * each.get_ylim()[1])
        each.yaxis.set_major_locator(MaxNLocator(integer=True))
        each.spines["top"].set_visible(False)
    axes.spines["right"].set_visible(False)
    margin = timedelta(2) + (last - first) // 50
    axes.set(ylabel=f"Events a {period}", xlim=(first - margin, last + margin))
    axes.xaxis.set_major_locator(ticks := AutoDateLocator(minticks=3))  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_formatter(ConciseDateFormatter(ticks))  # type: ignore[no-untyped-call]
    axes.legend(handles=lines, loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderpad=0)


def _dots(axes: Axes, tallies: Sequence[Tally]) -> None:
    listed, ours = [tally.listed for tally in tallies], [tally.ours for tally in tallies]
    most = 1.3 * max(*listed, *ours, 2)
    axes.plot([0, most], [0, most], color=GREY, ls=":", lw=1)
    axes.scatter(listed, ours, color=BLUE, alpha=0.5, s=24)
    if most > 50:
        axes.set_xscale("symlog", linthresh=1, linscale=0.4)
        axes.set_yscale("symlog", linthresh=1, linscale=0.4)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter("{x:,.0f}")
    else:
        axes.locator_params(integer=True)
    axes.set(xlabel="In the list", ylabel="Ours", xlim=(-0.2, most), ylim=(-0.2, most))
    axes.spines["right"].set_visible(False)
    named: list[tuple[float, float]] = []
    scale = axes.transScale + axes.transLimits
    for tally in sorted(tallies, key=lambda tally: -tally.listed - tally.ours)[:PLACES_NAMED]:
        across, up = scale.transform((tally.listed, tally.ours))
        if all(abs(across - x) > 0.3 or abs(up - y) > 0.05 for x, y in named):
            named.append((across, up))
            axes.annotate(
                printable(tally.key.partition(",")[0][:24]),
                (tally.listed, tally.ours),
                (0, 5),
                textcoords="offset points",
                ha="right" if across > 0.5 else "left",
                size=8,
                parse_math=False,
            )
