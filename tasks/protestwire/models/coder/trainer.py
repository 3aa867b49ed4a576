"""From coded texts to a saved coder."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from protestwire import lang
from protestwire.models import saved
from protestwire.models.coder.examples import Example
from protestwire.models.coder.fitting import fit_coder
from protestwire.models.coder.network import CoderNetwork
from protestwire.models.coder.recipe import CoderRecipe
from protestwire.models.coder.skimming import fit_skimming
from protestwire.models.coder.words import LONGEST_WINDOW, TITLE, WordTokeniser, read_sentences
from protestwire.models.encoders.base import Parts
from protestwire.models.encoders.bert import BertEncoder
from protestwire.models.network.device import within_gpu_memory
from protestwire.models.quantise import dequantise, quantise
from protestwire.models.serving import SCREEN, Serving
from protestwire.schema.coded import CodedText, Span
from protestwire.schema.labels import sentence_key

log = logging.getLogger(__name__)

# Validation F1 is flat from here to 0.45, and a higher one undercounts more.
LEAST_CONFIDENCE = 0.3


@within_gpu_memory()
def train_network(
    texts: Sequence[CodedText],
    folder: Path,
    recipe: CoderRecipe,
    start_from: Path | None,
    on_step: Callable[[int, int], None],
) -> None:
    """Saved after each epoch. Of a sentence model to start from, only the encoder is taken."""
    head, seen, former = Parts({"task": saved.CODER}), set(), None
    if start_from:
        former, packed, own_head = saved.read(start_from)
        pretrained = replace(packed, weights=dequantise(packed.weights))
        if former.task == saved.CODER:
            head, seen = own_head, saved.seen_sentences(start_from)
    else:
        pretrained = BertEncoder.prepare(recipe.encoder, LONGEST_WINDOW, ()).parts()
    # The blocks' own dropout keeps Keras from its fast attention, so the network adds its own.
    config = pretrained.config["config"] | {"dropout": 0.0, "dtype": recipe.precision}
    encoder = BertEncoder.restore(
        replace(pretrained, config=pretrained.config | {"config": config}), LONGEST_WINDOW
    )
    encoder.tune(recipe.tuned_layers)
    network = CoderNetwork(encoder, head.weights, recipe.seed)

    learnt = [text for text in texts if text.split == "train"]
    seen |= {sentence_key(s) for text in texts if text.split != "test" for s in text.sentences}
    record = {
        "recipe": asdict(recipe),
        "sentences": sum(len(text.sentences) for text in learnt),
        "texts": len(learnt),
        "languages": sorted({lang.get(text.language).code for text in learnt}),
        "data_checksum": _checksum(texts),
        "continued_from": former and former.version,
    }
    screen = fit_skimming(learnt, Serving.of(head).screen)
    files = {SCREEN: screen.to_bytes()} if screen else {}

    def save(epoch: int, loss: float) -> None:
        log.info("Epoch %d: mean loss %.1f", epoch, loss)
        parts = encoder.parts()
        saved.write(
            folder,
            replace(parts, weights=quantise(parts.weights, dither=former is not None)),
            Parts(head.config, files, network.head_weights()),
            seen,
            name=folder.name,
            max_tokens=LONGEST_WINDOW,
            threshold=LEAST_CONFIDENCE,
            predicts_kind=True,
            training={**record, "epoch_kept": epoch},
        )

    tokeniser = WordTokeniser(encoder.tokeniser.definition)
    fit_coder(network, tokeniser, _examples(learnt), recipe, on_step, save)


def _examples(texts: Sequence[CodedText]) -> list[Example]:
    examples = (
        Example(text, read_sentences(text.title, text.sentences), _place_names(text))
        for text in texts
    )
    return [example for example in examples if example.sentences]


def _place_names(text: CodedText) -> list[Span] | None:
    """spaCy teaches them. It needs capitals, which the coder then learns to do without."""
    whole = "".join(text.sentences)
    if whole.islower() or whole.isupper():
        return None
    found = lang.get(text.language).pipeline.find_entities([text.title or "", *text.sentences])
    return [
        Span(position, entity.start, entity.end, "where")
        for position, entities in enumerate(found, TITLE)
        for entity in entities
        if entity.label in ("GPE", "LOC")
    ] + [span for event in text.events for span in event.spans or () if span.role == "where"]


def _checksum(texts: Sequence[CodedText]) -> str:
    return hashlib.sha256("\n".join(sorted(map(repr, texts))).encode()).hexdigest()
