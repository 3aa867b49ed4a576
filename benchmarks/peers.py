"""What a user would write in place of protestwire. It runs in an environment of its own.

Usage: python benchmarks/peers.py bert|minilm SENTENCES_JSON cpu|gpu
Prints sentences a second, tokenising included and loading not.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path

BATCH = 32
Peer = Callable[[list[str]], object]


def bert(device: str) -> Peer:
    from transformers import logging, pipeline

    logging.set_verbosity_error()
    # Its head is untrained, which costs the same time.
    classifier = pipeline(
        "text-classification", "google-bert/bert-base-uncased", device=0 if device == "gpu" else -1
    )
    return lambda sentences: classifier(sentences, batch_size=BATCH, truncation=True)


def minilm(device: str) -> Peer:
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from transformers import AutoTokenizer

    tokeniser = AutoTokenizer.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
    graph = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx")
    session = onnxruntime.InferenceSession(graph)

    def encode(sentences: list[str]) -> None:
        ids = sorted(tokeniser(sentences, truncation=True, max_length=128)["input_ids"], key=len)
        for start in range(0, len(ids), BATCH):
            batch = tokeniser.pad({"input_ids": ids[start : start + BATCH]}, return_tensors="np")
            session.run(None, {**batch, "token_type_ids": 0 * batch["input_ids"]})

    return encode


def main(name: str, file: str, device: str) -> None:
    sentences = json.loads(Path(file).read_text())
    peer = {"bert": bert, "minilm": minilm}[name](device)
    peer(sentences[:8])
    started = time.monotonic()
    peer(sentences)
    print(len(sentences) / (time.monotonic() - started))


if __name__ == "__main__":
    main(*sys.argv[1:])
