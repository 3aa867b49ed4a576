"""Positions as points in space, in which a tree finds neighbours across any meridian."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from protestwire.places import gazetteer
from protestwire.schema.places import EARTH_RADIUS_KM, Place


def points(
    positions: Sequence[tuple[float | None, float | None]] | NDArray[np.float64],
) -> NDArray[np.float64]:
    """In kilometres from the Earth's centre, for pairs of latitude and longitude."""
    north, east = np.radians(np.asarray(positions, dtype=float).reshape(-1, 2)).T
    unit = np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)
    return np.asarray(EARTH_RADIUS_KM * np.column_stack(unit))


def chord(kilometres: float) -> float:
    """The straight line between two points that are so far apart over the ground."""
    return float(2 * EARTH_RADIUS_KM * np.sin(kilometres / (2 * EARTH_RADIUS_KM)))


def nearest_towns(positions: Sequence[tuple[float, float]]) -> list[Place]:
    if not positions:
        return []
    numbers, tree = _towns()
    return [gazetteer.numbered(int(one)) for one in numbers[tree.query(points(positions))[1]]]


@cache
def _towns() -> tuple[NDArray[np.float64], KDTree]:
    towns = np.array(gazetteer.town_positions())
    return towns[:, 0], KDTree(points(towns[:, 1:]))
