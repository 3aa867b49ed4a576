"""A report's figures as tables of text, the same on the terminal and on the page."""

from protestwire.models.evaluation.breakdown import Breakdown, ScoreInterval
from protestwire.models.evaluation.confusion import MEASURES, ROWS
from protestwire.models.evaluation.figures import Evaluation, Kinds
from protestwire.reports.evaluation import Comparison, EvaluationReport
from protestwire.schema.tables import TextTable

LONGEST_NAME = 40
NOTHING = "-"


def summary(evaluation: Evaluation) -> str:
    seen = evaluation.seen_sentences
    return (
        f"{_count(evaluation.sentences, 'sentence')} ({evaluation.events:,} labelled event) "
        f"of {_count(evaluation.articles, 'article')}"
        + (", weighted by stratum" if evaluation.is_weighted else "")
        + (f", without {seen:,} seen in training" if seen else "")
    )


def tables(report: EvaluationReport, most_groups: int) -> list[TextTable]:
    evaluation = report.evaluation
    return [
        _scores(evaluation),
        _baselines(evaluation),
        *([_kinds(evaluation.kinds)] if evaluation.kinds else []),
        *(_groups(field, each, most_groups) for field, each in evaluation.breakdowns.items()),
        *([_comparison(report, report.against)] if report.against else []),
    ]


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _scores(evaluation: Evaluation) -> TextTable:
    sizes = (evaluation.sentences - evaluation.events, evaluation.events, evaluation.sentences)
    rows = [
        [
            row.replace("_", "-"),
            *(_figure(evaluation.scores[row][m]) for m in MEASURES),
            f"{size:,}",
        ]
        for row, size in zip(ROWS, sizes, strict=True)
    ]
    title = "Scores" if evaluation.macro_f1.low is None else "Scores, with 95% intervals"
    note = (
        f"{_count(evaluation.confusion['false_positives'], 'false alarm')}, "
        f"{_count(evaluation.confusion['false_negatives'], 'missed event')}."
    )
    return TextTable(title, ["class", "precision", "recall", "F1", "sentences"], rows, note)


def _baselines(evaluation: Evaluation) -> TextTable:
    rows = [
        [name, *(_figure(scores["macro"][m]) for m in MEASURES), _figure(scores["event"]["f1"])]
        for name, scores in (
            ("always non-event", evaluation.baselines["always_non_event"]),
            ("always event", evaluation.baselines["always_event"]),
        )
    ]
    headers = ["baseline", "macro precision", "macro recall", "macro F1", "event F1"]
    return TextTable("Constant baselines", headers, rows)


def _kinds(kinds: Kinds) -> TextTable:
    rows = [
        [kind, *map(_figure, (score.precision, score.recall, score.f1)), f"{score.sentences:,}"]
        for kind, score in kinds.scores.items()
    ]
    note = (
        f"Kind accuracy {kinds.accuracy:.3f}, on {_count(kinds.sentences, 'event')} "
        "found whose label has a kind."
    )
    return TextTable("Kinds", ["kind", "precision", "recall", "F1", "sentences"], rows, note)


def _groups(field: str, breakdown: Breakdown, most: int) -> TextTable:
    shown = breakdown.groups[:most]
    rows = [
        [
            shortened(group.name or "(not given)", LONGEST_NAME),
            *(f"{number:,}" for number in (group.articles, group.sentences, group.events)),
            *map(_figure, (group.accuracy, group.event_f1, group.macro_f1)),
        ]
        for group in shown
    ]
    notes = []
    if len(breakdown.groups) > most:
        notes.append(f"These are the {most} largest of {len(breakdown.groups):,}; --json has all.")
    if breakdown.averaged_groups > 1:
        notes.append(
            f"Plain average over the {breakdown.averaged_groups:,} with both classes: macro F1 "
            f"{breakdown.average_macro_f1:.3f}, event F1 {breakdown.average_event_f1:.3f}."
        )
    if any(group.macro_f1 is None for group in shown):
        notes.append(f"A {field} with one class has no F1.")
    if any(group.macro_f1 and group.macro_f1.low is None for group in shown):
        notes.append("Where there is no interval, there are too few articles for one.")
    headers = [field, "articles", "sentences", "events", "accuracy", "event F1", "macro F1"]
    return TextTable(f"By {field}", headers, rows, "\n".join(notes))


def _comparison(report: EvaluationReport, against: Comparison) -> TextTable:
    paired = against.difference
    difference = f"{paired.difference:+.3f}"
    if not paired.has_enough_articles:
        verdict = "There are too few articles to say which model is better."
    else:
        difference += f" [{paired.low:+.3f}, {paired.high:+.3f}]"
        if paired.low <= 0 <= paired.high:
            verdict = "The interval includes 0: these labels do not show which model is better."
        else:
            verdict = f"{report.model if paired.low > 0 else against.model} is better."
    rows = [
        [report.model, _figure(report.evaluation.macro_f1)],
        [against.model, _figure(against.evaluation.macro_f1)],
        ["paired difference", difference],
    ]
    return TextTable(f"Against {against.model}", ["model", "macro F1"], rows, verdict)


def _figure(figure: ScoreInterval | float | None) -> str:
    if not isinstance(figure, ScoreInterval):
        return NOTHING if figure is None else f"{figure:.3f}"
    bounds = "" if figure.low is None else f" [{figure.low:.3f}, {figure.high:.3f}]"
    return f"{figure.value:.3f}{bounds}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
