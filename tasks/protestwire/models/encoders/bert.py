"""BERT and its family, from Hugging Face."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from protestwire.errors import ProtestwireError, first_line
from protestwire.models.encoders import bert_checkpoint
from protestwire.models.encoders.base import Encoder, Parts, Window
from protestwire.models.network.backend import (
    BATCH_TOKENS,
    keras,
    keras_hub,
    set_weights,
    weights_of,
)
from protestwire.models.network.padding import batches_by_length, pad, regroup
from protestwire.models.saved import TOKENISER
from protestwire.models.tokens import Tokeniser

BACKBONES = ("BertBackbone", "DistilBertBackbone", "RobertaBackbone", "XLMRobertaBackbone")


class BertEncoder(Encoder):
    is_worth_caching = True

    def __init__(self, backbone: Any, tokeniser: Tokeniser, revision: str | None = None) -> None:
        """`revision` is the commit on Hugging Face that it began as."""
        self.revision = revision
        self.backbone = backbone
        self.tokeniser = tokeniser
        self.token_shape = (backbone.hidden_dim,)

    @classmethod
    def prepare(cls, source: str, max_tokens: int, training_sentences: Sequence[str]) -> Self:
        folder, revision = bert_checkpoint.fetch(source)
        try:
            tokeniser = Tokeniser((folder / TOKENISER).read_text(encoding="utf-8"), max_tokens)
            with bert_checkpoint.convertible(folder) as preset:
                backbone = keras_hub.models.Backbone.from_preset(str(preset))
        except Exception as error:
            raise ProtestwireError(
                f"Cannot load the encoder {source} ({first_line(error)}). "
                "It must be a whole BERT, DistilBERT, RoBERTa or XLM-R model."
            ) from error
        _require_known(type(backbone).__name__)
        return cls(backbone, tokeniser, revision)

    @classmethod
    def restore(cls, parts: Parts, max_tokens: int) -> Self:
        _require_known(parts.config["class"])
        backbone = getattr(keras_hub.models, parts.config["class"])(**parts.config["config"])
        set_weights(backbone.weights, parts.weights)
        tokeniser = Tokeniser(parts.files[TOKENISER].decode(), max_tokens)
        return cls(backbone, tokeniser, parts.config.get("revision"))

    def parts(self) -> Parts:
        config = {key: value for key, value in self.backbone.get_config().items() if key != "dtype"}
        origin = {"revision": self.revision} if self.revision else {}
        return Parts(
            {"class": type(self.backbone).__name__, "config": config, **origin},
            {TOKENISER: self.tokeniser.definition.encode()},
            weights_of(self.backbone.weights),
        )

    def token_ids(self, sentences: Sequence[str]) -> list[list[Window]]:
        return [
            # A blank has only the opening and closing marks.
            [np.array(ids if len(ids) > 2 else [], np.int32) for ids in windows]
            for windows in self.tokeniser.windows(sentences)
        ]

    def encode(self, sentences: Sequence[str]) -> list[list[Window]]:
        by_sentence = self.token_ids(sentences)
        windows = [window for sentence in by_sentence for window in sentence]
        encoded: list[Window] = [None] * len(windows)
        for batch in batches_by_length(windows, BATCH_TOKENS):
            vectors = self._alone.predict_on_batch(pad([windows[index] for index in batch]))
            for index, row in zip(batch, vectors, strict=True):
                encoded[index] = row[: len(windows[index])]
        return regroup(encoded, by_sentence)

    def apply(self, token_ids: Any, mask: Any) -> Any:
        inputs = {"token_ids": token_ids, "padding_mask": mask}
        if "segment_ids" not in self.backbone.input:
            return self.backbone(inputs)
        segments = keras.ops.zeros_like(token_ids)
        return self.backbone({**inputs, "segment_ids": segments})["sequence_output"]

    def tune(self, tuned_layers: int | None) -> None:
        """Leave only the last transformer layers trainable; None means all of them.

        Embeddings always stay frozen: most words occur too rarely in a labelled set to learn from.
        """
        blocks = list(self.backbone.transformer_layers)
        tuned = blocks if tuned_layers is None else blocks[max(len(blocks) - tuned_layers, 0) :]
        for layer in self.backbone.layers:
            layer.trainable = layer in tuned

    @cached_property
    def _alone(self) -> Any:
        names = "tokens", "mask"
        inputs = {name: keras.Input((None,), dtype="int32", name=name) for name in names}
        model = keras.Model(inputs, self.apply(inputs["tokens"], inputs["mask"]))
        model.jit_compile = False
        return model


def _require_known(class_name: str) -> None:
    if class_name not in BACKBONES:
        raise ProtestwireError(
            f"{class_name} is not supported. Choose a BERT, DistilBERT, RoBERTa or XLM-R model."
        )
