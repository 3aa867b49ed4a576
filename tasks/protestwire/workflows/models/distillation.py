"""A large model's labels for news, from which a small one can learn."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from protestwire import lang
from protestwire.errors import ProtestwireError
from protestwire.models import saved
from protestwire.models.classifier import Classifier
from protestwire.models.training import distilling
from protestwire.readers.articles import read_articles
from protestwire.readers.base import Article, ReadOptions, UnreadableFileError
from protestwire.readers.labelled.sentences import (
    read_sentences,
)
from protestwire.schema.labels import sentence_key
from protestwire.schema.progress import OnNotice, ProgressDisplay
from protestwire.settings import Settings
from protestwire.stages.registry import locate_model
from protestwire.text.display import count
from protestwire.text.sentences import split_sentences


def label_news(
    settings: Settings,
    news: Sequence[Path],
    teacher: str,
    most: int,
    avoided_files: Sequence[Path],
    seed: int,
    encoding: str | None,
    progress: ProgressDisplay,
    tell: OnNotice,
) -> Iterator[dict[str, Any]]:
    """Rows for `train`. None is of an article that shares a sentence with `avoided_files`."""
    folder = locate_model(teacher, settings)
    model = Classifier.as_set(folder, settings)
    if model.uses_context:
        raise ProtestwireError(
            "A teacher must read each sentence alone. Choose a head from A to D."
        )
    held_out = [row.text for file in avoided_files for row in read_sentences(file, encoding)]
    avoided = saved.seen_sentences(folder) | set(map(sentence_key, held_out))
    avoided |= {sentence_key(sentence) for text in held_out for sentence in _split(text)}
    articles = map(_split, _texts(news, encoding, saved.read_manifest(folder).languages, tell))
    sentences = distilling.choose(articles, avoided, model.serving.screen, most, seed)
    if not sentences:
        raise ProtestwireError("The news has no sentences that are new to the teacher.")

    with progress() as report:
        for text, answer in distilling.answers(model, sentences, partial(report, "Sentences")):
            label = {"label": int(answer.is_event), "soft_label": answer.probability}
            origin = {"kind": answer.kind, "split": "train", "labeller": model.version}
            yield {"sentence": text, **label, **origin}


def _split(text: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences([text], lang.default())[0]]


def _texts(
    files: Sequence[Path], encoding: str | None, languages: list[str], tell: OnNotice
) -> Iterator[str]:
    for file in files:
        rejected = 0
        try:
            for record in read_articles(file, ReadOptions(encoding=encoding)):
                if not isinstance(record, Article):
                    rejected += 1
                elif record.language in languages:
                    yield record.text
        except UnreadableFileError as error:
            raise ProtestwireError(f"Cannot read {file}: {error}.") from error
        if rejected:
            tell(f"{file}: passed over {count(rejected, 'bad record')}")
