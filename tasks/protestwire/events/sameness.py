"""How strongly two reports suggest one event, on a scale like log-odds: above zero, they do.

The weights are set by hand, since few coded texts say which of their events are the same.
"""

from collections.abc import Set
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from math import inf

from protestwire import lang
from protestwire.events.content import content_words, likeness
from protestwire.events.days import REACH, PossibleDays
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.schema.places import Place, vagueness

TOLD_APART = -inf
# Smaller tolls are often equal by chance.
TELLING_TOLL = 4
FOR_ALIKE_WORDS = 4.5
FOR_THE_SAME_TOLL = 1.5
FOR_THE_SAME_CLAIM = 0.8
FOR_A_FALLEN_TOLL = -1.2
FOR_THE_OTHER_SIDE = -3.0
# The coder sometimes tells one event as two. Other articles can outweigh that.
FOR_BEING_TOLD_TWICE = -3.0
# Sentences that give the article's own news.
LEAD = 1
# How much the days count after which an undated report comes, if it is a mention and if it is news.
DELAY_OF_A_MENTION, DELAY_OF_NEWS = 0.25, 1.5


@dataclass(frozen=True)
class _Weights:
    """A pair is what agreeing adds and what differing adds. Silence adds nothing."""

    # For one town and day, with nothing else known.
    start: float
    issues: tuple[float, float]
    forms: tuple[float, float]
    actors: tuple[float, float]
    targets: tuple[float, float]
    killed: tuple[float, float]
    # For each day between two reports, of which one gives no date.
    a_day_later: float


# A town has many protests in a day, but a day's rioting is one event whoever tells of which street.
_PROTESTS = _Weights(-0.4, (0.6, -1.5), (0.2, -0.2), (1.0, -2.4), (0.5, -0.2), (0.5, 0), -0.4)
_RIOTS = _Weights(1.2, (0.5, -1.0), (0.2, 0), (0.5, -0.2), (0.3, 0), (0.3, 0), -0.4)
_ATTACKS = _Weights(0.3, (0, 0), (0.3, -1.2), (0.5, -0.6), (0.7, -0.4), (0.2, -1.2), -0.7)
# Kinds that two papers may give to one event.
_OTHER_KIND = {
    frozenset({"demonstration", "group_clash"}): -0.5,
    frozenset({"demonstration", "industrial_action"}): -0.7,
    frozenset({"group_clash", "armed_militancy"}): -1.0,
    frozenset({"group_clash", "industrial_action"}): -2.0,
}
# By the vagueness of the vaguer place: a town, a region, a country or none.
_SAME_PLACE = (0.0, -0.9, -1.4, -2.2)
_OTHER_PLACE = (-0.6, -1.1, -1.6, -2.2)


@dataclass(frozen=True, slots=True)
class Profile:
    """A report, with what is compared worked out once."""

    report: Report
    days: PossibleDays
    is_riot: bool
    forms: frozenset[str]
    issues: frozenset[str]
    actors: frozenset[str]
    targets: frozenset[str]
    claims: frozenset[str]
    is_counter_protest: bool
    # It only recalls an event, which other articles will have told of.
    is_mention: bool
    # A name that the gazetteer lacks, where only its region is known.
    village: frozenset[str]

    @classmethod
    def of(cls, report: Report) -> "Profile":
        facts, language = report.facts, lang.default()
        opposing = _stems(*language.opposing_words)
        actors = _stems(*facts.participants, *facts.organisations)
        is_unruly = facts.kind != "armed_militancy" and {"riot", "clash"} & {*facts.forms}
        return cls(
            report,
            PossibleDays.of(facts),
            facts.kind == "group_clash" or bool(is_unruly),
            frozenset(facts.forms),
            frozenset(facts.issues) - {"other"},
            actors - opposing,
            _stems(*facts.targets),
            _stems(*facts.claims),
            not opposing.isdisjoint(actors),
            min(report.positions) >= LEAD or not (facts.size or facts.participants or facts.killed),
            _village(facts),
        )


def place_weight(one: Place | None, other: Place | None) -> float:
    """Of two that do not contradict each other."""
    is_same = one is other or bool(one and other and one.contains(other) and other.contains(one))
    return (_SAME_PLACE if is_same else _OTHER_PLACE)[max(vagueness(one), vagueness(other))]


def kinds_weight(one: str | None, other: str | None) -> float:
    if one == other or not one or not other:
        return 0
    return _OTHER_KIND.get(frozenset({one, other}), TOLD_APART)


def sameness(one: Profile, other: Profile, for_place: float) -> float | None:
    """None where their days alone part them, since a strike's other reports may yet link them."""
    if one.days.last < other.days.first - REACH or other.days.last < one.days.first - REACH:
        return None
    ours, theirs = one.report.facts, other.report.facts
    weights = _weights(one, other)
    if one.report.article_id == other.report.article_id:
        return _in_one_article(one, other, weights)
    if (for_days := _days_weight(one, other, weights)) is None:
        return None
    total = weights.start + for_place + for_days + _tolls_weight(one.report, other.report, weights)
    if ours.kind != theirs.kind:
        total += kinds_weight(ours.kind, theirs.kind)
    if weights is _PROTESTS and _are_opposed(one, other):
        total += FOR_THE_OTHER_SIDE
    return (
        total
        + _weigh(one.issues, other.issues, weights.issues)
        + _weigh(one.forms, other.forms, weights.forms)
        + _actors_weight(one, other, weights)
        + _weigh(one.targets, other.targets, weights.targets)
        + _weigh(one.claims, other.claims, (FOR_THE_SAME_CLAIM, 0))
        + _weigh(one.village, other.village, (0.9, -2.0))
        + _words_weight(one.report.words, other.report.words)
    )


