"""Training a grid of models on the same labels, and tabling their scores."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from protestwire import extras
from protestwire.errors import ProtestwireError
from protestwire.models.baselines.grid import read_grid
from protestwire.models.baselines.tables import tables
from protestwire.models.baselines.trials import Trials
from protestwire.readers.labelled.sentences import (
    read_labelled,
)
from protestwire.schema.labels import LabelledSentence, sentence_key
from protestwire.schema.progress import OnNotice, ProgressDisplay
from protestwire.schema.tables import TextTable
from protestwire.settings import Settings
from protestwire.text.display import count
from protestwire.workflows.models.training import labels_to_learn

Tests = dict[str, Sequence[LabelledSentence]]


def compare_grid(
    settings: Settings,
    grid: Path,
    files: Sequence[Path],
    test_files: Sequence[Path],
    folder: Path | None,
    encoding: str | None,
    progress: ProgressDisplay,
    tell: OnNotice,
) -> tuple[list[TextTable], int]:
    """Returns the tables and the number of models that failed. Each model has its own progress."""
    recipes = read_grid(grid)
    extras.require([extra for recipe in recipes for extra in recipe.extras], "This comparison")
    labelled = labels_to_learn(files, encoding, settings)
    tests = _tests(labelled, test_files, encoding)
    labelled = _without_test_sentences(labelled, tests, tell)
    trials = Trials(folder or settings.in_home("comparison"), labelled, tests, settings.device)
    for name, rows in tests.items():
        if any(recipe.uses_context for recipe in recipes) and not any(r.article for r in rows):
            tell(f"Warning: {name} names no articles, so context models see no neighbours there.")
    finished = []
    for number, recipe in enumerate(recipes, start=1):
        tell(f"Model {number} of {len(recipes)}: {recipe.spec}")
        try:
            with progress() as report:
                finished.append(trials.run(recipe, partial(report, "Training steps")))
            tell(f"Kept in {finished[-1].model}")
        except ProtestwireError as error:
            tell(f"Left out: {error}")
    return list(tables(finished, tests)), len(recipes) - len(finished)


def _tests(
    labelled: Sequence[LabelledSentence], files: Sequence[Path], encoding: str | None
) -> Tests:
    held_out = [row for row in labelled if row.split == "test"]
    tests: Tests = {"test": held_out} if held_out else {}
    for file in files:
        rows = read_labelled(file, encoding)
        if not rows:
            raise ProtestwireError(f"{file} has no sentences to score.")
        tests[str(file) if file.stem in tests else file.stem] = rows
    return tests


def _without_test_sentences(
    labelled: Sequence[LabelledSentence], tests: Tests, tell: OnNotice
) -> list[LabelledSentence]:
    scored = {sentence_key(row.text) for rows in tests.values() for row in rows}
    kept = [row for row in labelled if row.split == "test" or sentence_key(row.text) not in scored]
    if repeats := len(labelled) - len(kept):
        tell(f"Left out of training: {count(repeats, 'sentence')} that a test set has too.")
    return kept
