"""Where things are kept, and the environment variables that move them."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

from protestwire.errors import ProtestwireError

PACKAGE = Path(__file__).resolve().parent
DEFAULT_MODEL = "default"
CURRENT_MODEL = "current"


def home() -> Path:
    """One installation's data. Created on first use, for its owner alone."""
    path = _folder("PROTESTWIRE_HOME") or user_data_path("protestwire")
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ProtestwireError(
            f"Cannot create {path}: {error.strerror}. Set PROTESTWIRE_HOME to a folder of yours."
        ) from error
    return path


def airflow_home() -> Path:
    folder = home() / "airflow"
    folder.mkdir(mode=0o700, exist_ok=True)
    (folder / "logs").mkdir(exist_ok=True)
    return folder


def cache() -> Path:
    """Downloads, shared by all of a user's homes."""
    return _folder("PROTESTWIRE_CACHE") or user_cache_path("protestwire")


def inbox() -> Path:
    return _folder("PROTESTWIRE_INBOX") or home() / "inbox"


def database_url() -> str | None:
    return os.environ.get("PROTESTWIRE_DATABASE_URL") or None


def airflow_url() -> str | None:
    """An Airflow that protestwire did not start itself, such as a cluster's."""
    return os.environ.get("PROTESTWIRE_AIRFLOW_URL") or None


def model_override() -> str | None:
    """A model that is used whatever has been promoted."""
    name = os.environ.get("PROTESTWIRE_MODEL")
    return name if name and name != CURRENT_MODEL else None


def device() -> str:
    return _choice("PROTESTWIRE_DEVICE", "auto", "cpu", "gpu")


def uses_screen() -> bool:
    return _choice("PROTESTWIRE_SCREEN", "on", "off") == "on"


def retraining_spec() -> str | None:
    return os.environ.get("PROTESTWIRE_RETRAIN_SPEC") or None


def shipped(folder: str) -> Path:
    """Such as `dags` or `sql`: inside the package in a wheel, at the root in a checkout."""
    packaged = PACKAGE / folder
    return packaged if packaged.is_dir() else PACKAGE.parents[1] / folder


def sample_news() -> Path:
    return shipped("examples") / "fictional-news.jsonl"


def _choice(variable: str, default: str, *others: str) -> str:
    value = os.environ.get(variable, "").strip().lower() or default
    if value not in (default, *others):
        raise ProtestwireError(f"Set {variable} to {', '.join(others)} or {default}, not {value}.")
    return value


def _folder(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().resolve() if value else None
