"""How a coder is trained."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CoderRecipe:
    """`encoder` is a name on Hugging Face, or a folder. A model to start from overrides it."""

    encoder: str = "sentence-transformers/all-MiniLM-L12-v2"
    tuned_layers: int = 8
    epochs: int = 3
    learning_rate: float = 2e-4
    # "mixed_bfloat16" is faster on hardware that has the type, and slow on any other.
    precision: str = "float32"
    seed: int = 0
