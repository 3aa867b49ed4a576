"""The optional parts of the installation. Asking after one imports nothing."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Literal

from protestwire.errors import ProtestwireError

Extra = Literal["train", "baselines", "remote"]

_TRAINING = ("tensorflow", "tensorflow_hub", "keras", "keras_hub", "h5py", "sklearn")
MODULES: dict[Extra, tuple[str, ...]] = {
    "train": _TRAINING,
    "baselines": ("gensim", "sklearn"),
    "remote": ("gcsfs", "paramiko", "s3fs"),
}


def is_installed(extra: Extra) -> bool:
    return all(map(find_spec, MODULES[extra]))


def how_to_install(*extras: Extra) -> str:
    return f'In a clone of protestwire, run: pip install ".[{",".join(extras)}]"'


def require(extras: Sequence[Extra], subject: str) -> None:
    """Call it before the slow work. `subject` begins the message."""
    if missing := [extra for extra in dict.fromkeys(extras) if not is_installed(extra)]:
        names = " and ".join(f"`{extra}`" for extra in missing)
        noun = "extras" if len(missing) > 1 else "extra"
        raise ProtestwireError(f"{subject} needs the {noun} {names}. {how_to_install(*missing)}")
