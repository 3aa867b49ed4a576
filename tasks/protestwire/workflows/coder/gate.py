"""Coders on the user's test texts, and on general texts that show what one has forgotten."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from protestwire.coding.extraction import extract
from protestwire.events import scoring
from protestwire.events.scoring import FIGURES, f1_of
from protestwire.models import saved
from protestwire.models.coder.coder import Coder
from protestwire.models.evaluation import bootstrap
from protestwire.places.own import NO_OWN_PLACES, OwnPlaces
from protestwire.schema.categories import ROLES
from protestwire.schema.coded import CodedText
from protestwire.stages.registry import Located
from protestwire.store.models.evaluations import StoredEvaluation
from protestwire.workflows.coder import own_texts
from protestwire.workflows.coder.training import article_of
from protestwire.workflows.models.gate import Scores, judged, shortfall

# Each is one F1 over the counts of several figures, so that a rare field adds little noise.
MEASURES = {
    "strict": ["strict"],
    "fields": ["forms", "issues", "flags", "size", "casualties"],
    "spans": [f"{role} spans" for role in ROLES],
}
MOST_F1_LOST = 0.05
NO_TEST_SET = (
    "There is no test set of events. Check more events, one in five of which is held out, or add "
    "one with `protestwire events import --split test`."
)
NO_EVENTS = "has no new event. Confirm or correct some, besides rejecting."

# A row for each text and a column for each measure, of (right, coded, found).
Counts = NDArray[np.int64]


@dataclass
class CoderGate:
    texts: list[CodedText]
    own_places: OwnPlaces
    # By version.
    counted: dict[str, Counts] = field(default_factory=dict)

    @property
    def lack(self) -> str | None:
        return None if self.texts else NO_TEST_SET

    def unscored(self, current: Located, candidate: Located | None = None) -> StoredEvaluation:
        kept = [self.texts[at] for at in self._unseen_by(current, candidate or current)]
        result = StoredEvaluation(
            candidate.manifest.version if candidate else None,
            current.manifest.version,
            outcome="waiting",
            reason="",
            test_fingerprint=own_texts.fingerprint(kept) if kept else None,
            test_sentences=_coded_sentences(kept),
            test_articles=len(kept),
            seen_sentences=_coded_sentences(self.texts) - _coded_sentences(kept),
        )
        has_none = all(event.status != "new" for text in kept for event in text.events)
        return replace(result, reason=self.lack or shortfall(result, has_none, NO_EVENTS))

    def scores(self, model: Located, kept: list[int] | None = None) -> Scores:
        own, general = self._counts(model)
        total = own[kept or self._unseen_by(model)].sum(axis=0)
        macro = _macro_f1(total, self._has_fields)
        return {"macro_f1": float(macro), **_f1s(total), **_f1s(general.sum(axis=0), "general_")}

    def compare(self, candidate: Located, current: Located) -> StoredEvaluation:
        result = self.unscored(current, candidate)
        (new, new_general), (old, old_general) = self._counts(candidate), self._counts(current)
        forgotten = _fall(new_general, old_general, "general texts")
        if not result.reason:
            kept = self._unseen_by(candidate, current)
            scores = self.scores(candidate, kept), self.scores(current, kept)
            loss = forgotten or _fall(new[kept], old[kept], "your texts")
            result = judged(result, current, *scores, self._gain(new[kept], old[kept]), loss)
        if forgotten and (result.difference_low or 0) <= 0:
            return replace(result, outcome="rejected", reason=f"{result.reason} And {forgotten}.")
        return result

    @cached_property
    def _has_fields(self) -> bool:
        events = (event for text in self.texts for event in text.events)
        return any(event.forms or event.issues or event.flags or event.counts for event in events)

    def _gain(self, new: Counts, old: Counts) -> bootstrap.Difference:
        both = np.stack([new, old], axis=1)
        resampled = _macro_f1(bootstrap.resample(both), self._has_fields)
        low, high = bootstrap.interval(resampled[:, 0] - resampled[:, 1])
        after, before = _macro_f1(both.sum(axis=0), self._has_fields)
        return bootstrap.Difference(float(after - before), float(low), float(high), len(both))

    def _unseen_by(self, *located: Located) -> list[int]:
        seen = set().union(*(saved.seen_sentences(model.folder) for model in located))
        return [at for at, text in enumerate(self.texts) if not own_texts.is_among(text, seen)]

    def _counts(self, model: Located) -> tuple[Counts, Counts]:
        """On the user's texts, and on the general ones."""
        version = model.manifest.version
        if version not in self.counted:
            self.counted[version] = _count(model.folder, self.texts, self.own_places)
        return self.counted[version], _count_on_general(model.folder, version)


@lru_cache(8)
def _count_on_general(folder: Path, version: str) -> Counts:
    return _count(folder, own_texts.general(is_for_gate=True), NO_OWN_PLACES)


def _count(folder: Path, texts: Sequence[CodedText], own_places: OwnPlaces) -> Counts:
    reports = extract([article_of(text) for text in texts], Coder(folder), own_places)
    counts = scoring.score(texts, reports).counts
    columns = ([FIGURES.index(figure) for figure in some] for some in MEASURES.values())
    return np.stack([counts[:, some].sum(axis=1) for some in columns], axis=1)


def _macro_f1(counts: Counts, has_fields: bool) -> NDArray[np.float64]:
    """Strict F1 alone would not see that a coder has learnt issues or casualties."""
    return np.asarray(f1_of(counts)[..., : 1 + has_fields].mean(axis=-1))


def _f1s(total: Counts, prefix: str = "") -> Scores:
    return {
        f"{prefix}{name}_f1": float(f1) for name, f1 in zip(MEASURES, f1_of(total), strict=True)
    }


def _fall(new: Counts, old: Counts, where: str) -> str | None:
    after, before = f1_of(new.sum(axis=0)), f1_of(old.sum(axis=0))
    for name, now, then in zip(MEASURES, after, before, strict=True):
        if now < then - MOST_F1_LOST:
            return f"on {where} its {name} F1 is {now:.2f} against {then:.2f}"
    return None


def _coded_sentences(texts: Sequence[CodedText]) -> int:
    return sum(len(text.sentences) - len(text.unchecked) for text in texts)
