"""A vector for each report, from which a user's own variables are predicted."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from protestwire.events.lineage import resemblance
from protestwire.schema.events import Report


def with_vectors(
    reports: Iterable[Report],
    coded: Sequence[Report],
    part_of: Callable[[Report, Sequence[int]], Report],
) -> Iterator[Report]:
    """One that a person checked or added gets that of its own sentences, by today's coder."""
    for report in reports:
        if report.vector is None:
            report = replace(report, vector=_told(report, coded, part_of).vector)
        yield report


def _told(
    report: Report, coded: Sequence[Report], part_of: Callable[[Report, Sequence[int]], Report]
) -> Report:
    if alike := [one for one in coded if one.positions == report.positions]:
        return max(alike, key=lambda one: resemblance(report, one))
    return part_of(report, report.positions)
