"""Drawing a stratified random sample of articles, and lengthening its queue."""

import math
import secrets
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, pairwise

from protestwire.errors import ProtestwireError
from protestwire.estimation import design
from protestwire.schema.tables import Cells
from protestwire.store.database import Cursor
from protestwire.store.estimates import frames, samples
from protestwire.store.estimates.samples import Sample
from protestwire.store.labels import label_set
from protestwire.text.display import count

USUAL_SIZE = 400
SMALLEST = 30
LARGEST = 50_000
SEEDS = 10**9

NO_SAMPLE = (
    "Validated counts rest on a random sample of articles, and there is none. Draw one on the page "
    "Samples, with `protestwire sample` or with `project.samples.draw()`, and check its articles."
)


@dataclass(frozen=True)
class Drawn:
    """`added` articles have joined the queues of `samples`, which are the whole series."""

    added: int
    samples: list[Sample]

    COLUMNS = (
        ("sample_id", "integer"),
        ("drawn_on", "date"),
        *((name, "integer") for name in ("drawn_from", "in_queue", "checked")),
    )

    @property
    def rows(self) -> list[Cells]:
        return [
            (one.sample_id, one.drawn_on, one.size, len(one.queue), one.checked)
            for one in self.samples
        ]


def draw(
    cursor: Cursor,
    by: str,
    size: int | None = None,
    *,
    anew: bool = False,
    seed: int | None = None,
) -> Drawn:
    """Of the articles that no sample covers, so a second call draws nothing. `anew` takes all."""
    _check(size, SMALLEST, LARGEST, "A sample's size")
    _check(seed, 0, SEEDS, "A seed")
    series = _locked(cursor)
    if not frames.uncovered(cursor, [] if anew else _ids(series)):
        if not any(sample.size for sample in series):
            raise ProtestwireError("There are no articles to draw a sample of. Load news first.")
        return Drawn(0, series)
    if waiting := frames.waiting(cursor):
        raise ProtestwireError(
            f"A run has yet to finish {count(waiting, 'article')}, and a sample would keep the "
            "events as they are now. Draw it after the run: see `protestwire status`."
        )
    seed = secrets.randbelow(SEEDS) if seed is None else seed
    # One that nobody has begun is drawn again, rather than left as a gap in the series.
    is_unused = series and not _is_begun(series[-1])
    if is_unused and (len(series) == 1 or not anew):
        *earlier, unused = series
        sample_id, size = unused.sample_id, size or (None if earlier else _asked_for(unused))
        samples.empty(cursor, sample_id, by, seed)
    else:
        earlier = [] if anew else series
        sample_id = samples.add(cursor, by, seed, earlier[0].sample_id if earlier else None)
    frames.freeze(cursor, sample_id, _ids(earlier))
    sample = samples.series(cursor)[-1]
    added = _lengthen(cursor, sample, size or _usual_size(sample, earlier))
    return Drawn(added, samples.series(cursor))


def extend(cursor: Cursor, more: int, seen: int | None = None) -> Drawn:
    """Each sample of the series grows in proportion, and all its checks go on counting.

    `seen` is how many articles the queues had on screen, so that a second click adds none.
    """
    _check(more, 1, LARGEST, "The number of further articles")
    if not (series := _locked(cursor)):
        raise ProtestwireError(NO_SAMPLE)
    if seen not in (None, queued(series)):
        return Drawn(0, series)
    open_ones = [sample for sample in series if len(sample.queue) < sample.size]
    ends = [0, *accumulate(len(sample.queue) + 1 for sample in open_ones)]
    added = sum(
        _lengthen(cursor, sample, more * end // ends[-1] - more * start // ends[-1])
        for sample, (start, end) in zip(open_ones, pairwise(ends), strict=True)
    )
    return Drawn(added, samples.series(cursor))


def queued(series: list[Sample]) -> int:
    return sum(len(sample.queue) for sample in series)


def _locked(cursor: Cursor) -> list[Sample]:
    """Corrections, `forget` and other draws wait for this transaction."""
    label_set.lock(cursor)
    return samples.series(cursor)


def _ids(series: list[Sample]) -> list[int]:
    return [sample.sample_id for sample in series]


def _is_begun(sample: Sample) -> bool:
    return any(turn.is_reached for turn in sample.queue) or bool(design.counted(sample.queue))


def _asked_for(sample: Sample) -> int | None:
    """None if it took every article that there was."""
    return max(len(sample.queue), SMALLEST) if len(sample.queue) < sample.size else None


def _usual_size(sample: Sample, earlier: list[Sample]) -> int:
    """New articles are sampled at the rate of the old, so that they weigh no more."""
    if not (covered := sum(one.size for one in earlier)):
        return USUAL_SIZE
    at_that_rate = math.ceil(sample.size * queued(earlier) / covered)
    return max(SMALLEST, min(at_that_rate, max(USUAL_SIZE, queued(earlier))))


def _lengthen(cursor: Cursor, sample: Sample, more: int) -> int:
    drawn = Counter(turn.stratum for turn in sample.queue)
    strata = []
    for name in design.order(sample.sizes, len(sample.queue) + more):
        drawn[name] -= 1
        if drawn[name] < 0:
            strata.append(name)
    samples.lengthen(cursor, sample, strata[:more])
    return len(strata[:more])


def _check(number: int | None, least: int, most: int, what: str) -> None:
    if number is not None and not least <= number <= most:
        raise ProtestwireError(f"{what} is a whole number from {least:,} to {most:,}.")
