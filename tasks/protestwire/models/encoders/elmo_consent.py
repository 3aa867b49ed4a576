"""The default ELMo is a TensorFlow graph, which can do whatever a program can."""

from pathlib import Path

from protestwire import settings
from protestwire.errors import ProtestwireError
from protestwire.models.spec import ENCODERS

ADDRESS = ENCODERS["elmo"]["encoder"]
WARNING = f"The default ELMo is a program, which is downloaded from {ADDRESS} and run."


def is_wanting(source: str) -> bool:
    """Whoever names another address has asked for it."""
    return source == ADDRESS and not (settings.machine().may_download_elmo or _mark().exists())


def require(source: str) -> None:
    if is_wanting(source):
        raise ProtestwireError(
            f"{WARNING} To agree, set PROTESTWIRE_DOWNLOAD_ELMO=yes. Or give a folder with "
            "AllenAI's options and weights, which are only numbers, as elmo:FOLDER."
        )


def give() -> None:
    """Once for a machine, like the download."""
    _mark().parent.mkdir(parents=True, exist_ok=True)
    _mark().touch()


def _mark() -> Path:
    return settings.machine().cache / "elmo-agreed"
