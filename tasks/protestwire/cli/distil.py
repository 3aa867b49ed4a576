"""`distil`."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import click

from protestwire.cli import options
from protestwire.cli.output import count, tell
from protestwire.errors import ProtestwireError


@click.command()
@click.argument("news", type=options.FILE, nargs=-1, required=True)
@click.option("--teacher", metavar="MODEL", required=True, help="The model that labels.")
@click.option("--sentences", "most", type=click.IntRange(min=1), default=20_000)
@click.option(
    "--except",
    "avoided_files",
    type=options.FILE,
    multiple=True,
    help="Leave out articles that share a sentence with this test set. May be repeated.",
)
@click.option("--seed", type=int, default=0)
@options.encoding
def distil(
    news: tuple[Path, ...],
    teacher: str,
    most: int,
    avoided_files: tuple[Path, ...],
    seed: int,
    encoding: str | None,
) -> None:
    """Print a large model's labels for sentences of NEWS, as JSON Lines for `train`.

    A small model that trains on them learns the teacher's probabilities.
    """
    from protestwire.cli.progress import progress
    from protestwire.models import distilling, saved
    from protestwire.models.classifier import Classifier
    from protestwire.models.labels import sentence_key
    from protestwire.readers.sentences import read_sentences
    from protestwire.stages.registry import locate_model

    folder = locate_model(teacher)
    model = Classifier.load(folder)
    if model.uses_context:
        raise ProtestwireError(
            "A teacher must read each sentence alone. Choose a head from A to D."
        )
    held_out = [row.text for file in avoided_files for row in read_sentences(file, encoding)]
    avoided = saved.seen_sentences(folder) | set(map(sentence_key, held_out))
    avoided |= {sentence_key(sentence) for text in held_out for sentence in _split(text)}
    articles = map(_split, _texts(news, encoding, saved.read_manifest(folder).languages))
    sentences = distilling.choose(articles, avoided, model.serving.screen, most, seed)
    if not sentences:
        raise ProtestwireError("The news has no sentences that are new to the teacher.")

    with progress() as report:
        for text, answer in distilling.answers(model, sentences, partial(report, "Sentences")):
            label = {"label": int(answer.is_event), "soft_label": answer.probability}
            origin = {"kind": answer.kind, "split": "train", "labeller": model.version}
            click.echo(json.dumps({"sentence": text, **label, **origin}))


def _split(text: str) -> list[str]:
    from protestwire.text.sentences import split_sentences

    return [text[start:end] for start, end in split_sentences([text])[0]]


def _texts(
    files: Sequence[Path], encoding: str | None, languages: list[str] | None
) -> Iterator[str]:
    from protestwire.readers.articles import read_articles
    from protestwire.readers.base import Article, ReadOptions, UnreadableFileError

    for file in files:
        rejected = 0
        try:
            for record in read_articles(file, ReadOptions(encoding=encoding)):
                if not isinstance(record, Article):
                    rejected += 1
                elif not languages or record.language in (None, *languages):
                    yield record.text
        except UnreadableFileError as error:
            raise ProtestwireError(f"Cannot read {file}: {error}.") from error
        if rejected:
            tell(f"{file}: passed over {count(rejected, 'bad record')}")
