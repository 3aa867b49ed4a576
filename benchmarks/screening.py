"""The shipped models' accuracy with their screens and without, and the events that those lose.

Usage: python benchmarks/screening.py DATA, where DATA holds eval/.
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from protestwire.models.catalogue import SHIPPED
from protestwire.models.classifier import Classifier
from protestwire.models.coder.coder import SHIPPED_CODER
from protestwire.models.evaluation.metrics import score
from protestwire.readers.labelled.sentences import read_labelled
from protestwire.settings import Settings
from protestwire.workflows.event_evaluation import evaluate_events


def main(data: Path) -> None:
    labelled = read_labelled(data / "eval/glocon-sentences.jsonl")
    files, missed = sorted(data.glob("eval/coded/*")), []
    for screen in (True, False):
        settings = replace(Settings.from_environment(), uses_screen=screen)
        figures = score(labelled, Classifier.as_set(SHIPPED, settings).predict_labelled(labelled))
        print(f"{'With' if screen else 'Without'} screens: macro F1 {figures['macro_f1']:.3f}")
        found = evaluate_events(files, SHIPPED, SHIPPED_CODER, settings, lambda *progress: None)
        for name, scores in [*found.by_file.items(), (Path("together"), found.scores)]:
            print(f"  {name.name}: strict F1 {scores.f1():.3f}, of {scores.total('strict')}")
        missed.append(Counter(repr((text.name, one)) for text, one in found.scores.missed))

    screened, unscreened = missed
    lost, gained = (screened - unscreened).total(), (unscreened - screened).total()
    coded = found.scores.total("strict")[1]
    print(f"Screens lose {lost} of {coded} coded events ({lost / coded:.1%}), and gain {gained}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
