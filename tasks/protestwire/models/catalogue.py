"""From a model's name to its folder."""

import re
from pathlib import Path

from protestwire import settings
from protestwire.errors import ProtestwireError
from protestwire.models.saved import MANIFEST

SHIPPED = Path(__file__).parent / "shipped"


def find_model(name: str) -> Path:
    """`default`, the name of a model trained in this home, or a model's folder."""
    if name == settings.DEFAULT_MODEL:
        return SHIPPED
    trained = settings.home() / "models"
    for folder in (trained / name, Path(name)):
        if (folder / MANIFEST).is_file():
            return folder.resolve()
    known = [settings.DEFAULT_MODEL, *(path.parent.name for path in trained.glob(f"*/{MANIFEST}"))]
    raise ProtestwireError(
        f"There is no model {name}. Give a model's folder or one of: {', '.join(sorted(known))}."
    )


def folder_for_new_model(name: str) -> Path:
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise ProtestwireError("A model's name has up to 64 letters, digits, '.', '_' and '-'.")
    folder = settings.home() / "models" / name
    if name == settings.DEFAULT_MODEL or folder.exists():
        raise ProtestwireError(f"The name {name} is taken. Choose another with --name.")
    return folder


def portable_name(name: str) -> str:
    """A name for the same model that does not depend on the working folder."""
    folder = find_model(name)
    is_known_by_name = folder == SHIPPED or folder.parent == settings.home() / "models"
    return name if is_known_by_name and "/" not in name else str(folder)
