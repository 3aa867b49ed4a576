"""Tiny random stand-ins for ELMo in its two formats. They tell words apart and know no English."""

import json
from pathlib import Path

import h5py
import numpy as np

from protestwire.models.encoders.elmo_files import Options

OPTIONS = {
    "lstm": {
        "dim": 24,
        "projection_dim": 16,
        "n_layers": 2,
        "cell_clip": 3,
        "proj_clip": 3,
        "use_skip_connections": True,
    },
    "char_cnn": {
        "embedding": {"dim": 8},
        "filters": [[1, 8], [2, 8], [3, 16]],
        "n_highway": 1,
        "n_characters": 262,
        "max_characters_per_token": 20,
        "activation": "relu",
    },
}
HUB_WORD_WIDTH = 16
HUB_BUCKETS = 2000


def allenai_folder(path, options=OPTIONS):
    """AllenAI's options and weights. Tokens come out shaped (3, 32)."""
    folder = Path(path)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tiny_options.json").write_text(json.dumps(options))
    random = np.random.default_rng(0)
    with h5py.File(folder / "tiny_weights.hdf5", "w") as stored:
        for name, shape in Options.from_allenai(options).weight_shapes().items():
            scale = 1 if name == "char_embed" else np.prod(shape[:-1] or 100) ** -0.5
            stored[name] = random.normal(0, scale, shape).astype(np.float32)
    return folder


def hub_folder(path, *, signature="tokens", without=()):
    """A module in google/elmo's TensorFlow 1 format and signature. Tokens come out (3, 32)."""
    import tensorflow as tf

    v1 = tf.compat.v1
    folder = Path(path)
    table = np.random.default_rng(0).normal(size=(HUB_BUCKETS, HUB_WORD_WIDTH))
    with tf.Graph().as_default(), v1.Session() as session:
        tokens = v1.placeholder(tf.string, [None, None])
        lengths = v1.placeholder(tf.int32, [None])
        words = tf.gather(
            tf.Variable(table, dtype=tf.float32),
            tf.strings.to_hash_bucket_fast(tokens, HUB_BUCKETS),
        )
        mask = tf.sequence_mask(lengths, dtype=tf.float32)[..., None]

        def in_context(forward, backward):
            ahead = tf.cumsum(backward * mask, axis=1, reverse=True, exclusive=True)
            behind = tf.cumsum(forward * mask, axis=1, exclusive=True)
            return tf.tanh(forward + behind / 4), tf.tanh(backward + ahead / 4)

        first = in_context(words, words)
        layers = [tf.concat(pair, -1) for pair in ((words, words), first, in_context(*first))]
        elmo = tf.add_n(layers) / 3
        outputs = {
            "word_emb": words,
            "lstm_outputs1": layers[1],
            "lstm_outputs2": layers[2],
            "elmo": elmo,
            "default": tf.reduce_sum(elmo * mask, 1) / tf.reduce_sum(mask, 1),
        }
        definition = v1.saved_model.predict_signature_def(
            {"tokens": tokens, "sequence_len": lengths},
            {name: output for name, output in outputs.items() if name not in without},
        )
        session.run(v1.global_variables_initializer())
        builder = v1.saved_model.Builder(str(folder))
        builder.add_meta_graph_and_variables(session, [], {signature: definition})
        builder.save()
    (folder / "tfhub_module.pb").write_bytes(b"\x08\x03")  # format version 3
    return folder
