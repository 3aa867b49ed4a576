"""AllenAI's two files: options in JSON and weights in HDF5, told apart by what they hold."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import h5py
import numpy as np

from protestwire.errors import ProtestwireError, first_line
from protestwire.models.quantise import Weights

# 256 bytes and five marks. Options say 261 or 262, by whether they count a mask that has no row.
CHARACTERS = 261
LARGEST_OPTIONS_BYTES = 100_000


@dataclass(frozen=True)
class Options:
    word_length: int
    character_width: int
    filters: list[list[int]]  # [characters seen, how many]
    activation: str
    highways: int
    lstm_layers: int
    cell_width: int
    projection_width: int
    cell_clip: float | None
    projection_clip: float | None
    has_residuals: bool

    @classmethod
    def from_allenai(cls, fields: dict[str, Any]) -> Self:
        cnn, lstm = fields["char_cnn"], fields["lstm"]
        options = cls(
            word_length=int(cnn["max_characters_per_token"]),
            character_width=int(cnn["embedding"]["dim"]),
            filters=[[int(seen), int(count)] for seen, count in cnn["filters"]],
            activation=cnn["activation"],
            highways=int(cnn["n_highway"]),
            lstm_layers=int(lstm["n_layers"]),
            cell_width=int(lstm["dim"]),
            projection_width=int(lstm["projection_dim"]),
            cell_clip=float(lstm.get("cell_clip") or 0) or None,
            projection_clip=float(lstm.get("proj_clip") or 0) or None,
            has_residuals=bool(lstm["use_skip_connections"]),
        )
        if options.activation not in ("relu", "tanh"):
            raise ValueError("activation must be relu or tanh")
        if options.word_length < max(3, *(seen for seen, _ in options.filters)):
            raise ValueError("max_characters_per_token is too small")
        if options.lstm_layers < 1:
            raise ValueError("n_layers must be at least 1")
        return options

    def weight_shapes(self) -> dict[str, tuple[int, ...]]:
        """Every array of the HDF5 file, by its name there."""
        features = sum(count for _, count in self.filters)
        cell, projection = self.cell_width, self.projection_width
        shapes: dict[str, tuple[int, ...]] = {
            "char_embed": (CHARACTERS, self.character_width),
            "CNN_proj/W_proj": (features, projection),
            "CNN_proj/b_proj": (projection,),
        }
        for index, (seen, count) in enumerate(self.filters):
            shapes[f"CNN/W_cnn_{index}"] = (1, seen, self.character_width, count)
            shapes[f"CNN/b_cnn_{index}"] = (count,)
        for index in range(self.highways):
            for gate in ("carry", "transform"):
                shapes[f"CNN_high_{index}/W_{gate}"] = (features, features)
                shapes[f"CNN_high_{index}/b_{gate}"] = (features,)
        for direction in (0, 1):
            for layer in range(self.lstm_layers):
                group = lstm_group(direction, layer)
                shapes[f"{group}/W_0"] = (2 * projection, 4 * cell)
                shapes[f"{group}/B"] = (4 * cell,)
                shapes[f"{group}/W_P_0"] = (cell, projection)
        return shapes


def lstm_group(direction: int, layer: int) -> str:
    return f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"


def read_allenai(path: Path) -> tuple[Options, Weights]:
    """`path` is one of the two files, or their folder."""
    options_file, weights_file = _find_pair(path)
    try:
        options = Options.from_allenai(json.loads(options_file.read_bytes()))
    except (KeyError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else first_line(error)
        raise ProtestwireError(
            f"Cannot use {options_file} as ELMo's options: {cause}. Copy or download it again."
        ) from error
    weights: Weights = {}
    with _open_hdf5(weights_file) as stored:
        for name, shape in options.weight_shapes().items():
            found = getattr(stored.get(name), "shape", "missing")
            if found != shape:
                raise ProtestwireError(
                    f"{weights_file} does not fit {options_file.name}: {name} is {found}, and "
                    f"should be {shape}. Use the options that came with these weights."
                )
            weights[name] = np.asarray(stored[name], np.float32)
            if not np.isfinite(weights[name]).all():
                raise _damaged(weights_file, f"{name} is not all finite numbers")
    return options, weights


def _find_pair(path: Path) -> tuple[Path, Path]:
    if path.is_dir():
        files = _files_in(path)
        return _only(files, "options", path), _only(files, "weights", path)
    if _is_kind(path, "options"):
        return path, _only(_files_in(path.parent), "weights", path.parent, partner=path)
    if _is_kind(path, "weights"):
        return _only(_files_in(path.parent), "options", path.parent, partner=path), path
    raise ProtestwireError(
        f"{path} is neither ELMo's options (JSON) nor its weights (HDF5). "
        "If it is an archive, unpack it and give the folder."
    )


def _files_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.is_file())


def _only(files: list[Path], kind: str, folder: Path, partner: Path | None = None) -> Path:
    found = [file for file in files if _is_kind(file, kind)]
    if partner:
        # AllenAI names its pairs NAME_options.json and NAME_weights.hdf5.
        stem = partner.stem.removesuffix("options").removesuffix("weights") + kind
        found = [file for file in found if file.stem == stem] or found
    if not found:
        raise ProtestwireError(
            f"Found no ELMo {kind} in {folder}. The folder must hold AllenAI's options (JSON) "
            "and weights (HDF5), or a saved_model.pb."
        )
    if len(found) > 1:
        raise ProtestwireError(
            f"{folder} holds several ELMo {kind} files ({', '.join(file.name for file in found)}). "
            "Give the path of the one to use."
        )
    return found[0]


def _is_kind(file: Path, kind: str) -> bool:
    if kind == "options":
        if file.stat().st_size > LARGEST_OPTIONS_BYTES:
            return False
        content = file.read_bytes()
        # Not parsed yet, so that broken options are reported as such and not as missing.
        text = content.decode(json.detect_encoding(content), errors="replace")
        return text.lstrip().startswith("{") and '"char_cnn"' in text
    if not h5py.is_hdf5(file):
        return False
    with _open_hdf5(file) as stored:
        return "char_embed" in stored


def _open_hdf5(file: Path) -> Any:
    try:
        # Network file systems often refuse locks, and nothing is written.
        return h5py.File(file, "r", locking=False)
    except OSError as error:
        raise _damaged(file, first_line(error)) from error


def _damaged(file: Path, cause: str) -> ProtestwireError:
    return ProtestwireError(f"{file} is damaged: {cause}. Copy or download it again.")
