"""From a model's name to its folder on this machine. `stages.registry` adds the database's."""

import re
from collections.abc import Iterable
from pathlib import Path

from protestwire import settings
from protestwire.errors import ProtestwireError
from protestwire.models.saved import MANIFEST

SHIPPED = Path(__file__).parent / "shipped"

_NAME = re.compile(r"\w[\w.-]{0,63}")


def find_model(name: str, also_known: Iterable[str] = ()) -> Path:
    """`default`, the name of a model trained in this home, or a model's folder."""
    if folder := local_model(name):
        return folder
    known = sorted({settings.DEFAULT_MODEL, *names_trained_here(), *also_known})
    raise ProtestwireError(
        f"There is no model {name}. Give a model's folder or one of: {', '.join(known)}."
    )


def local_model(name: str) -> Path | None:
    if name == settings.DEFAULT_MODEL:
        return SHIPPED
    return _if_model(settings.home() / "models" / name) or _if_model(Path(name))


def trained_here(name: str) -> Path | None:
    return _if_model(settings.home() / "models" / name) if _NAME.fullmatch(name) else None


def names_trained_here() -> list[str]:
    return sorted(path.parent.name for path in settings.home().glob(f"models/*/{MANIFEST}"))


def require_valid_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise ProtestwireError("A model's name has up to 64 letters, digits, '.', '_' and '-'.")
    if name in (settings.DEFAULT_MODEL, settings.CURRENT_MODEL):
        raise name_taken(name)


def name_taken(name: str) -> ProtestwireError:
    return ProtestwireError(f"The name {name} is taken. Choose another with --name.")


def folder_for_new_model(name: str) -> Path:
    require_valid_name(name)
    folder = settings.home() / "models" / name
    if folder.exists():
        raise name_taken(name)
    return folder


def portable_name(name: str) -> str:
    """A name for the same model that does not depend on the working folder."""
    folder = find_model(name)
    is_known_by_name = folder == SHIPPED or folder.parent == settings.home() / "models"
    return name if is_known_by_name and "/" not in name else str(folder)


def _if_model(folder: Path) -> Path | None:
    return folder.resolve() if (folder / MANIFEST).is_file() else None
