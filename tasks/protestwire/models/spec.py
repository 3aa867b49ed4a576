"""A model's spec, such as `bert+attention+F+window5`, to the fields of its recipe and back."""

import re
from typing import Any

from protestwire.errors import ProtestwireError
from protestwire.models.network.sentence_heads import SENTENCE_HEADS

MINILM = "sentence-transformers/all-MiniLM-L6-v2"

_FROZEN = {"tuned_layers": 0, "optimiser": "adam", "epochs": 50, "learning_rate": 1e-3}
# What each first word stands for. All but MiniLM's are the papers' settings.
ENCODERS: dict[str, dict[str, Any]] = {
    "minilm": {"family": "bert", "encoder": MINILM, "tuned_layers": None},
    "bert": {
        "family": "bert",
        "encoder": "google-bert/bert-base-uncased",
        "tuned_layers": 4,
        "optimiser": "adam",
        "epochs": 1,
    },
    "elmo": {
        **_FROZEN,
        "family": "elmo",
        "encoder": "https://tfhub.dev/google/elmo/3",
        "learning_rate": 5e-3,
    },
    "tfidf": {**_FROZEN, "family": "tfidf", "encoder": ""},
    "vectors": {**_FROZEN, "family": "vectors", "encoder": "en_core_web_lg", "max_tokens": 35},
}
ENCODERS["safaya"] = ENCODERS["vectors"] | {
    "pooling": "gru",
    "head": "dense64",
    "optimiser": "nadam",
    "learning_rate": 2e-3,
    "epochs": 8,
}

POOLINGS = ("average", "attention", "gru")
CONTEXT_HEADS = ("E", "F", "G", "H")
CLASSICAL_HEADS = ("tree", "forest", "svm")
HEADS = (*SENTENCE_HEADS, *CONTEXT_HEADS, *CLASSICAL_HEADS)
SEQUENCINGS = (
    "article",
    *(f"{style}{width}" for style in ("window", "voting") for width in (3, 5, 7)),
)

_WORDS: dict[str, tuple[str, Any]] = {
    **{word: ("pooling", word) for word in POOLINGS},
    **{word.lower(): ("head", word) for word in HEADS},
    **{word: ("sequencing", word) for word in SEQUENCINGS},
    "frozen": ("tuned_layers", 0),
    "all": ("tuned_layers", None),
}


def parse(spec: str, overrides: dict[str, Any]) -> dict[str, Any]:
    """The encoder's defaults, then what the other words say, then the overrides."""
    first, *words = (word.strip() for word in spec.split("+"))
    name, _, source = first.partition(":")
    if name.lower() not in ENCODERS:
        raise ProtestwireError(
            f"A spec starts with one of {', '.join(ENCODERS)}, not {name[:40]!r}. "
            "Example: bert+A, or bert:FacebookAI/roberta-base+A for another BERT."
        )
    said: dict[str, Any] = {"encoder": source} if source else {}
    for word in words:
        field, value = _meaning(word)
        if said.setdefault(field, value) != value:
            raise ProtestwireError(f"The spec {spec} gives its {field.replace('_', ' ')} twice.")
    said |= overrides

    defaults = ENCODERS[name.lower()]
    is_frozen = said.get("tuned_layers") == 0 or said.get("head") in CLASSICAL_HEADS
    if is_frozen and defaults["family"] == "bert":
        defaults = defaults | _FROZEN
    if said.get("head") in CONTEXT_HEADS:
        defaults = defaults | {"sequencing": "article"}
    return defaults | said


def _meaning(word: str) -> tuple[str, Any]:
    if layers := re.fullmatch(r"last([1-9]\d?)", word.lower()):
        return "tuned_layers", int(layers[1])
    if word.lower() not in _WORDS:
        raise ProtestwireError(
            f"A spec has no word {word[:40]!r}. Heads: {', '.join(HEADS)}. "
            f"Pooling: {', '.join(POOLINGS)}. Sequencing: {', '.join(SEQUENCINGS)}. "
            "Tuned layers: frozen, last4 or another number, all."
        )
    return _WORDS[word.lower()]


def write(fields: dict[str, Any]) -> str:
    name = fields["family"]
    if fields["encoder"] == MINILM:
        name = "minilm"
    elif (name, fields["pooling"], fields["head"]) == ("vectors", "gru", "dense64"):
        name = "safaya"
    usual = ENCODERS[name]
    words = [name if fields["encoder"] == usual["encoder"] else f"{name}:{fields['encoder']}"]
    if name == "safaya":
        return words[0]
    layers = fields["tuned_layers"]
    if layers != usual["tuned_layers"] and fields["head"] not in CLASSICAL_HEADS:
        words.append({0: "frozen", None: "all"}.get(layers, f"last{layers}"))
    words += [fields["pooling"], fields["head"], fields["sequencing"]]
    return "+".join(word for word in words if word not in ("average", "sentence"))
