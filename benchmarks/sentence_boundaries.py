"""Sentence F1 against gold boundaries: exact match, whitespace aside.

Usage: python benchmarks/sentence_boundaries.py FILE...
Each line of a file is {"text": ..., "sentences": [...]}.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from protestwire import lang
from protestwire.text.cleaning import clean_body
from protestwire.text.sentences import split_sentences


def sentence_f1(path: Path) -> float:
    documents = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    texts = [clean_body(document["text"]) for document in documents]
    matched = total = 0
    for document, text, spans in zip(
        documents, texts, split_sentences(texts, lang.default()), strict=True
    ):
        gold = _without_whitespace(document["sentences"])
        found = _without_whitespace(text[start:end] for start, end in spans)
        matched += (gold & found).total()
        total += gold.total() + found.total()
    return 2 * matched / total


def _without_whitespace(sentences: Iterable[str]) -> Counter[str]:
    return Counter("".join(sentence.split()) for sentence in sentences)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(f"{sentence_f1(Path(name)):.4f}  {name}")
