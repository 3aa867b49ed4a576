"""`compare`."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from protestwire import settings
from protestwire.cli import options
from protestwire.cli.output import count, print_csv, print_table, say, tell
from protestwire.cli.train import labels_to_learn
from protestwire.errors import ProtestwireError
from protestwire.models.labels import LabelledSentence, sentence_key

Tests = dict[str, Sequence[LabelledSentence]]


@click.command()
@click.argument("grid", type=options.FILE)
@click.argument("labels", type=options.FILE, nargs=-1)
@click.option(
    "--test",
    "test_files",
    type=options.FILE,
    multiple=True,
    help="Also score on every sentence of this file. May be repeated.",
)
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where models and results are kept.  [default: comparison/ in the home]",
)
@click.option("--csv", "as_csv", is_flag=True, help="Print every model's scores as CSV.")
@options.encoding
def compare(
    grid: Path,
    labels: tuple[Path, ...],
    test_files: tuple[Path, ...],
    folder: Path | None,
    as_csv: bool,
    encoding: str | None,
) -> None:
    """Train the models of a TOML file, and print the thesis's Tables 4.2 and 4.3.

    Without LABELS, on the labels in the database. Run it again to resume.
    """
    from protestwire.cli.progress import progress
    from protestwire.comparison.grid import read_grid
    from protestwire.comparison.tables import tables
    from protestwire.comparison.trials import Trials

    recipes = read_grid(grid)
    labelled = labels_to_learn(labels, encoding)
    tests = _tests(labelled, test_files, encoding)
    labelled = _without_test_sentences(labelled, tests)
    folder = folder or settings.home() / "comparison"
    trials, finished = Trials(folder, labelled, tests), []
    for name, rows in tests.items():
        if any(recipe.uses_context for recipe in recipes) and not any(r.article for r in rows):
            tell(f"Warning: {name} names no articles, so context models see no neighbours there.")
    for number, recipe in enumerate(recipes, start=1):
        tell(f"Model {number} of {len(recipes)}: {recipe.spec}")
        try:
            with progress() as report:
                finished.append(trials.run(recipe, partial(report, "Training steps")))
            tell(f"Kept in {finished[-1].model}")
        except ProtestwireError as error:
            tell(f"Left out: {error}")

    for table in tables(finished, tests):
        if as_csv:
            print_csv(table.headers, table.rows, verbatim=False)
            break
        say(f"\n{table.title} (macro F1, %)")
        print_table(table.headers, table.rows)
    if failed := len(recipes) - len(finished):
        raise ProtestwireError(f"{count(failed, 'model')} could not be trained; see above.")


def _tests(
    labelled: Sequence[LabelledSentence], files: Sequence[Path], encoding: str | None
) -> Tests:
    from protestwire.readers.sentences import read_labelled

    held_out = [row for row in labelled if row.split == "test"]
    tests: Tests = {"test": held_out} if held_out else {}
    for file in files:
        rows = read_labelled(file, encoding)
        if not rows:
            raise ProtestwireError(f"{file} has no sentences to score.")
        tests[str(file) if file.stem in tests else file.stem] = rows
    return tests


def _without_test_sentences(
    labelled: Sequence[LabelledSentence], tests: Tests
) -> list[LabelledSentence]:
    scored = {sentence_key(row.text) for rows in tests.values() for row in rows}
    kept = [row for row in labelled if row.split == "test" or sentence_key(row.text) not in scored]
    if repeats := len(labelled) - len(kept):
        tell(f"Left out of training: {count(repeats, 'sentence')} that a test set has too.")
    return kept
