"""Training a coder: its network on the train split, then its confidence on the validation split."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from protestwire import extras
from protestwire.coding import extraction
from protestwire.coding.article import EventArticle
from protestwire.coding.confidence import fit_confidence
from protestwire.errors import ProtestwireError
from protestwire.events import scoring
from protestwire.models import saved
from protestwire.models.coder.coder import Coder
from protestwire.models.coder.recipe import CoderRecipe
from protestwire.readers.labelled.coded import read_coded
from protestwire.schema.coded import CodedText
from protestwire.schema.outlets import Outlet
from protestwire.schema.progress import OnProgress
from protestwire.settings import Settings
from protestwire.workflows.models.training import folders_for_training

# Of right reports, and of wrong ones. With fewer, the former coder's weights are the safer.
FEWEST_FOR_CONFIDENCE = 50


def train_from_files(
    settings: Settings,
    files: Sequence[Path],
    name: str | None,
    start: str | None,
    recipe: CoderRecipe,
    on_progress: OnProgress,
) -> tuple[Path, saved.Manifest]:
    """Into a new folder of the home."""
    folder, start_from = folders_for_training(settings, name, start)
    texts = read_coded(files)
    return folder, train_coder(
        texts, folder, recipe, start_from=start_from, on_progress=on_progress
    )


def train_coder(
    texts: Sequence[CodedText],
    folder: Path,
    recipe: CoderRecipe,
    *,
    start_from: Path | None = None,
    on_progress: OnProgress = lambda step, done, total: None,
) -> saved.Manifest:
    extras.require(["train"], "Training a coder")
    if not any(event.sentences for t in texts if t.split == "train" for event in t.events):
        raise ProtestwireError(
            "No event in the train split lists its `sentences`, so there is nothing to learn from."
        )
    from protestwire.models.coder.trainer import train_network

    train_network(texts, folder, recipe, start_from, partial(on_progress, "Training steps"))
    if held_out := [text for text in texts if text.split == "validation"]:
        calibrate(folder, held_out)
    return saved.read_manifest(folder)


def calibrate(folder: Path, texts: Sequence[CodedText]) -> None:
    """Fit the coder's confidence, and record its scores."""
    articles = [article_of(text) for text in texts]
    predicted = extraction.predict(articles, Coder(folder))
    signed = [list(each) for each in map(extraction.signed_reports, articles, predicted)]
    signs, is_right = [], []
    for text, own in zip(texts, signed, strict=True):
        checked = [pair for pair in own if any(map(text.is_fully_coded, pair[0].positions))]
        signs += [some for _, some in checked]
        is_right += scoring.rightness(text, [report for report, _ in checked])

    manifest, _, head = saved.read(folder)
    weights = head.config.get("confidence", {})
    if min(sum(is_right), len(is_right) - sum(is_right)) >= FEWEST_FOR_CONFIDENCE:
        weights = fit_confidence(signs, is_right)
    kept = partial(extraction.sure_enough, weights=weights, least=manifest.threshold)
    scores = scoring.score(texts, list(map(kept, articles, signed)))
    figures = {f"{name}_f1": round(scores.f1(name), 4) for name in ("strict", "loose")}
    head = replace(head, config={**head.config, "confidence": weights})
    saved.amend(folder, head, {"validation": figures})


def article_of(text: CodedText) -> EventArticle:
    outlet = Outlet(text.source or "", text.outlet_country) if text.outlet_country else None
    return EventArticle(
        *(text.name, text.title, text.source, text.url, text.published_on, text.sentences),
        text.language,
        outlet,
    )
