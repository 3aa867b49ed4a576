"""Training a model of any spec. The epoch that scores best on the validation split is kept."""

import logging
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.models import encoders, saved
from protestwire.models.classifier import ClassicalScorer, Scorer, predictions_of
from protestwire.models.encoders.base import Parts
from protestwire.models.evaluation.metrics import score
from protestwire.models.network.device import keep_keras_to, within_gpu_memory
from protestwire.models.network.features import Features
from protestwire.models.recipe import Recipe
from protestwire.models.training.finishing import finish
from protestwire.models.training.pruning import cut_to_size
from protestwire.schema.labels import LabelledSentence, fingerprint, in_reading_order, sentence_key
from protestwire.text.language import identify_language
from protestwire.text.splits import without_leaks

log = logging.getLogger(__name__)

THRESHOLD = 0.5
# Fewer sentences than this in a language are quotations or misreadings.
LANGUAGE_SHARE = 0.02
FEWEST_OF_A_KIND = 3

OnStep = Callable[[int, int], None]


def train(
    labelled: Sequence[LabelledSentence],
    recipe: Recipe,
    folder: Path,
    on_step: OnStep = lambda done, total: None,
    *,
    start_from: Path | None = None,
    cache: Path | None = None,
    is_plain: bool = False,
    device: str = "auto",
) -> None:
    """Save to `folder` after each better epoch, so an interrupted run leaves a usable model.

    `start_from` is a saved model to continue. `cache` keeps a frozen encoder's output for others.
    A plain network gets no 8-bit graph, calibration or screen.
    """
    recipe.require_extras()
    keep_keras_to(device, recipe)
    labelled = _without_leaks(labelled)
    if recipe.encoder and Path(recipe.encoder).exists() and not start_from:
        # A retraining looks for it from another working folder.
        recipe = replace(recipe, encoder=str(Path(recipe.encoder).resolve()))
    examples = _usable_split(labelled, "train", recipe)
    validation = _usable_split(labelled, "validation", recipe)
    data_checksum = fingerprint(examples + validation)
    if not _teaches_kinds(examples):
        examples = [replace(example, kind=None) for example in examples]
    keeper = _Keeper(folder, recipe, examples, validation, data_checksum)
    if start_from:
        manifest, packed, head = saved.read(start_from)
        _require_same_network(manifest, recipe)
        keeper.inherit(manifest, saved.seen_sentences(start_from))
    else:
        texts = [example.text for example in examples]
        family = encoders.encoder_class(recipe.family)
        # Packed at once, so that the head learns from the very weights that will be saved.
        packed, head = encoders.pack(family.prepare(recipe.encoder, recipe.max_tokens, texts)), None
    if recipe.layers or recipe.neurons:
        packed = cut_to_size(packed, recipe, [example.text for example in examples])

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".features-") as scratch:
        if recipe.is_classical:
            _fit_classical(keeper, packed, cache or Path(scratch), on_step)
        else:
            _fit_neural(keeper, packed, head, cache or Path(scratch), on_step)
    if not recipe.is_classical and not is_plain:
        finish(folder, examples, validation, keeper.answers, start_from)


@dataclass
class _Keeper:
    """Scores a model on the validation split, and saves it if it is the best yet."""

    folder: Path
    recipe: Recipe
    examples: list[LabelledSentence]
    validation: list[LabelledSentence]
    data_checksum: str

    def __post_init__(self) -> None:
        self._best = -1.0
        self._predicts_kind = any(example.kind for example in self.examples)
        self._languages = _languages(self.examples)
        self._seen = {sentence_key(row.text) for row in self.examples + self.validation}
        self._continued_from: str | None = None

    def inherit(self, manifest: saved.Manifest, seen: set[int]) -> None:
        self._predicts_kind |= manifest.predicts_kind
        self._languages = sorted({*self._languages, *manifest.languages})
        self._seen |= seen
        self._continued_from = manifest.version

    def offer(self, epoch: int, scorer: Scorer, parts: Callable[[], tuple[Parts, Parts]]) -> bool:
        answers = scorer([row.text for row in self.validation], in_reading_order(self.validation))
        scores = score(self.validation, predictions_of(answers, THRESHOLD, self._predicts_kind))
        log.info("Epoch %d: validation macro F1 %.4f", epoch, scores["macro_f1"])
        if scores["macro_f1"] <= self._best:
            return False
        self._best, self.answers = scores["macro_f1"], answers
        saved.write(
            self.folder,
            *parts(),
            self._seen,
            name=self.folder.name,
            max_tokens=self.recipe.max_tokens,
            threshold=THRESHOLD,
            predicts_kind=self._predicts_kind,
            training={
                "recipe": asdict(self.recipe),
                "sentences": len(self.examples),
                "languages": self._languages,
                "data_checksum": self.data_checksum,
                "continued_from": self._continued_from,
                "epoch_kept": epoch,
                "validation": scores,
            },
        )
        return True


