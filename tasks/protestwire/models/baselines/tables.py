"""The thesis's Tables 4.2 and 4.3, and the models that they were chosen from."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import asdict

from protestwire.models.baselines.trials import Labels, Trial
from protestwire.models.evaluation.bootstrap import paired_difference
from protestwire.models.evaluation.fairness import with_copies_grouped
from protestwire.models.evaluation.metrics import score
from protestwire.models.recipe import Recipe
from protestwire.schema.tables import TextTable


def tables(trials: Sequence[Trial], tests: dict[str, Labels]) -> list[TextTable]:
    """Scores are macro F1 in percent. The validation split alone chooses the best."""
    names = _names(trials)
    headers = ["model", "sentences", "validation", *tests]

    def row(trial: Trial) -> list[str]:
        scores = [score(tests[test], trial.predictions[test])["macro_f1"] for test in tests]
        percents = (f"{100 * value:.1f}" for value in (trial.validation_f1, *scores))
        return [names[trial.recipe], f"{trial.sentences:,}", *percents]

    alone = _best((trial for trial in trials if not trial.recipe.uses_context), _approach)
    in_context = _best((trial for trial in trials if trial.recipe.uses_context), _approach)
    against = []
    for approach, with_context in in_context.items():
        if without := alone.get(approach):
            against += [row(without), row(with_context), _gain(with_context, without, tests)]
        else:
            against.append(row(with_context))
    found = [
        TextTable("Every model", headers, [row(trial) for trial in trials]),
        TextTable(
            "Table 4.2: the best of each approach, without context",
            headers,
            [row(trial) for trial in alone.values()],
        ),
        TextTable("Table 4.3: the best without context and the best with it", headers, against),
    ]
    return [table for table in found if table.rows]


def _approach(recipe: Recipe) -> Hashable:
    """Models of one approach differ only in their neural head and how it was optimised."""
    data = recipe.max_sentences, recipe.event_articles_only
    head = recipe.head if recipe.is_classical else None
    return recipe.family, recipe.encoder, recipe.tuned_layers, recipe.pooling, head, data


def _best(trials: Iterable[Trial], group: Callable[[Recipe], Hashable]) -> dict[Hashable, Trial]:
    best: dict[Hashable, Trial] = {}
    for trial in trials:
        key = group(trial.recipe)
        if key not in best or trial.validation_f1 > best[key].validation_f1:
            best[key] = trial
    return best


def _gain(with_context: Trial, without: Trial, tests: dict[str, Labels]) -> list[str]:
    cells = []
    for test, labelled in tests.items():
        gain = paired_difference(
            with_copies_grouped(labelled), with_context.predictions[test], without.predictions[test]
        )
        interval = f" [{100 * gain.low:+.1f}, {100 * gain.high:+.1f}]"
        cells.append(f"{100 * gain.difference:+.1f}{interval if gain.has_enough_articles else ''}")
    validation = f"{100 * (with_context.validation_f1 - without.validation_f1):+.1f}"
    return ["gain from context [95% interval]", "", validation, *cells]


def _names(trials: Sequence[Trial]) -> dict[Recipe, str]:
    """The spec, and whichever settings tell it from others of that spec."""
    names = {}
    for recipe in (trial.recipe for trial in trials):
        alike = [trial.recipe for trial in trials if trial.recipe.spec == recipe.spec]
        differing = [
            f"{setting}={value}"
            for setting, value in asdict(recipe).items()
            if any(getattr(other, setting) != value for other in alike)
        ]
        names[recipe] = " ".join([recipe.spec, *differing])
    return names
