"""ELMo as a TensorFlow Hub module or SavedModel with the signature of google/elmo."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self
from urllib.error import HTTPError

import numpy as np
from numpy.typing import NDArray

from protestwire import settings
from protestwire.errors import ProtestwireError, TransientError, first_line
from protestwire.models.encoders.base import Parts
from protestwire.models.network.backend import keras

GRAPH_FILES = ("saved_model.pb", "saved_model.pbtxt")
# Whatever else lies in the folder stays out of the model.
MODULE_FILES = (*GRAPH_FILES, "tfhub_module.pb", "variables/**/*", "assets/**/*")
OUTPUTS = ("word_emb", "lstm_outputs1", "lstm_outputs2")


class HubModule:
    FORMAT = "hub"

    def __init__(self, files: dict[str, bytes], source: str) -> None:
        """`files` are by their path in the module. A trained model loads from these alone."""
        hub = _import_hub()
        self._files = files
        try:
            # Gone once loaded: a worker that is killed later leaves no copy behind.
            with tempfile.TemporaryDirectory(prefix="protestwire-elmo-") as folder:
                _unpack(files, Path(folder).resolve())
                self._module = hub.load(folder)
            if "tokens" not in self._module.signatures:
                raise ValueError('it has no "tokens" signature')
            self.token_shape: tuple[int, ...] = self.layers([[b"A", b"test"]]).shape[2:]
        # TensorFlow and protobuf raise errors of many kinds, with no common base.
        except Exception as error:
            raise ProtestwireError(
                f"Cannot load {source} as ELMo: {first_line(error)}. It must be a whole copy of "
                "google/elmo, or a SavedModel with the same signature."
            ) from error

    @classmethod
    def download(cls, handle: str) -> Self:
        hub = _import_hub()
        # The default is in the temporary folder, where another user could plant a graph.
        # TFHUB_CACHE_DIR wins over this flag.
        hub.resolver.FLAGS["tfhub_cache_dir"].value = str(settings.machine().cache / "tfhub")
        try:
            folder = Path(hub.resolve(handle))
        except Exception as error:
            is_wrong = isinstance(error, HTTPError) and error.code in (404, 410)
            raise (ProtestwireError if is_wrong else TransientError)(
                f"Cannot download ELMo from {handle} ({first_line(error)}). Check the address and "
                "the network, or give a folder with the module or with AllenAI's two files."
            ) from error
        return cls.read(folder, handle)

    @classmethod
    def read(cls, folder: Path, source: str) -> Self:
        paths = sorted(path for name in MODULE_FILES for path in folder.glob(name))
        files = {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths if p.is_file()}
        return cls(files, source)

    @classmethod
    def restore(cls, parts: Parts) -> Self:
        files = {path: parts.files[name] for name, path in parts.config["paths"].items()}
        return cls(files, "the saved model's encoder")

    def parts(self) -> Parts:
        paths = {f"elmo-{index}.bin": path for index, path in enumerate(sorted(self._files))}
        files = {name: self._files[path] for name, path in paths.items()}
        return Parts({"format": self.FORMAT, "paths": paths}, files)

    def layers(self, sentences: Sequence[Sequence[bytes]]) -> NDArray[np.float32]:
        """Shaped (sentence, word, layer, width), and meaningless past a sentence's end."""
        import tensorflow as tf

        lengths = [len(words) for words in sentences]
        longest = max(lengths)
        tokens = [[*words, *[b""] * (longest - len(words))] for words in sentences]
        outputs = self._module.signatures["tokens"](
            tokens=tf.constant(tokens), sequence_len=tf.constant(lengths, tf.int32)
        )
        if missing := [name for name in OUTPUTS if name not in outputs]:
            raise ValueError(f"it does not give {', '.join(missing)}")
        words, first, second = (np.asarray(outputs[name], np.float32) for name in OUTPUTS)
        return np.stack([np.concatenate([words, words], axis=-1), first, second], axis=2)


def _import_hub() -> Any:
    """Late, because it brings in the whole of Keras 2."""
    if (backend := keras.backend.backend()) != "tensorflow":
        raise ProtestwireError(
            f"ELMo from TensorFlow Hub needs TensorFlow, and the Keras backend is {backend}. "
            "Set KERAS_BACKEND=tensorflow, or train with AllenAI's options and weights."
        )
    import tensorflow_hub

    return tensorflow_hub


def _unpack(files: dict[str, bytes], folder: Path) -> None:
    for path, content in files.items():
        target = (folder / path).resolve()
        if folder not in target.parents:
            raise ValueError(f"{path!r} is outside the module's folder")
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
