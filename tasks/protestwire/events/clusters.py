"""Reports on their way to being events. Clusters join if their reports are alike on the whole."""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from itertools import product

from protestwire.events.days import LASTING_FORMS
from protestwire.events.sameness import (
    TOLD_APART,
    Profile,
    kinds_weight,
    place_weight,
    sameness,
    telling_toll,
)
from protestwire.schema.places import Place, are_apart

# So many reports speak for a cluster with reports of a crowd.
SAMPLE = 8


@dataclass(slots=True)
class _Cluster:
    number: int
    # Its first reports. They are ordered by hashed ids, so these are as good as drawn by lot.
    sample: tuple[int, ...]
    is_of_a_crowd: bool
    places: set[Place | None]
    kinds: set[str | None]
    # The days that all of its reports allow for.
    earliest: int
    latest: int
    runs_on: bool
    tolls: set[int | None]
    # For each other cluster, the sum of the weights between their reports.
    weights: dict[int, float] = field(default_factory=dict)

    @classmethod
    def of(cls, number: int, profile: Profile, is_of_a_crowd: bool) -> "_Cluster":
        facts, days = profile.report.facts, profile.days
        return cls(
            number,
            (number,),
            is_of_a_crowd,
            {facts.place},
            {facts.kind},
            days.earliest,
            days.latest,
            days.runs_on or not LASTING_FORMS.isdisjoint(facts.forms),
            {telling_toll(facts)} - {None},
        )

    def may_be_one_with(self, other: "_Cluster") -> bool:
        """A report that names no town or day does not make one event of two that do."""
        gap = max(self.earliest, other.earliest) - min(self.latest, other.latest)
        if gap > bool(self.tolls & other.tolls) and not (self.runs_on or other.runs_on):
            return False
        if any(are_apart(ours, theirs) for ours in self.places for theirs in other.places):
            self.weights[other.number] = other.weights[self.number] = TOLD_APART
            return False
        return True

    def take(self, other: "_Cluster", clusters: Sequence["_Cluster"]) -> None:
        self.sample = tuple(sorted(self.sample + other.sample)[:SAMPLE])
        self.is_of_a_crowd |= other.is_of_a_crowd
        self.places |= other.places
        self.kinds |= other.kinds
        self.earliest = max(self.earliest, other.earliest)
        self.latest = min(self.latest, other.latest)
        self.runs_on |= other.runs_on
        self.tolls |= other.tolls
        for number, weight in other.weights.items():
            del clusters[number].weights[other.number]
            if number != self.number:
                both = self.weights.get(number, 0.0) + weight
                self.weights[number] = clusters[number].weights[self.number] = both
        other.weights.clear()


class Clusters:
    """Of reports by their numbers. `crowded` are those that were not compared with all others."""

    def __init__(self, profiles: Sequence[Profile], crowded: Set[int]) -> None:
        self._profiles, self._crowded = profiles, crowded
        self._clusters = [_Cluster.of(n, one, n in crowded) for n, one in enumerate(profiles)]
        self._parents = list(range(len(profiles)))
        self._unlike: set[tuple[tuple[int, ...], ...]] = set()

    def note(self, one: int, other: int, weight: float) -> None:
        """Before any are joined."""
        if weight == TOLD_APART or not (one in self._crowded or other in self._crowded):
            self._clusters[one].weights[other] = self._clusters[other].weights[one] = weight

    def join_if_alike(self, one: int, other: int) -> None:
        """The clusters of two linked reports."""
        kept = self._clusters[root(self._parents, one)]
        gone = self._clusters[root(self._parents, other)]
        if kept is gone:
            return
        weight = kept.weights.get(gone.number, 0.0)
        if kept.is_of_a_crowd or gone.is_of_a_crowd:
            if weight == TOLD_APART or not kept.may_be_one_with(gone):
                return
            if not self._seem_alike(kept, gone):
                return
        elif weight <= 0 or not kept.may_be_one_with(gone):
            return
        if len(kept.weights) < len(gone.weights):
            kept, gone = gone, kept
        kept.take(gone, self._clusters)
        self._parents[gone.number] = kept.number

    def members(self) -> list[list[int]]:
        members = defaultdict(list)
        for number in range(len(self._parents)):
            members[root(self._parents, number)].append(number)
        return list(members.values())

    def _seem_alike(self, one: _Cluster, other: _Cluster) -> bool:
        """By their samples. The pairs that were compared are the most alike, and would flatter."""
        if any(kinds_weight(*kinds) == TOLD_APART for kinds in product(one.kinds, other.kinds)):
            return False
        samples = tuple(sorted((one.sample, other.sample)))
        if samples in self._unlike:
            return False
        # Most reports of a big story plainly belong to it.
        is_newcomer = min(map(len, samples)) == 1
        weights = []
        for ours, theirs in product(*([self._profiles[n] for n in some] for some in samples)):
            for_place = place_weight(ours.report.facts.place, theirs.report.facts.place)
            if (weight := sameness(ours, theirs, for_place)) is not None:
                weights.append(weight)
            if is_newcomer and len(weights) == SAMPLE // 2 and min(weights) > 0:
                return True
        # The samples of a long strike may be of days that are too far apart to say.
        if weights and sum(weights) <= 0:
            self._unlike.add(samples)
            return False
        return True


def root(parents: list[int], number: int) -> int:
    while parents[number] != number:
        parents[number] = parents[parents[number]]
        number = parents[number]
    return number
