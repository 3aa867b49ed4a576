"""A saved model: a folder of JSON and safetensors, so loading one runs no code."""

import hashlib
import json
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import safetensors.numpy

from protestwire.errors import ProtestwireError, first_line
from protestwire.models.quantise import Weights, dequantise, quantise

FORMAT = 1
MANIFEST = "model.json"
TOKENISER = "tokenizer.json"
WEIGHTS = "weights.safetensors"


@dataclass(frozen=True)
class Manifest:
    name: str
    checksum: str
    encoder: dict[str, Any]
    max_tokens: int
    threshold: float
    predicts_kind: bool
    training: dict[str, Any]
    format: int = FORMAT

    @property
    def version(self) -> str:
        """What predictions record. Other weights give another version, whatever the name."""
        return f"{self.name}-{self.checksum[:8]}"

    @property
    def languages(self) -> list[str] | None:
        """Those that it learnt from. A model that names none is given every language."""
        return self.training.get("languages") or None


def read_manifest(folder: Path) -> Manifest:
    try:
        fields = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if fields["format"] > FORMAT:
            raise ProtestwireError(f"The model in {folder} needs a newer protestwire. Upgrade it.")
        return Manifest(**fields)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _damaged(folder, first_line(error)) from error


def read_parts(folder: Path) -> tuple[Manifest, str, Weights]:
    manifest = read_manifest(folder)
    try:
        tokeniser = (folder / TOKENISER).read_bytes()
        weights = (folder / WEIGHTS).read_bytes()
    except OSError as error:
        raise _damaged(folder, first_line(error)) from error
    if _checksum(tokeniser, weights) != manifest.checksum:
        raise _damaged(folder, "its files do not match their checksum")
    return manifest, tokeniser.decode(), dequantise(safetensors.numpy.load(weights))


def save(folder: Path, tokeniser: str, weights: Weights, **fields: Any) -> None:
    """Write beside the target and rename, so that an interrupted save leaves no half model."""
    packed = safetensors.numpy.save(quantise(weights))
    manifest = Manifest(checksum=_checksum(tokeniser.encode(), packed), **fields)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".saving-") as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        (draft / TOKENISER).write_bytes(tokeniser.encode())
        (draft / WEIGHTS).write_bytes(packed)
        (draft / MANIFEST).write_text(json.dumps(asdict(manifest), indent=2) + "\n")
        if folder.exists():
            folder.rename(Path(scratch, "replaced"))
        draft.rename(folder)


def _checksum(tokeniser: bytes, weights: bytes) -> str:
    return hashlib.sha256(tokeniser + weights).hexdigest()


def _damaged(folder: Path, cause: str) -> ProtestwireError:
    return ProtestwireError(f"Cannot load the model in {folder}: {cause}. Copy or train it again.")
