"""A model's files on their way into the database, and out of it to any machine."""

import hashlib
import logging
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from protestwire import locks
from protestwire.errors import ProtestwireError
from protestwire.models import catalogue, saved
from protestwire.settings import Settings
from protestwire.store.database import Cursor, Database
from protestwire.store.models import models
from protestwire.store.models.models import Model, ModelFile

log = logging.getLogger(__name__)

BYTES_PER_CHUNK = 2**21
MOST_BYTES = 4 * 10**9
PLAIN_NAME = re.compile(r"\w[\w.-]{0,127}")


def describe(folder: Path) -> list[ModelFile]:
    """The verified model's own files, without whatever else is in its folder."""
    paths = [folder / name for name in sorted({saved.MANIFEST, *saved.read_manifest(folder).files})]
    if not all(PLAIN_NAME.fullmatch(path.name) for path in paths):
        raise ProtestwireError(f"The model in {folder} lists a file with a strange name.")
    if sum(path.stat().st_size for path in paths if path.exists()) > MOST_BYTES:
        raise ProtestwireError(
            f"{folder} holds over {MOST_BYTES // 10**9} GB, the most that a registered model may "
            "have. Use it by its folder."
        )
    saved.verify(folder)
    return [_described(path) for path in paths]


def upload(cursor: Cursor, version: str, folder: Path, files: Sequence[ModelFile]) -> None:
    for file in files:
        models.add_file(cursor, version, file, _pieces(folder, file))


def fetch(database: Database, model: Model) -> Path:
    """A local folder with exactly the registered files. A damaged copy is fetched again."""
    with database.transaction() as cursor:
        files = models.files(cursor, model.version)
    if not files or not all(PLAIN_NAME.fullmatch(file.file) for file in files):
        raise _damaged(model, "the names of its files are not plain")
    if (trained := catalogue.trained_here(model.name, database.settings.home)) and _holds(
        trained, files
    ):
        return trained

    folder = _copy_of(model, database.settings)
    if _holds(folder, files):
        return folder
    folder.parent.mkdir(exist_ok=True)
    with locks.exclusive(folder.with_suffix(".lock")):
        if not _holds(folder, files):
            log.info("Fetching the model %s from the database", model.version)
            _download(database, model, files, folder)
    return folder


def forget(model: Model, settings: Settings) -> None:
    shutil.rmtree(_copy_of(model, settings), ignore_errors=True)


def _download(database: Database, model: Model, files: Sequence[ModelFile], folder: Path) -> None:
    # Always the same name, so that the next attempt clears what a killed one left.
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        with database.transaction() as cursor:
            for file in files:
                with (draft / file.file).open("xb") as copy:
                    copy.writelines(models.chunks(cursor, model.version, file.file))
        if not _holds(draft, files) or saved.read_manifest(draft).version != model.version:
            raise _damaged(model, "its files do not match their checksums")
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _copy_of(model: Model, settings: Settings) -> Path:
    """Named by a hash, so that nothing in the database chooses a path."""
    return settings.in_home("fetched") / hashlib.sha256(model.version.encode()).hexdigest()[:16]


def _holds(folder: Path, files: Sequence[ModelFile]) -> bool:
    try:
        return all(_described(folder / file.file) == file for file in files)
    except OSError:
        return False


def _described(path: Path) -> ModelFile:
    with path.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    return ModelFile(path.name, path.stat().st_size, digest)


def _pieces(folder: Path, file: ModelFile) -> Iterator[bytes]:
    digest = hashlib.sha256()
    with (folder / file.file).open("rb") as content:
        while piece := content.read(BYTES_PER_CHUNK):
            digest.update(piece)
            yield piece
    if digest.hexdigest() != file.sha256:
        raise ProtestwireError(f"{folder / file.file} changed while it was read. Try again.")


def _damaged(model: Model, cause: str) -> ProtestwireError:
    return ProtestwireError(
        f"The database's copy of the model {model.name} is damaged: {cause}. Promote another "
        "model, or restore the database from a backup."
    )
