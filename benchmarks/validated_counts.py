"""How often the 95% interval of a validated count covers the truth, on invented archives.

Usage: python benchmarks/validated_counts.py [ARCHIVES], with 100 samples of each (20 by default).

The coder errs differently in each of three countries. A simulated person checks each sample through
the product's own order, shares and intervals. As in the queue, they put right only the article at
hand, and know nothing of other articles in which an event was missed. Everything is seeded.
"""

import random
import statistics
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import count

from protestwire.estimation import design, difference
from protestwire.estimation.difference import Estimate, Stratum
from protestwire.estimation.sharing import CheckedEvent, FoundEvent, checked_shares

ALL = "all"


@dataclass(frozen=True)
class Coder:
    """Its chances of error in one country."""

    # Of the archive's events.
    part: float
    # An event in all its articles; and else in any one of them.
    misses: float
    overlooks: float
    # False events for each true one.
    invents: float
    # It gives a report to the next country; keeps it from its event; joins two events.
    misplaces: float
    repeats: float
    joins: float


CODERS = {
    "inflated": Coder(0.45, 0.05, 0.05, invents=0.5, misplaces=0.03, repeats=0.15, joins=0.01),
    "deflated": Coder(0.35, 0.3, 0.15, invents=0.05, misplaces=0.12, repeats=0.03, joins=0.05),
    "noisy": Coder(0.2, 0.15, 0.1, invents=0.2, misplaces=0.06, repeats=0.06, joins=0.03),
}


@dataclass(frozen=True)
class Scenario:
    articles: int = 20_000
    events: int = 1_500
    checked: int = 400
    # Of the articles whose event is missed, those that the sentence model finds unlikely too.
    hidden: float = 0.1
    # It scales the coder's errors, but for the missed events.
    sloppiness: float = 1


SCENARIOS = {
    "400 of 20,000 articles": Scenario(),
    "200 of 20,000": Scenario(checked=200),
    "1,600 of 20,000": Scenario(checked=1_600),
    "150 of 600": Scenario(600, 100, 150),
    "800 of 200,000, few events": Scenario(200_000, 4_000, 800),
    "400 of 20,000, a precise coder, half hidden": Scenario(hidden=0.5, sloppiness=0.1),
}


@dataclass
class Archive:
    truth: Counter[str] = field(default_factory=Counter)
    strata: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    found: dict[str, list[FoundEvent]] = field(default_factory=lambda: defaultdict(list))
    # What a check of each article would leave.
    checks: dict[str, list[CheckedEvent]] = field(default_factory=lambda: defaultdict(list))


def invent(scenario: Scenario, chance: random.Random) -> Archive:
    archive, numbers, sloppy = Archive(), count(), scenario.sloppiness
    pool = [str(number) for number in range(scenario.articles)]
    # Drawn with replacement from a few, so that some articles tell of several events.
    newsy = pool[: min(len(pool), 6 * scenario.events)]
    doubtful = set()

    def articles(mean_more: float) -> list[str]:
        return chance.sample(newsy, min(8, 1 + int(chance.expovariate(1 / mean_more))))

    def new_event(country: str) -> FoundEvent:
        day = date(2020, 1, 1) + timedelta(chance.randrange(730))
        return FoundEvent(f"e{next(numbers)}", country, day)

    def report(article: str, event: FoundEvent, is_right: bool) -> None:
        if event not in archive.found[article]:
            archive.found[article].append(event)
        if chance.random() < (0.25 if is_right else 0.65):
            doubtful.add(article)

    countries = list(CODERS)
    for (country, coder), wrong in zip(CODERS.items(), countries[1:] + countries[:1], strict=True):
        size = round(coder.part * scenario.events)
        previous: FoundEvent | None = None
        previous_checks: list[set[str]] = []
        archive.truth.update({country: size, ALL: size})
        for _ in range(size):
            event = coded = new_event(country)
            if previous and chance.random() < sloppy * coder.joins:
                event, coded = replace(event, day=previous.day), previous
            # The more articles tell of it, the less likely is it missed in all.
            tellers = articles(1)
            is_missed = chance.random() < coder.misses ** len(tellers)
            visible: set[str] = set()
            joined: set[str] = set()
            for article in () if is_missed else tellers:
                own = replace(event, event_id=f"e{next(numbers)}")
                if chance.random() < coder.overlooks:
                    continue
                if chance.random() < sloppy * coder.misplaces:
                    report(article, replace(own, country_code=wrong), False)
                else:
                    told = own if chance.random() < sloppy * coder.repeats else coded
                    report(article, told, told == event)
                    (joined if told == previous else visible).add(article)
            # A checker reads one article: those of the other event see no fault in the join.
            for known in previous_checks:
                known |= joined
            previous, previous_checks = event, []
            for article in tellers:
                is_alone = article in joined or not visible
                event_id = f"e{next(numbers)}" if is_alone else event.event_id
                known = {article} if is_alone else visible | {article}
                checked = CheckedEvent(event_id, country, event.day, str(next(numbers)), known)
                archive.checks[article].append(checked)
                previous_checks.append(known)
        for _ in range(round(sloppy * coder.invents * size)):
            event = new_event(country)
            for article in articles(0.5):
                report(article, event, False)

    for article in pool:
        if article in archive.found:
            stratum = "doubtful" if article in doubtful else "sure"
        else:
            seen = 1 - scenario.hidden
            missed = (0.7 * seen, 0.3 * seen, scenario.hidden)
            weights = missed if article in archive.checks else (0.04, 0.1, 0.86)
            (stratum,) = chance.choices(("uncounted", "possible", "unlikely"), weights)
        archive.strata[stratum].append(article)
    return archive


