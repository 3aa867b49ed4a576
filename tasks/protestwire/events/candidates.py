"""Which pairs of reports are compared: all that may be one event, except in a crowd.

A crowd is a place and day with very many reports. A report is compared with the few of them that
share most with it, so that time grows only in step with their number.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, combinations, product
from math import inf, sqrt

from protestwire.events.days import REACH
from protestwire.events.sameness import Profile, place_weight, telling_toll
from protestwire.schema.places import SAME_PLACE_KM, Place, are_apart

# More reports than this, of one place and first day, are a crowd.
MOST_COMPARED = 100
# By the largest size of a crowd, with how many of it a report is compared.
COMPARED_IN_A_CROWD = {200: 24, 400: 12, 4_000: 6, inf: 4}
_SAME_PLACE_DEGREES = SAME_PLACE_KM / 111


class Batch:
    """The reports of one status, place and first day, by their numbers among `profiles`."""

    def __init__(self, numbers: list[int], profiles: Sequence[Profile]) -> None:
        self.numbers, self._profiles = numbers, profiles
        self.place = profiles[numbers[0]].report.facts.place
        self.first = profiles[numbers[0]].days.first
        self.last = max(profiles[number].days.last for number in numbers)
        self.is_crowd = len(numbers) > MOST_COMPARED

    def nearest(self, number: int) -> set[int]:
        """With the others of its article, which the coder may have told apart from it."""
        profile = self._profiles[number]
        wanted = next(n for size, n in COMPARED_IN_A_CROWD.items() if len(self.numbers) <= size)
        own = self._features.get(number) or _features(profile)
        holders = [some for feature in own if (some := self._holders.get(feature))]
        each_side = wanted // 3
        seen = set(chain.from_iterable(_around(number, some, each_side) for some in holders))
        seen.discard(number)
        known = self._features
        ranked = sorted([(len(own & known[n]) / sqrt(len(known[n])), n) for n in seen])
        fellows = self._of_article.get(profile.report.article_id, [])
        found = {other for _, other in ranked[-wanted:]}
        return found.union(_around(number, fellows, MOST_COMPARED)) - {number}

    @cached_property
    def _features(self) -> dict[int, frozenset[str]]:
        return {number: _features(self._profiles[number]) for number in self.numbers}

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders = defaultdict(list)
        for number, features in self._features.items():
            for feature in features:
                holders[feature].append(number)
        return holders

    @cached_property
    def _of_article(self) -> dict[str, list[int]]:
        of_article = defaultdict(list)
        for number in self.numbers:
            of_article[self._profiles[number].report.article_id].append(number)
        return of_article


def batches(profiles: Sequence[Profile]) -> list[list[Batch]]:
    """Those of each status and country, in the order of their first days."""
    alike: dict[object, dict[object, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number in sorted(range(len(profiles)), key=lambda number: profiles[number].days.first):
        report, first = profiles[number].report, profiles[number].days.first
        facts = report.facts
        # Nothing shows that two articles tell of the same undated event.
        article_id = None if facts.when else report.article_id
        alike[facts.status, facts.country_code, article_id][facts.place, first].append(number)
    return [[Batch(numbers, profiles) for numbers in some.values()] for some in alike.values()]


def pairs_in(alike: Sequence[Batch]) -> Iterator[tuple[Iterable[tuple[int, int]], float]]:
    """For every two batches whose places agree and whose days are within reach, with the weight of
    their places."""
    agreeing = _agreeing(list(dict.fromkeys(batch.place for batch in alike)))
    recent: dict[Place | None, list[Batch]] = defaultdict(list)
    for batch in alike:
        recent[batch.place].append(batch)
        for there in agreeing[batch.place]:
            recent[there] = [one for one in recent[there] if one.last >= batch.first - REACH]
            for other in recent[there]:
                yield _pairs(batch, other), place_weight(batch.place, there)


def _pairs(one: Batch, other: Batch) -> Iterable[tuple[int, int]]:
    smaller, larger = sorted((one, other), key=lambda batch: len(batch.numbers))
    if larger.is_crowd:
        found = ((number, near) for number in smaller.numbers for near in larger.nearest(number))
        return {(min(pair), max(pair)) for pair in found}
    return combinations(one.numbers, 2) if one is other else product(one.numbers, other.numbers)


def _agreeing(places: Sequence[Place | None]) -> dict[Place | None, list[Place | None]]:
    """Each agrees with itself. A town is not measured against those far to its north or south."""
    latitudes = {
        place: place.latitude
        for place in places
        if place and place.precision == "city" and place.latitude is not None
    }
    towns = sorted(latitudes, key=latitudes.__getitem__)
    others = [place for place in places if place not in latitudes]
    near: list[tuple[Place | None, Place | None]] = [*combinations(others, 2)]
    near += product(others, towns)
    for at, town in enumerate(towns):
        start = bisect_left(towns, latitudes[town] - _SAME_PLACE_DEGREES, key=latitudes.__getitem__)
        near += ((town, other) for other in towns[start:at])
    agreeing = {place: [place] for place in places}
    for one, other in near:
        if not are_apart(one, other):
            agreeing[one].append(other)
            agreeing[other].append(one)
    return agreeing


def _features(profile: Profile) -> frozenset[str]:
    """Reports that share no word may still be one event by their fields, as a day's rioting is."""
    facts = profile.report.facts
    sort = f"{facts.kind} {profile.is_riot} {profile.is_counter_protest}"
    return profile.report.words.union(
        profile.claims,
        profile.targets,
        profile.village,
        (f"actor {name}" for name in profile.actors),
        (f"issue {name}" for name in profile.issues),
        (sort, f"{sort} {sorted(profile.issues)} {sorted(profile.forms)}"),
        [f"toll {toll}"] if (toll := telling_toll(facts)) else [],
    )


def _around(number: int, ordered: list[int], each_side: int) -> list[int]:
    if len(ordered) <= each_side:
        return ordered
    at = bisect_left(ordered, number)
    return ordered[max(at - each_side, 0) : at + each_side + 1]
