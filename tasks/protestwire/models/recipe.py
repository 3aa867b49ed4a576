"""Training settings. The defaults are those of the shipped model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    tuned_layers: int | None = None
    epochs: int = 2
    learning_rate: float = 1e-4
    batch_size: int = 32
    max_tokens: int = 128
    seed: int = 0
