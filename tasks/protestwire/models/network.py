"""A BERT-family encoder, average pooling and the Model A head of Ekiz Başar (2020)."""

from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download

from protestwire.errors import ProtestwireError, first_line
from protestwire.models.backend import keras, keras_hub
from protestwire.models.labels import KINDS

ENCODERS = ("BertBackbone", "DistilBertBackbone", "RobertaBackbone", "XLMRobertaBackbone")
HEAD_UNITS = 256
HEAD_L2 = 0.001


def pretrained_encoder(name: str) -> tuple[Any, str]:
    """The encoder and tokeniser definition of a Hugging Face model, by name or folder."""
    try:
        if Path(name).is_dir():
            preset, tokeniser = name, Path(name, "tokenizer.json")
        else:
            preset, tokeniser = f"hf://{name}", Path(hf_hub_download(name, "tokenizer.json"))
        definition = tokeniser.read_text(encoding="utf-8")
        encoder = keras_hub.models.Backbone.from_preset(preset)
    except Exception as error:
        raise ProtestwireError(
            f"Cannot load the encoder {name} ({first_line(error)}). "
            "Check the name and the network, or give a folder that holds the model."
        ) from error
    _require_known(type(encoder).__name__)
    return encoder, definition


def describe_encoder(encoder: Any) -> dict[str, Any]:
    config = {key: value for key, value in encoder.get_config().items() if key != "dtype"}
    return {"class": type(encoder).__name__, "config": config}


def blank_encoder(description: dict[str, Any]) -> Any:
    _require_known(description["class"])
    return getattr(keras_hub.models, description["class"])(**description["config"])


def _require_known(class_name: str) -> None:
    if class_name not in ENCODERS:
        raise ProtestwireError(
            f"{class_name} is not supported. Choose a BERT, DistilBERT, RoBERTa or XLM-R model."
        )


def build_network(encoder: Any) -> Any:
    """Model A, with a second output on its hidden layer for the kind of event."""
    token_ids = keras.Input((None,), dtype="int32", name="token_ids")
    mask = keras.Input((None,), dtype="int32", name="padding_mask")
    inputs = {"token_ids": token_ids, "padding_mask": mask}

    if "segment_ids" in encoder.input:
        tokens = encoder({**inputs, "segment_ids": keras.ops.zeros_like(token_ids)})
        tokens = tokens["sequence_output"]
    else:
        tokens = encoder(inputs)

    weights = keras.ops.expand_dims(keras.ops.cast(mask, tokens.dtype), -1)
    pooled = keras.ops.sum(tokens * weights, axis=1) / keras.ops.sum(weights, axis=1)
    hidden = keras.layers.Dense(
        HEAD_UNITS, "relu", kernel_regularizer=keras.regularizers.L2(HEAD_L2), name="hidden"
    )(pooled)
    outputs = {
        "event": keras.layers.Dense(1, "sigmoid", name="event")(hidden),
        "kind": keras.layers.Dense(len(KINDS), "softmax", name="kind")(hidden),
    }
    return keras.Model(inputs, outputs)


def freeze_lower_layers(encoder: Any, tuned_layers: int | None) -> None:
    """Leave only the last transformer layers trainable; None means all of them.

    Embeddings always stay frozen: most words occur too rarely in a labelled set to learn from.
    """
    blocks = list(encoder.transformer_layers)
    tuned = blocks if tuned_layers is None else blocks[max(len(blocks) - tuned_layers, 0) :]
    for layer in encoder.layers:
        layer.trainable = layer in tuned
