"""The shipped model beside its peers, and a whole run beside its classifier. See `make bench`."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from protestwire import lang
from protestwire.models.catalogue import SHIPPED
from protestwire.models.classifier import Classifier
from protestwire.models.evaluation.metrics import score
from protestwire.readers.base import ReadOptions
from protestwire.readers.labelled.sentences import read_labelled
from protestwire.settings import Settings, keras_variables
from protestwire.store.database import open_database
from protestwire.text.sentences import split_sentences
from protestwire.workflows.pipeline import run_pipeline

# On a CPU, BERT-base would take twenty minutes over all of them.
SAMPLE_FOR_BERT = 256
PROTESTWIRE = [sys.executable, "-m", "protestwire"]
# A child's peak memory would start from this process's, so a small one starts it.
PEAK_OF = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)"
)


def main(data: Path, peers_python: str, device: str) -> None:
    news = data / "eval/glocon-articles.jsonl"
    texts = [json.loads(line)["text"] for line in news.read_text().splitlines()]
    spans = zip(texts, split_sentences(texts, lang.default()), strict=True)
    sentences = [text[start:end] for text, found in spans for start, end in found]
    print(f"{len(texts):,} articles, {len(sentences):,} sentences")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        for name in ("DATABASE_URL", "MODEL", "SCREEN"):
            os.environ.pop(f"PROTESTWIRE_{name}", None)
        os.environ.update(keras_variables(device), PROTESTWIRE_DEVICE=device)
        alone = compare_with_peers(sentences, peers_python, device, scratch)
        time_whole_run(news, len(texts), alone, scratch)
        time_stages(news, scratch)
    measure_loss(data / "eval/glocon-sentences.jsonl")


def compare_with_peers(sentences: list[str], python: str, device: str, scratch: Path) -> float:
    """Returns the seconds that our classifier takes, its loading included."""
    started = time.monotonic()
    classifier = Classifier.as_set(SHIPPED, Settings.from_environment())
    classifier.predict(sentences if device == "gpu" else sentences[:8])
    loaded = time.monotonic()
    predictions = classifier.predict(sentences)
    seconds = time.monotonic() - loaded
    ours = len(sentences) / seconds
    stopped = sum(answer.is_screened_out for answer in predictions) / len(sentences)
    print(f"protestwire on the {classifier.device}: {ours:,.0f} sentences a second")
    print(f"  {seconds:.1f} s, after {loaded - started:.1f} s to load; {stopped:.0%} screened out")

    sample = random.Random(0).sample(sentences, min(SAMPLE_FOR_BERT, len(sentences)))
    peers = {"bert": sentences} if device == "gpu" else {"bert": sample, "minilm": sentences}
    for name, given in peers.items():
        (scratch / "sentences.json").write_text(json.dumps(given))
        script = Path(__file__).with_name("peers.py")
        command = [python, str(script), name, str(scratch / "sentences.json"), device]
        theirs = float(subprocess.check_output(command).split()[-1])
        print(
            f"{name}, on {len(given):,}: {theirs:,.1f} a second; ours is {ours / theirs:.1f} times"
        )
    return seconds + loaded - started


def time_whole_run(news: Path, articles: int, alone: float, scratch: Path) -> None:
    os.environ["PROTESTWIRE_HOME"] = str(scratch / "whole")
    # Creating the database is installation. Starting and stopping it are timed.
    subprocess.check_output([*PROTESTWIRE, "sql", "SELECT 1"])
    started = time.monotonic()
    command = [sys.executable, "-c", PEAK_OF, *PROTESTWIRE, "run", str(news)]
    peak = int(subprocess.check_output(command, stderr=subprocess.DEVNULL))
    seconds = time.monotonic() - started
    print(f"protestwire run: {seconds:.1f} s, {seconds / alone:.2f} times the classifier alone")
    print(f"  peak {peak} MB; {seconds / articles * 1e6 / 3600:.1f} hours for a million articles")


def time_stages(news: Path, scratch: Path) -> None:
    """Each stretch between two reports of progress goes to the stage that makes the second."""
    os.environ["PROTESTWIRE_HOME"] = str(scratch / "stages")
    spent: Counter[str] = Counter()
    last = 0

    def report(stage: str, done: int, total: int) -> None:
        nonlocal last
        now = time.monotonic_ns()
        spent[stage] += now - last
        last = now

    with open_database(Settings.from_environment()) as database:
        last = time.monotonic_ns()
        run_pipeline(database, [news], ReadOptions(), "default", report)
    stages = ", ".join(f"{stage} {took / 1e9:.1f} s" for stage, took in spent.items())
    print(f"  with its libraries loaded: {stages}")


def measure_loss(file: Path) -> None:
    labelled = read_labelled(file)
    fast, plain = (
        score(labelled, classifier.predict_labelled(labelled))["macro_f1"]
        for classifier in (
            Classifier.as_set(SHIPPED, Settings.from_environment()),
            Classifier.load(
                SHIPPED, screen=False, engine="keras", device=Settings.from_environment().device
            ),
        )
    )
    print(f"macro F1 {fast:.4f}; in floats with no screen {plain:.4f}; lost {plain - fast:.4f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("peers_python")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    main(**vars(parser.parse_args()))
