"""Printing what `events evaluate` found."""

from collections.abc import Iterator, Sequence

from protestwire.cli.output import print_table, say, tell
from protestwire.cli.summary import WIDTH
from protestwire.events.scoring import FIGURES, EventScores
from protestwire.places.typed import written
from protestwire.workflows.event_evaluation import EventEvaluation, f1_interval

_HEADERS = ["right", "coded", "found", "precision", "recall", "F1", "95% interval"]


def print_evaluation(evaluation: EventEvaluation, *, keeps_seen: bool) -> None:
    scores = evaluation.scores
    if evaluation.main_events:
        rows = [
            (name, f"{part:,} of {whole:,}", f"{part / whole:.1%}" if whole else "")
            for name, (part, whole) in evaluation.main_events.items()
        ]
        print_table(["", "count", "share"], rows)
        say()
    if len(evaluation.by_file) > 1:
        by_file = ((file, *_cells(own, "strict")) for file, own in evaluation.by_file.items())
        print_table(["strict, by file", *_HEADERS], by_file)
        say()
    figures = (figure for figure in FIGURES if figure == "strict" or any(scores.total(figure)))
    print_table(["", *_HEADERS], ((figure, *_cells(scores, figure)) for figure in figures))
    if (error := scores.calibration_error) is not None:
        say(f"\nExpected calibration error of confidence: {error:.3f}")
    if scores.missed or scores.false:
        say()
        print_table(["", "text", "kind", "date", "place", "words"], _errors(scores), WIDTH)
    if evaluation.seen:
        fate = "which flatters it" if keeps_seen else "which are left out"
        tell(f"Warning: the coder has learnt {evaluation.seen:,} of the texts, {fate}.")


def _cells(scores: EventScores, figure: str) -> list[str]:
    right, coded, found = scores.total(figure)
    shares = (f"{right / whole:.2f}" if whole else "" for whole in (found, coded))
    ends = f1_interval(scores, figure)
    interval = f"{ends[0]:.2f} to {ends[1]:.2f}" if ends else ""
    return [f"{right:,}", f"{coded:,}", f"{found:,}", *shares, f"{scores.f1(figure):.3f}", interval]


def _errors(scores: EventScores) -> Iterator[Sequence[object]]:
    for text, coded in scores.missed:
        event, place = coded.event, coded.place
        days = " to ".join(map(str, dict.fromkeys(event.days or ())))
        where = ", ".join(filter(None, (place.name, place.country_code)))
        words = text.sentences[event.sentences[0]] if event.sentences else ""
        yield "missed", text.name, event.kind, days, where, words[:60]
    for text, found in scores.false:
        facts = found.facts
        words = "; ".join(dict.fromkeys(words for _, words in found.phrases))
        day = facts.when and facts.when.day
        yield "false", text.name, facts.kind, day, written(facts.place), words[:60]
