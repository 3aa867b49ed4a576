"""From a model's name to its folder on this machine. `stages.registry` adds the database's."""

import re
from collections.abc import Iterable
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.models.saved import CODER, MANIFEST, SENTENCES, read_manifest
from protestwire.settings import CURRENT_MODEL, DEFAULT_CODER, DEFAULT_MODEL, Settings

SHIPPED = Path(__file__).parent / "shipped"
SHIPPED_FOLDERS = {DEFAULT_MODEL: SHIPPED, DEFAULT_CODER: Path(__file__).parent / "coder/shipped"}
# The name of each task's shipped model.
DEFAULTS = {SENTENCES: DEFAULT_MODEL, CODER: DEFAULT_CODER}

_NAME = re.compile(r"\w[\w.-]{0,63}")


def find_model(name: str, home: Path, also_known: Iterable[str] = ()) -> Path:
    """A shipped model's name, that of a model trained in this home, or a model's folder."""
    if folder := local_model(name, home):
        return folder
    known = sorted({*SHIPPED_FOLDERS, *names_trained_here(home), *also_known})
    raise ProtestwireError(
        f"There is no model {name}. Give a model's folder or one of: {', '.join(known)}."
    )


def local_model(name: str, home: Path) -> Path | None:
    if name in SHIPPED_FOLDERS:
        return SHIPPED_FOLDERS[name]
    return _if_model(home / "models" / name) or _if_model(Path(name))


def shipped_for(task: str) -> Path:
    return SHIPPED_FOLDERS[DEFAULTS[task]]


def require_task(folder: Path, task: str | None) -> Path:
    """Any model will do for None."""
    manifest = read_manifest(folder)
    if task == CODER != manifest.task:
        raise ProtestwireError(f"{manifest.name} classifies sentences. It is no coder.")
    if task == SENTENCES != manifest.task:
        raise ProtestwireError(f"{manifest.name} is a coder. It does not classify sentences.")
    return folder


def trained_here(name: str, home: Path) -> Path | None:
    return _if_model(home / "models" / name) if _NAME.fullmatch(name) else None


def names_trained_here(home: Path) -> list[str]:
    return sorted(path.parent.name for path in home.glob(f"models/*/{MANIFEST}"))


def require_valid_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise ProtestwireError("A model's name has up to 64 letters, digits, '.', '_' and '-'.")
    if name in (*SHIPPED_FOLDERS, CURRENT_MODEL):
        raise name_taken(name)


def name_taken(name: str) -> ProtestwireError:
    return ProtestwireError(f"The name {name} is taken. Choose another with --name.")


def folder_for_new_model(name: str, settings: Settings) -> Path:
    require_valid_name(name)
    folder = settings.in_home("models") / name
    if folder.exists():
        raise name_taken(name)
    return folder


def portable_name(name: str, home: Path) -> str:
    """A name for the same model that does not depend on the working folder."""
    folder = find_model(name, home)
    is_known_by_name = folder == SHIPPED or folder.parent == home / "models"
    return name if is_known_by_name and "/" not in name else str(folder)


def _if_model(folder: Path) -> Path | None:
    return folder.resolve() if (folder / MANIFEST).is_file() else None
