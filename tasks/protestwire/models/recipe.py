"""What a model is made of, and how it is trained."""

from dataclasses import asdict, dataclass, fields
from typing import Any

from protestwire.errors import ProtestwireError
from protestwire.extras import Extra, require
from protestwire.models import spec as specs

OPTIMISERS = ("adam", "rmsprop", "nadam", "adamw")
# BERT has no positions beyond this.
MOST_TOKENS = 512


@dataclass(frozen=True)
class Recipe:
    encoder: str = specs.MINILM
    # None tunes every transformer layer, and 0 none.
    tuned_layers: int | None = None
    epochs: int = 2
    learning_rate: float = 1e-4
    batch_size: int = 32
    max_tokens: int = 128
    seed: int = 0
    family: str = "bert"
    pooling: str = "average"
    head: str = "A"
    sequencing: str = "sentence"
    optimiser: str = "adamw"
    search: bool = False
    event_articles_only: bool = False
    max_sentences: int | None = None
    # A BERT that has more layers, or more neurons in a layer's feed-forward part, is cut to these.
    layers: int | None = None
    neurons: int | None = None

    @classmethod
    def from_spec(cls, spec: str, **overrides: Any) -> "Recipe":
        known = [field.name for field in fields(cls)]
        if unknown := sorted(overrides.keys() - known):
            raise ProtestwireError(f"There is no setting {unknown[0]}. Use: {', '.join(known)}.")
        return cls(**specs.parse(spec, overrides))

    @classmethod
    def of_model(cls, training: dict[str, Any]) -> "Recipe":
        return cls(**training["recipe"])

    def __post_init__(self) -> None:
        for rules in (self._rules_of_settings, self._rules_of_parts):
            for message, holds in rules().items():
                if not holds:
                    raise ProtestwireError(f"{message}.")

    @property
    def spec(self) -> str:
        return specs.write(asdict(self))

    @property
    def is_tuned(self) -> bool:
        return self.tuned_layers != 0

    @property
    def is_classical(self) -> bool:
        return self.head in specs.CLASSICAL_HEADS

    @property
    def uses_context(self) -> bool:
        return self.head in specs.CONTEXT_HEADS

    @property
    def can_continue(self) -> bool:
        return not self.is_classical

    @property
    def extras(self) -> list[Extra]:
        """What must be installed to train it, or to run it as it was trained."""
        is_baseline = self.family in ("tfidf", "vectors")
        needs: dict[Extra, bool] = {
            "train": not (is_baseline and self.is_classical),
            "baselines": is_baseline or self.is_classical,
        }
        return [extra for extra, is_needed in needs.items() if is_needed]

    def require_extras(self) -> None:
        require(self.extras, f"Training {self.spec}")

    def _rules_of_settings(self) -> dict[str, bool]:
        rate = self.learning_rate
        return {
            "`epochs` and `batch_size` are whole numbers from 1": (
                _is_whole(self.epochs, 1) and _is_whole(self.batch_size, 1)
            ),
            f"`max_tokens` is from 8 to {MOST_TOKENS}": _is_whole(self.max_tokens, 8, MOST_TOKENS),
            "`seed` is a whole number from 0": _is_whole(self.seed, 0),
            "`tuned_layers` and `max_sentences` are whole numbers": (
                (self.tuned_layers is None or _is_whole(self.tuned_layers, 0))
                and (self.max_sentences is None or _is_whole(self.max_sentences, 1))
            ),
            "`layers` and `neurons` are whole numbers from 1": all(
                size is None or _is_whole(size, 1) for size in (self.layers, self.neurons)
            ),
            "`learning_rate` is a number above 0, up to 1": (
                isinstance(rate, int | float) and 0 < rate <= 1
            ),
            f"`optimiser` is one of {', '.join(OPTIMISERS)}": self.optimiser in OPTIMISERS,
            "`search` and `event_articles_only` are true or false": (
                isinstance(self.search, bool) and isinstance(self.event_articles_only, bool)
            ),
            "`encoder` is a name or a path": isinstance(self.encoder, str),
            "Choose the family, pooling, head and sequencing with the spec": (
                self.family in ("bert", "elmo", "tfidf", "vectors")
                and self.pooling in specs.POOLINGS
                and self.head in specs.HEADS
                and self.sequencing in ("sentence", *specs.SEQUENCINGS)
            ),
        }

    def _rules_of_parts(self) -> dict[str, bool]:
        return {
            "Heads E, F, G and H, and only they, read a window or an article": (
                self.uses_context == (self.sequencing != "sentence")
            ),
            "Only a BERT under a neural head has layers to tune": (
                not self.is_tuned or (self.family == "bert" and not self.is_classical)
            ),
            "Only a BERT has layers and neurons to cut": (
                self.family == "bert" or not (self.layers or self.neurons)
            ),
            "TF-IDF and the scikit-learn heads have no pooling to choose": (
                self.pooling == "average" or not (self.family == "tfidf" or self.is_classical)
            ),
            "The GRU reads word vectors: use the spec safaya": (
                self.pooling != "gru" or self.family == "vectors"
            ),
            "TF-IDF is fitted to the labels, and takes no encoder": (
                self.family != "tfidf" or not self.encoder
            ),
            "The search is for tree, forest and svm. For other heads use `compare`": (
                self.is_classical or not self.search
            ),
        }


def _is_whole(value: object, least: int, most: int = 2**31) -> bool:
    return type(value) is int and least <= value <= most