def telling_toll(facts: Facts) -> int | None:
    return facts.killed if facts.killed and facts.killed >= TELLING_TOLL else None


def _weights(one: Profile, other: Profile) -> _Weights:
    if "armed_militancy" in (one.report.facts.kind, other.report.facts.kind):
        return _ATTACKS
    return _RIOTS if one.is_riot and other.is_riot else _PROTESTS


def _in_one_article(one: Profile, other: Profile, weights: _Weights) -> float:
    """The coder has told them apart, which holds as far as their fields bear it out."""
    ours, theirs = one.report.facts, other.report.facts
    are_dated = one.days.is_stated and other.days.is_stated
    is_one_riot = weights is _RIOTS and vagueness(ours.place) == vagueness(theirs.place) == 0
    sides = [
        _differ(one.actors, other.actors),
        _differ(one.targets, other.targets),
        bool(ours.killed and theirs.killed and ours.killed != theirs.killed),
        bool(ours.size and theirs.size and ours.size.low != theirs.size.low),
    ]
    if (
        (are_dated and ours.when != theirs.when)
        or one.is_counter_protest != other.is_counter_protest
        or _differ(one.village, other.village)
        or not set(one.report.positions).isdisjoint(other.report.positions)
        or (any(sides) and not is_one_riot)
    ):
        return TOLD_APART
    if (
        (ours.kind, ours.place) != (theirs.kind, theirs.place)
        or one.days.gap_to(other.days) > 0
        or _differ(one.issues, other.issues)
        or (_differ(one.forms, other.forms) and not is_one_riot)
    ):
        return FOR_BEING_TOLD_TWICE
    return 1.0


def _days_weight(one: Profile, other: Profile, weights: _Weights) -> float | None:
    ours, theirs = one.report.facts, other.report.facts
    if ours.status != "new":
        is_exact = ours.when and ours.when.precision == "day"
        return (0 if is_exact else -1.0) if ours.when == theirs.when else None
    if (gap := one.days.gap_to(other.days)) > 0:
        # What happens at night is given either day.
        has_same_toll = telling_toll(ours) and ours.killed == theirs.killed
        return -1.0 if gap == 1 and has_same_toll else None
    apart = abs(one.days.first - other.days.first)
    if one.days.runs_on and other.days.runs_on:
        return 0
    if one.days.runs_on or other.days.runs_on:
        if ours.kind != theirs.kind and apart > 1:
            # A march on the third day of a strike.
            return None
        return 0 if apart == 0 else weights.a_day_later
    if apart and one.days.is_stated != other.days.is_stated:
        # A morning paper tells of the day before.
        if apart == 1:
            return weights.a_day_later / 4
        apart -= 1
    later = max(one, other, key=lambda profile: profile.days.first)
    delay = min(apart, 2 + apart / 3) * (DELAY_OF_A_MENTION if later.is_mention else DELAY_OF_NEWS)
    return weights.a_day_later * delay


def _tolls_weight(one: Report, other: Report, weights: _Weights) -> float:
    if not one.facts.killed or not other.facts.killed:
        return 0
    if one.facts.killed == other.facts.killed and telling_toll(one.facts):
        return FOR_THE_SAME_TOLL
    # A toll rises as the days go on.
    (_, earlier), (_, later) = sorted(
        (report.published_on or date.min, report.facts.killed or 0) for report in (one, other)
    )
    return FOR_A_FALLEN_TOLL if earlier > 2 * later else weights.killed[later > 2 * earlier]


def _are_opposed(one: Profile, other: Profile) -> bool:
    if not one.actors.isdisjoint(other.actors):
        return False
    if one.is_counter_protest != other.is_counter_protest:
        return True
    # Strikers are often named after the firm that is their target.
    return bool(
        one.actors
        and other.actors
        and "labour" not in one.issues | other.issues
        and one.targets.isdisjoint(other.targets)
        and (one.targets & other.actors or other.targets & one.actors)
    )


def _actors_weight(one: Profile, other: Profile, weights: _Weights) -> float:
    """Two papers may pick out different members of one crowd."""
    weight = _weigh(one.actors, other.actors, weights.actors)
    if weight < 0 and (one.actors & other.report.words or other.actors & one.report.words):
        return weight / 3
    return weight


def _words_weight(one: Set[str], other: Set[str]) -> float:
    """A few words in common prove little, unless they are all there is."""
    if not (shared := len(one & other)):
        return 0
    trust = 1 if shared > 1 and one == other else shared / (shared + 2)
    return FOR_ALIKE_WORDS * likeness(one, other) * trust


def _weigh(one: Set[str], other: Set[str], weights: tuple[float, float]) -> float:
    return weights[one.isdisjoint(other)] if one and other else 0


def _differ(one: Set[str], other: Set[str]) -> bool:
    return bool(one and other) and one.isdisjoint(other)


@lru_cache(maxsize=4096)
def _stems(*names: str) -> frozenset[str]:
    language = lang.default()
    return content_words(names, language.generic_participants, language)


def _village(facts: Facts) -> frozenset[str]:
    if not facts.place or facts.place.precision != "region" or not facts.place_as_written:
        return frozenset()
    return _stems(facts.place_as_written) - _stems(facts.place.region or "")
