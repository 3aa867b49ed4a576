"""The checks that count, and what they cover."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from protestwire.errors import ProtestwireError
from protestwire.estimation import design
from protestwire.estimation.design import UNREAD, Turn
from protestwire.estimation.difference import Stratum
from protestwire.estimation.sharing import checked_shares
from protestwire.schema.fields import FILTERS
from protestwire.schema.filters import NO_SCOPE, Filters
from protestwire.schema.tables import Cells
from protestwire.store.database import Cursor
from protestwire.store.estimates import frames, samples, shares
from protestwire.store.estimates.samples import Sample
from protestwire.text.display import count
from protestwire.workflows.estimates.sampling import NO_SAMPLE

# Those that ask of other tables, and that a frame can still answer.
_FRAMED_FILTERS = ("source", "text")

GroupShares = list[tuple[list[Cells], float]]


class NoEstimate(ProtestwireError):
    """There is no sample, too little of it is checked, or it cannot speak to what is asked."""


@dataclass(frozen=True)
class CheckedArticle:
    article_id: str
    stratum: Stratum
    found: GroupShares
    true: GroupShares


@dataclass(frozen=True)
class Evidence:
    """What one sample gives. It has no strata if too little of it is checked."""

    sample: Sample
    earlier: list[int]
    strata: dict[str, Stratum]
    # The turns that count, skipped ones too.
    turns: Sequence[Turn]

    @classmethod
    def of(cls, sample: Sample, earlier: Sequence[Sample]) -> "Evidence":
        turns = design.counted(sample.queue)
        lacking = design.lacking(sample.sizes, turns)
        checked = Counter(turn.stratum for turn in turns if turn.is_checked)
        strata = {
            name: Stratum(sample.sample_id, name, size, checked[name])
            for name, size in sample.sizes.items()
            if name not in lacking and lacking <= {UNREAD}
        }
        return cls(sample, [one.sample_id for one in earlier], strata, turns)

    @property
    def covered(self) -> int:
        return sum(stratum.size for stratum in self.strata.values())

    @property
    def checked(self) -> int:
        return sum(stratum.checked for stratum in self.strata.values())

    def articles(self, cursor: Cursor, by: Sequence[str], filters: Filters) -> list[CheckedArticle]:
        number = self.sample.sample_id
        stratum_of = {
            turn.article_id: self.strata[turn.stratum]
            for turn in self.turns
            if turn.is_checked and turn.stratum in self.strata
        }
        found = shares.found_shares(cursor, number, [*stratum_of])
        checks = shares.checked_events(cursor, number, self.earlier, [*stratum_of])
        tellers = set(checks).union(*(event.articles for event in chain(*checks.values())))
        true = checked_shares(checks, shares.found_events(cursor, number, tellers))
        as_found = shares.framed_groups(cursor, number, chain(*found.values()), by, filters)
        as_checked = shares.checked_groups(cursor, chain(*true.values()), by, filters)
        return [
            CheckedArticle(
                article_id,
                stratum,
                [(as_found[key], share) for key, share in found[article_id].items()],
                [(as_checked[key], share) for key, share in sorted(true[article_id].items())],
            )
            for article_id, stratum in stratum_of.items()
        ]

    def notes(self) -> list[str]:
        sample, name = self.sample, f"Sample {self.sample.sample_id}"
        said = [
            f"{name}, drawn on {sample.drawn_on}, covers "
            f"{count(self.covered, 'article')} with {self.checked:,} checked."
            if self.strata
            else f"{name} has too few checks to speak for its {count(sample.size, 'article')}: "
            f"{sample.checked:,} of the {len(sample.queue):,} in its queue. Check more of them "
            "from the page Samples."
        ]
        if self.strata and (unread := sample.size - self.covered):
            said.append(
                f"It leaves out {count(unread, 'article')} that no model read, as for their "
                "language, since too few of those are checked."
            )
        if removed := sample.articles - sample.size:
            said.append(f"It has lost {count(removed, 'article')} that were forgotten or replaced.")
        reached = Counter(turn.stratum for turn in self.turns)
        if skipped := [t for t in self.turns if t.stratum in self.strata and not t.is_checked]:
            weight = sum(sample.sizes[turn.stratum] / reached[turn.stratum] for turn in skipped)
            said.append(
                f"People skipped {len(skipped):,} of its articles, which stand for {weight:,.0f}. "
                "The estimate takes those to be like the checked ones, and is biased if not."
            )
        if ahead := sum(turn.is_checked for turn in sample.queue[len(self.turns) :]):
            said.append(
                f"{ahead:,} of its checks will count once the articles before them in the queue "
                f"are checked: at most {design.MOST_SKIPPED:.0%} may be skipped."
            )
        return said


def gather(cursor: Cursor, sample_id: int | None = None) -> list[Evidence]:
    """Of that sample, or the newest, and of the earlier ones that it carries on."""
    if not (series := samples.series(cursor, sample_id)):
        if sample_id is not None and (newest := samples.series(cursor)):
            raise ProtestwireError(
                f"There is no sample {sample_id}. The newest is {newest[-1].sample_id}."
            )
        raise NoEstimate(NO_SAMPLE)
    return [Evidence.of(sample, series[:at]) for at, sample in enumerate(series)]


def usable(series: list[Evidence], by: Sequence[str], filters: Filters) -> list[Evidence]:
    for name in by:
        if name not in shares.FRAMED_GROUPINGS:
            raise NoEstimate(
                f"Validated counts cannot be by {name}: a sample keeps neither the articles' "
                "words nor your own variables."
            )
    for name, one in FILTERS.items():
        if filters.values_of(name) and not one.column and name not in _FRAMED_FILTERS:
            raise NoEstimate(_refusal(name, filters))
    if found := [evidence for evidence in series if evidence.strata]:
        return found
    raise NoEstimate(" ".join(note for evidence in series for note in evidence.notes()))


def _refusal(name: str, filters: Filters) -> str:
    reason = (
        "a sample keeps none of your own variables"
        if name == "where"
        else "checking a sample changes which events pass it"
    )
    refused = f"Validated counts cannot take the filter {name}, since {reason}."
    if not (filters.scope and name in filters.scope.filters.given):
        return f"{refused} Leave it out."
    return (
        f"{refused} The scope {filters.scope} has it. Choose the scope {NO_SCOPE!r} and give "
        "the other filters, or save a scope without it."
    )


def uncovered(cursor: Cursor, series: list[Evidence]) -> list[str]:
    """It reads every article's id."""
    if later := frames.uncovered(cursor, [one.sample.sample_id for one in series]):
        return [
            f"Not covered: {count(later, 'article')} that came after sample "
            f"{series[-1].sample.sample_id}. A further sample takes those in, and keeps all checks."
        ]
    return []
