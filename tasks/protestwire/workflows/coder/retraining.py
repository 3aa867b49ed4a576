"""From users' corrections and coded texts to a candidate coder in the registry."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from protestwire import extras
from protestwire.models import saved
from protestwire.models.coder.recipe import CoderRecipe
from protestwire.models.saved import CODER
from protestwire.schema.coded import CodedText
from protestwire.settings import Settings
from protestwire.stages import registry
from protestwire.store.database import Database
from protestwire.store.models import models, retrainings
from protestwire.text.display import count
from protestwire.workflows.coder import own_texts
from protestwire.workflows.coder.training import train_coder
from protestwire.workflows.models.candidates import OnStep, Skipped, make_candidate

FEWEST_TEXTS = 5
MOST_REPEATS = 6


@dataclass(frozen=True)
class Continuation:
    """General texts are learnt again beside the user's, so that the coder forgets nothing."""

    recipe: CoderRecipe
    fewest_replayed: int


USUAL = Continuation(CoderRecipe(epochs=2, learning_rate=5e-5), fewest_replayed=200)


@dataclass(frozen=True)
class CoderPlan:
    own: Sequence[CodedText]
    replayed: Sequence[CodedText]
    recipe: CoderRecipe
    start_from: Path
    foundation_sentences: int
    description: str

    @property
    def fingerprint(self) -> str:
        return own_texts.fingerprint(self.own)

    def train(self, folder: Path, settings: Settings, on_step: OnStep) -> None:
        learnt = [text for text in self.own if text.split == "train"]
        # A few texts among hundreds would leave no mark. Each repeat is augmented anew.
        repeats = min(max(len(self.replayed) // (2 * len(learnt)), 1), MOST_REPEATS)
        train_coder(
            [*self.own, *learnt * (repeats - 1), *self.replayed],
            folder,
            self.recipe,
            start_from=self.start_from,
            on_progress=lambda _, done, total: on_step(done, total),
        )
        once = [*learnt, *self.replayed]
        sizes = {"texts": len(once), "sentences": sum(len(text.sentences) for text in once)}
        saved.amend(folder, saved.read(folder)[2], sizes)


def plan(database: Database, how: Continuation = USUAL) -> CoderPlan | Skipped:
    with database.transaction() as cursor:
        own = list(filter(_can_teach, own_texts.in_use(cursor, ("train", "validation"))))
        latest = retrainings.latest(cursor, CODER)
    size = sum(text.split == "train" for text in own)
    if size < FEWEST_TEXTS:
        return Skipped(
            f"The coder has {size} of the {FEWEST_TEXTS} texts needed to learn from. Check events "
            "on their pages, or add coded texts with `protestwire events import`."
        )
    texts_now = own_texts.fingerprint(own)
    if latest and latest[1] == texts_now:
        return Skipped(f"There are no new checks or coded texts since {latest[0]} was trained.")
    extras.require(["train"], "Training a coder")
    current = registry.incumbent(database, CODER)
    with database.transaction() as cursor:
        foundation = registry.foundation_of(cursor, current.manifest)
    general = own_texts.general(is_for_gate=False)
    wanted = min(max(how.fewest_replayed, size), len(general))
    replayed = random.Random(texts_now).sample(general, wanted)
    description = (
        f"Training a coder on {count(size, 'text')} of yours and {wanted:,} general ones, "
        f"continuing from {current.manifest.version}"
    )
    return CoderPlan(own, replayed, how.recipe, current.folder, foundation, description)


def retrain(
    database: Database, how: Continuation = USUAL, on_step: OnStep = lambda done, total: None
) -> models.Model | Skipped:
    return make_candidate(database, CODER, lambda: plan(database, how), on_step)


def _can_teach(text: CodedText) -> bool:
    """A plain list of events does not say which words tell of them. It can fit confidence."""
    return text.split != "train" or not text.events or any(one.sentences for one in text.events)
