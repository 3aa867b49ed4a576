"""One-to-one pairs of our events and a list's rows: as many as can be, and of those the closest."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array, eye_array, hstack
from scipy.sparse.csgraph import connected_components, min_weight_full_bipartite_matching
from scipy.spatial import KDTree

from protestwire.errors import ProtestwireError
from protestwire.events.comparing.extent import NEAR_THE_EDGE
from protestwire.places.nearest import chord, points
from protestwire.schema.places import vagueness
from protestwire.schema.study.occurrences import ARMED, Occurrence, Tolerance

MOST_CANDIDATES = 20_000_000
LEVELS = ("town", "region", "country")

# An event that goes on for longer is sought in its first year.
_LONGEST_EVENT = 366
_A_METRE = 0.001
# The solver's time grows with the square of what it is given, so it gets whole groups in batches.
_BATCH = 500

Numbers = NDArray[Any]


class Pair(NamedTuple):
    ours: Occurrence
    theirs: Occurrence
    # The most exact of LEVELS that both name.
    level: str


class Matching(NamedTuple):
    pairs: list[Pair]
    # For one without a pair: another that it is close enough to, but which is taken.
    taken: dict[Occurrence, Occurrence]


def match(
    ours: Sequence[Occurrence], theirs: Sequence[Occurrence], tolerance: Tolerance
) -> Matching:
    """Towns go first, so that a vague event takes no row that an exact one has found."""
    our_groups, their_groups = _grouped(ours), _grouped(theirs)
    partners: dict[Occurrence, Occurrence] = {}
    near: dict[Occurrence, Occurrence] = {}
    pairs = []
    for level, left, right in _rounds(our_groups, their_groups):
        rows, columns, costs = _candidates(left, right, level, tolerance)
        for own, others, at, to in ((left, right, rows, columns), (right, left, columns, rows)):
            numbers, firsts = np.unique(at, return_index=True)
            for number, other in zip(numbers.tolist(), to[firsts].tolist(), strict=True):
                near.setdefault(own[number], others[other])
        is_free = np.array([one not in partners for one in left])[rows]
        is_free &= np.array([one not in partners for one in right])[columns]
        for row, column in _assigned(rows[is_free], columns[is_free], costs[is_free]):
            partners[left[row]], partners[right[column]] = right[column], left[row]
            pairs.append(Pair(left[row], right[column], LEVELS[level]))
    return Matching(pairs, {one: other for one, other in near.items() if one not in partners})


# By the vagueness of their place, and whether they are outside what both sides cover.
_Groups = dict[tuple[int, bool], list[Occurrence]]


def _grouped(side: Sequence[Occurrence]) -> _Groups:
    groups: _Groups = defaultdict(list)
    for one in side:
        if not one.left_out or one.left_out in NEAR_THE_EDGE:
            groups[vagueness(one.place), bool(one.left_out)].append(one)
    return groups


def _rounds(
    ours: _Groups, theirs: _Groups
) -> Iterator[tuple[int, list[Occurrence], list[Occurrence]]]:
    def order(keys: tuple[tuple[int, bool], tuple[int, bool]]) -> tuple[object, ...]:
        (one, is_outside), (other, is_other_outside) = keys
        return max(one, other), is_outside or is_other_outside, one != other, keys

    for left, right in sorted(product(ours, theirs), key=order):
        if not (left[1] and right[1]):
            yield max(left[0], right[0]), ours[left], theirs[right]


class _Side(NamedTuple):
    first: Numbers
    last: Numbers
    points: Numbers
    may_be_armed: Numbers
    may_be_unarmed: Numbers

    def by_day(self, scale: Numbers) -> tuple[KDTree, Numbers]:
        """A point in space and time for each day of each, and whose it is."""
        lengths = self.last - self.first + 1
        owners = np.repeat(np.arange(len(lengths)), lengths)
        days = self.first[owners] + np.arange(len(owners)) - (lengths.cumsum() - lengths)[owners]
        return KDTree(np.column_stack([self.points[owners], days]) / scale), owners


def _side(side: Sequence[Occurrence], level: int, areas: dict[object, int], gap: float) -> _Side:
    """Above the level of towns, each area is one point, further than `gap` from the next."""
    places = [one.place for one in side if one.place]
    if level:
        keys = ((place.country_code, place.region if level == 1 else None) for place in places)
        numbers = np.array([areas.setdefault(key, len(areas)) for key in keys])
        located = np.outer(numbers, [2 * gap, 0, 0])
    else:
        located = points([(place.latitude, place.longitude) for place in places])
    first = np.array([one.first.toordinal() for one in side if one.first])
    last = np.array([one.last.toordinal() for one in side if one.last])
    return _Side(
        first,
        np.minimum(last, first + _LONGEST_EVENT),
        located,
        np.array([one.kinds >= ARMED for one in side]),
        np.array([one.kinds != ARMED for one in side]),
    )


def _candidates(
    left: Sequence[Occurrence], right: Sequence[Occurrence], level: int, tolerance: Tolerance
) -> tuple[Numbers, Numbers, Numbers]:
    """The numbers of those that are close enough, and what each such pair costs, from 1 to 4."""
    reach, days = chord(tolerance.km) + _A_METRE, tolerance.days + 0.5
    areas: dict[object, int] = {}
    one, other = _side(left, level, areas, reach), _side(right, level, areas, reach)
    scale = np.array([reach, reach, reach, days])
    (tree, owners), (other_tree, other_owners) = one.by_day(scale), other.by_day(scale)
    if tree.count_neighbors(other_tree, 1, p=np.inf) > MOST_CANDIDATES:
        raise ProtestwireError(
            f"Over {MOST_CANDIDATES:,} pairs are within {tolerance.days} days and "
            f"{tolerance.km:g} km. Narrow the tolerance, or compare fewer days or countries."
        )
    boxed = tree.sparse_distance_matrix(other_tree, 1, p=np.inf, output_type="ndarray")
    numbers = np.unique(owners[boxed["i"]] * len(right) + other_owners[boxed["j"]])
    rows, columns = np.divmod(numbers, len(right))
    apart = np.linalg.norm(one.points[rows] - other.points[columns], axis=1)
    # Lists draw other lines between a riot, a strike and a rally, but none takes one for a battle.
    fits = (apart <= reach) & (
        one.may_be_armed[rows] & other.may_be_armed[columns]
        | one.may_be_unarmed[rows] & other.may_be_unarmed[columns]
    )
    later = one.first[rows] - other.first[columns]
    gap = np.maximum(one.first[rows] - other.last[columns], other.first[columns] - one.last[rows])
    costs = 1 + apart / reach + gap.clip(0) / days + abs(later) / (_LONGEST_EVENT + days)
    return rows[fits], columns[fits], costs[fits]


def _assigned(rows: Numbers, columns: Numbers, costs: Numbers) -> Iterator[tuple[int, int]]:
    if not len(rows):
        return
    offset = rows.max() + 1
    size = offset + columns.max() + 1
    links = coo_array((np.ones(len(rows), bool), (rows, columns + offset)), shape=(size, size))
    groups = connected_components(links, directed=False)[1][rows]
    batches = (np.bincount(groups).cumsum() // _BATCH)[groups]
    order = np.argsort(batches, kind="stable")
    for edges in np.split(order, np.flatnonzero(np.diff(batches[order])) + 1):
        yield from _solved(rows[edges], columns[edges], costs[edges])


def _solved(rows: Numbers, columns: Numbers, costs: Numbers) -> Iterator[tuple[int, int]]:
    row_numbers, rows = np.unique(rows, return_inverse=True)
    column_numbers, columns = np.unique(columns, return_inverse=True)
    # Whole numbers, since SciPy's solver may not end on fractions that nearly tie.
    costs = (1000 * costs).round()
    # Each may stay single, at a price that no saving on the others makes up for.
    single = eye_array(len(row_numbers)) * (costs.max() * len(row_numbers) + 1)
    graph = hstack([csr_array((costs, (rows, columns))), single], format="csr")
    rows, columns = min_weight_full_bipartite_matching(graph)
    is_paired = columns < len(column_numbers)
    paired = row_numbers[rows[is_paired]], column_numbers[columns[is_paired]]
    return zip(paired[0].tolist(), paired[1].tolist(), strict=True)
