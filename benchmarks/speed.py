"""The shipped sentence model beside its peers and the processor's peak. See `make bench`."""

import argparse
import json
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from protestwire import lang
from protestwire.models import saved
from protestwire.models.catalogue import SHIPPED
from protestwire.models.classifier import Classifier
from protestwire.models.coder.coder import SHIPPED_CODER
from protestwire.models.fast.builder import Builder
from protestwire.models.fast.graph import EncoderGraph
from protestwire.models.fast.runtime import ON_CPU
from protestwire.text.sentences import split_sentences

# On a CPU, BERT-base would take twenty minutes over all of them.
SAMPLE_FOR_BERT = 256
TOKENS_IN_A_SENTENCE = 34


def main(data: Path, peers_python: str, device: str) -> None:
    lines = (data / "eval/glocon-articles.jsonl").read_text().splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    spans = zip(texts, split_sentences(texts, lang.default()), strict=True)
    sentences = [text[start:end] for text, found in spans for start, end in found]
    print(f"{len(texts):,} articles, {len(sentences):,} sentences")
    compare_with_peers(sentences, peers_python, device)
    if device == "gpu":
        compare_with_cpu(sentences)
    else:
        compare_with_peak()


def compare_with_peers(sentences: list[str], python: str, device: str) -> None:
    classifier = Classifier.load(SHIPPED, device=device)
    classifier.predict(sentences if device == "gpu" else sentences[:8])
    started = time.monotonic()
    predictions = classifier.predict(sentences)
    ours = len(sentences) / (time.monotonic() - started)
    stopped = sum(answer.is_screened_out for answer in predictions) / len(sentences)
    print(f"protestwire on the {classifier.device}: {ours:,.0f} a second; {stopped:.0%} screened")

    sample = random.Random(0).sample(sentences, min(SAMPLE_FOR_BERT, len(sentences)))
    peers = {"bert": sentences} if device == "gpu" else {"bert": sample, "minilm": sentences}
    for name, given in peers.items():
        with tempfile.NamedTemporaryFile("w") as file:
            print(json.dumps(given), file=file, flush=True)
            command = [python, str(Path(__file__).with_name("peers.py")), name, file.name, device]
            theirs = float(subprocess.check_output(command).split()[-1])
        print(f"{name}, on {len(given):,}: {theirs:,.1f} a second; ours is {ours / theirs:.0f}x")


def compare_with_cpu(sentences: list[str]) -> None:
    gpu, cpu = (
        np.array([p.probability for p in Classifier.load(SHIPPED, device=on).predict(sentences)])
        for on in ("gpu", "cpu")
    )
    changed = np.sum((gpu >= 0.5) != (cpu >= 0.5))
    print(f"Against the CPU: {changed} answers differ, by {abs(gpu - cpu).max():.3f} at most")


def compare_with_peak() -> None:
    """On one core. The peak is a large 8-bit product by itself."""
    chance, size = np.random.default_rng(0), 2_048
    graph = Builder(ON_CPU)
    alone = graph.session("rows", *graph.products("rows", chance.normal(size=(size, size))))
    rows = chance.random((ON_CPU.batch_tokens, size), np.float32)
    peak = rows.size * size / least_seconds(alone.run, None, {"rows": rows})
    print(f"A core's peak: {peak / 1e9:.0f} thousand million multiplications a second")

    token_ids = chance.integers(1_000, 9_000, (11, TOKENS_IN_A_SENTENCE))
    for folder in (SHIPPED, SHIPPED_CODER):
        manifest, encoder, _ = saved.read(folder)
        config = encoder.config["config"]
        width, neurons = config["hidden_dim"], config["intermediate_dim"]
        each = config["num_layers"] * width * (4 * width + 2 * neurons + 2 * TOKENS_IN_A_SENTENCE)
        rate = token_ids.size / least_seconds(EncoderGraph(encoder), token_ids)
        print(f"  {manifest.name}: {rate:,.0f} tokens a second, {rate * each / peak:.0%} of it")


def least_seconds(work: Callable[..., object], *arguments: object) -> float:
    def once() -> float:
        started = time.monotonic()
        work(*arguments)
        return time.monotonic() - started

    return min(once() for _ in range(10))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("peers_python")
    parser.add_argument("--device", choices=["cpu", "gpu"], default="cpu")
    main(**vars(parser.parse_args()))