def raw_counts(archive: Archive) -> Counter[str]:
    events = {event for some in archive.found.values() for event in some}
    return Counter(group for event in events for group in (str(event.country_code), ALL))


class Study:
    """Samples of one archive."""

    def __init__(self, archive: Archive, checked: int) -> None:
        sizes = {name: len(articles) for name, articles in archive.strata.items()}
        taken = Counter(design.order(sizes, checked))
        self.strata = [Stratum(1, name, size, taken[name]) for name, size in sizes.items()]
        self.archive, self.raw = archive, raw_counts(archive)
        self.tellers = Counter(event for some in archive.found.values() for event in some)

    def estimates(self, chance: random.Random) -> dict[str, Estimate | None]:
        """From a new sample."""
        archive, total = self.archive, self.raw[ALL]
        drawn = {
            article: stratum
            for stratum in self.strata
            for article in chance.sample(archive.strata[stratum.name], stratum.checked)
        }
        checks = {article: archive.checks.get(article, []) for article in drawn}
        country = {event.row: event.country_code for some in checks.values() for event in some}
        tally: difference.Tally[str] = difference.Tally()
        for article, shares in checked_shares(checks, archive.found).items():
            found = archive.found.get(article, ())
            tally.add(
                drawn[article],
                [((str(one.country_code), ALL), 1 / self.tellers[one]) for one in found],
                [((str(country[row]), ALL), share) for row, share in shares.items()],
            )
        return {
            group: difference.estimate(self.raw[group], tally.pairs(group), self.strata, total)
            for group in archive.truth
        }


@dataclass(frozen=True)
class Trial:
    truth: int
    raw: int
    estimate: Estimate

    @property
    def covers(self) -> bool:
        return self.estimate.low <= self.truth <= self.estimate.high


def simulate(scenario: Scenario, archives: int, samples: int) -> dict[str, list[Trial]]:
    """By group, without the samples that have too few of its articles."""
    trials: dict[str, list[Trial]] = {group: [] for group in (ALL, *CODERS)}
    for seed in range(archives):
        chance = random.Random(seed)
        study = Study(invent(scenario, chance), scenario.checked)
        for _ in range(samples):
            for group, found in study.estimates(chance).items():
                if found:
                    trials[group].append(Trial(study.archive.truth[group], study.raw[group], found))
    return trials


def main(archives: str = "20") -> None:
    print("Coverage; then over the truth: raw, corrected, and half the interval's width")
    for name, scenario in SCENARIOS.items():
        print(name)
        for group, trials in simulate(scenario, int(archives), 100).items():
            coverage = statistics.fmean(trial.covers for trial in trials)
            raw = statistics.fmean(trial.raw / trial.truth for trial in trials)
            corrected = statistics.fmean(trial.estimate.count / trial.truth for trial in trials)
            width = statistics.fmean((t.estimate.high - t.estimate.low) / t.truth for t in trials)
            figures = f"{coverage:.1%}  {raw:.2f}  {corrected:.3f}  {width / 2:.2f}"
            print(f"  {group:9} {figures}  ({len(trials)} intervals)", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
