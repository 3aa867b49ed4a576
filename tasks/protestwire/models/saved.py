"""A saved model: a folder of JSON, safetensors and plain files, so loading one runs no code."""

import hashlib
import json
import tempfile
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from protestwire import extras, lang
from protestwire.errors import ProtestwireError, first_line
from protestwire.models.encoders.base import Parts
from protestwire.models.quantise import Weights, dequantise, quantise
from protestwire.models.recipe import Recipe

FORMAT = 2
# What a model is for.
SENTENCES, CODER = "sentences", "coder"
MANIFEST = "model.json"
TOKENISER = "tokenizer.json"
WEIGHTS = "weights.safetensors"
SEEN = "seen.safetensors"
# Format 1 is a BERT with head A, and keeps the weights of both in one file.
_FORMAT_1_HEAD = ("hidden/", "event/", "kind/")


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
    head: dict[str, Any] = field(default_factory=dict)
    files: list[str] = field(default_factory=lambda: [TOKENISER, WEIGHTS])

    @property
    def version(self) -> str:
        """What predictions record. Other weights give another version, whatever the name."""
        return f"{self.name}-{self.checksum[:8]}"

    @property
    def task(self) -> str:
        return str(self.head.get("task", SENTENCES))

    @property
    def spec(self) -> str:
        return CODER if self.task == CODER else Recipe.of_model(self.training).spec

    @property
    def languages(self) -> list[str]:
        """Those that it learnt from."""
        return self.training.get("languages") or [lang.DEFAULT]

    def require_extras(self) -> None:
        """To run it. Its 8-bit graph, if it has one, needs none."""
        if self.task != CODER and not self.head.get("has_graph"):
            recipe = Recipe.of_model(self.training)
            extras.require(recipe.extras, f"The model {self.name} ({recipe.spec})")


def read_manifest(folder: Path) -> Manifest:
    try:
        fields = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if fields["format"] > FORMAT:
            raise ProtestwireError(f"The model in {folder} needs a newer protestwire. Upgrade it.")
        manifest = Manifest(**fields)
        if any(Path(name).name != name for name in manifest.files):
            raise _damaged(folder, "it lists a file outside its folder")
        return manifest
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _damaged(folder, first_line(error)) from error


def verify(folder: Path) -> None:
    _read_files(folder)


def read(folder: Path) -> tuple[Manifest, Parts, Parts]:
    """The manifest, the encoder as it was packed, and the head."""
    manifest, files = _read_files(folder)
    if manifest.format == 1:
        weights = safetensors.numpy.load(files.pop(WEIGHTS))
        head = {name: weights.pop(name) for name in [*weights] if name.startswith(_FORMAT_1_HEAD)}
        return manifest, Parts(manifest.encoder, files, weights), Parts(weights=dequantise(head))
    return (
        manifest,
        _from_files(manifest.encoder, files, "encoder-"),
        _from_files(manifest.head, files, "head-"),
    )


def seen_sentences(folder: Path) -> set[int]:
    """The keys of the sentences that it was trained or validated on. Format 1 kept none."""
    if SEEN not in read_manifest(folder).files:
        return set()
    try:
        return set(safetensors.numpy.load_file(folder / SEEN)["keys"].tolist())
    except (OSError, safetensors.SafetensorError) as error:
        raise _damaged(folder, first_line(error)) from error


def write(folder: Path, encoder: Parts, head: Parts, seen: set[int], **fields: Any) -> None:
    files = _as_files(encoder, "encoder-") | _as_files(head, "head-")
    files[SEEN] = safetensors.numpy.save({"keys": np.array(sorted(seen), np.int64)})
    fields |= {"encoder": encoder.config, "head": head.config, "files": sorted(files)}
    _write_files(folder, Manifest(checksum="", **fields), files)


def amend(folder: Path, head: Parts, results: dict[str, Any]) -> None:
    """Replace the head, and add to the record of its training."""
    manifest, encoder, _ = read(folder)
    kept = ("name", "max_tokens", "threshold", "predicts_kind")
    fields = {name: getattr(manifest, name) for name in kept}
    training = manifest.training | results
    write(folder, encoder, head, seen_sentences(folder), training=training, **fields)


def digest(parts: Parts) -> str:
    return _hash(parts.config, _as_files(parts, ""))[:16]


def save(folder: Path, tokeniser: str, weights: Weights, **fields: Any) -> None:
    """Write format 1."""
    files = {TOKENISER: tokeniser.encode(), WEIGHTS: safetensors.numpy.save(quantise(weights))}
    _write_files(folder, Manifest(checksum="", format=1, **fields), files)


def read_parts(folder: Path) -> tuple[Manifest, str, Weights]:
    """A BERT model's tokeniser, and all its weights as floats."""
    manifest, encoder, head = read(folder)
    return manifest, encoder.files[TOKENISER].decode(), dequantise(encoder.weights) | head.weights


def _as_files(parts: Parts, prefix: str) -> dict[str, bytes]:
    weights = {name: np.require(array, requirements="C") for name, array in parts.weights.items()}
    files = parts.files | {WEIGHTS: safetensors.numpy.save(weights)}
    assert len(files) > len(parts.files), f"{WEIGHTS} is a reserved name"
    return {prefix + name: content for name, content in files.items()}


def _from_files(config: dict[str, Any], files: dict[str, bytes], prefix: str) -> Parts:
    own = {name.removeprefix(prefix): files[name] for name in files if name.startswith(prefix)}
    weights = safetensors.numpy.load(own.pop(WEIGHTS))
    return Parts(config, own, weights)


def _read_files(folder: Path) -> tuple[Manifest, dict[str, bytes]]:
    manifest = read_manifest(folder)
    try:
        files = {name: (folder / name).read_bytes() for name in manifest.files}
    except OSError as error:
        raise _damaged(folder, first_line(error)) from error
    if _checksum(manifest, files) != manifest.checksum:
        raise _damaged(folder, "its files do not match their checksum")
    return manifest, files


def _write_files(folder: Path, manifest: Manifest, files: dict[str, bytes]) -> None:
    """Write beside the target and rename, so that an interrupted save leaves no half model."""
    manifest = replace(manifest, checksum=_checksum(manifest, files))
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".saving-") as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        for name, content in files.items():
            (draft / name).write_bytes(content)
        (draft / MANIFEST).write_text(json.dumps(asdict(manifest), indent=2) + "\n")
        if folder.exists():
            folder.rename(Path(scratch, "replaced"))
        draft.rename(folder)


def _checksum(manifest: Manifest, files: dict[str, bytes]) -> str:
    if manifest.format == 1:
        return hashlib.sha256(b"".join(files.values())).hexdigest()
    # The recipe too: the same weights give other answers over another window.
    return _hash([manifest.encoder, manifest.head, manifest.training.get("recipe")], files)


def _hash(description: object, files: dict[str, bytes]) -> str:
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return hashlib.sha256(json.dumps([description, hashes], sort_keys=True).encode()).hexdigest()


def _damaged(folder: Path, cause: str) -> ProtestwireError:
    return ProtestwireError(f"Cannot load the model in {folder}: {cause}. Copy or train it again.")