def _fit_classical(keeper: _Keeper, packed: Parts, cache: Path, on_step: OnStep) -> None:
    from protestwire.models.baselines import classical

    recipe = keeper.recipe
    features = Features.unpack(packed, recipe, cache)
    log.info("Training %s on %d sentences", recipe.spec, len(keeper.examples))
    head = classical.fit(
        recipe.head,
        features.matrix([row.text for row in keeper.examples]),
        keeper.examples,
        features.matrix([row.text for row in keeper.validation]),
        keeper.validation,
        search=recipe.search,
        seed=recipe.seed,
        on_step=on_step,
    )
    keeper.offer(1, ClassicalScorer(features, head), lambda: (packed, head))


@within_gpu_memory()
def _fit_neural(
    keeper: _Keeper, packed: Parts, head: Parts | None, cache: Path, on_step: OnStep
) -> None:
    from protestwire.models.network.backend import keras, set_weights, weights_of
    from protestwire.models.network.neural import NeuralScorer
    from protestwire.models.training.fitting import fit

    recipe = keeper.recipe
    keras.utils.set_random_seed(recipe.seed)
    scorer = NeuralScorer(Features.unpack(packed, recipe, cache))
    variables = scorer.network.own_variables()
    if head:
        set_weights(variables, head.weights)

    def parts() -> tuple[Parts, Parts]:
        encoder = encoders.pack(scorer.features.encoder, dither=True) if recipe.is_tuned else packed
        return encoder, Parts(weights=weights_of(variables))

    sentences = len(keeper.examples)
    log.info("Training %s on %d sentences, on the %s", recipe.spec, sentences, scorer.device)
    fit(scorer, keeper.examples, on_step, lambda epoch: keeper.offer(epoch, scorer, parts))


def _require_same_network(manifest: saved.Manifest, recipe: Recipe) -> None:
    earlier = Recipe.of_model(manifest.training)
    if not earlier.can_continue:
        raise ProtestwireError(f"{manifest.name} ({earlier.spec}) can only be trained anew.")
    networks = {
        (one.family, Path(one.encoder).resolve(), one.pooling, one.head)
        for one in (earlier, recipe)
    }
    if len(networks) > 1:
        raise ProtestwireError(f"{manifest.name} is {earlier.spec}, so it can't be {recipe.spec}.")


def _without_leaks(labelled: Sequence[LabelledSentence]) -> list[LabelledSentence]:
    kept = without_leaks(labelled)
    if repeats := len(labelled) - len(kept):
        log.info("Left out %d sentences that repeat ones of a held-out split", repeats)
    return kept


def _usable_split(
    labelled: Sequence[LabelledSentence], split: str, recipe: Recipe
) -> list[LabelledSentence]:
    rows = [row for row in labelled if row.split == split]
    articles = [[rows[index] for index in article] for article in in_reading_order(rows)]
    if recipe.event_articles_only:
        articles = [article for article in articles if any(row.is_event for row in article)]
    if recipe.max_sentences and split == "train":
        articles = _sample(articles, recipe.max_sentences, recipe.seed)
    chosen = [row for article in articles for row in article]
    if len({row.is_event for row in chosen}) < 2:
        raise ProtestwireError(
            f"The {split} split needs both event and other sentences; it has {len(chosen)} "
            "sentences. Add labels, or set the `split` column."
        )
    if recipe.uses_context and split == "train" and len(articles) == len(chosen):
        raise ProtestwireError(
            f"Head {recipe.head} reads a sentence's neighbours, and these labels have none. "
            "Give each row its `article_id`, or choose another head."
        )
    return chosen


def _sample(
    articles: list[list[LabelledSentence]], sentences: int, seed: int
) -> list[list[LabelledSentence]]:
    """Whole articles, at random, until they hold enough sentences."""
    chosen = []
    for article in random.Random(seed).sample(articles, len(articles)):
        if sentences <= 0:
            break
        chosen.append(article)
        sentences -= len(article)
    return chosen


def _teaches_kinds(examples: Sequence[LabelledSentence]) -> bool:
    """With one kind to learn from, a model would call every event by it."""
    counts = Counter(example.kind for example in examples if example.kind)
    is_enough = sum(count >= FEWEST_OF_A_KIND for count in counts.values()) >= 2
    if counts and not is_enough:
        log.warning("Kinds are not learnt: two need %d labels each.", FEWEST_OF_A_KIND)
    return is_enough


def _languages(examples: Sequence[LabelledSentence]) -> list[str]:
    found = Counter(filter(None, (identify_language(example.text, None) for example in examples)))
    return sorted(code for code in found if found[code] >= LANGUAGE_SHARE * found.total())
