"""A project's settings, and the environment variables that they come from."""

import os
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from platformdirs import user_cache_path, user_data_path

from protestwire.errors import ProtestwireError

PACKAGE = Path(__file__).resolve().parent
DEFAULT_MODEL = "default"
DEFAULT_CODER = "default-coder"
CURRENT_MODEL = "current"

# The fields that are a variable's text as it stands.
_TEXT_VARIABLES = {
    "database_url": "PROTESTWIRE_DATABASE_URL",
    "seconds_to_connect": "PGCONNECT_TIMEOUT",
    "retraining_spec": "PROTESTWIRE_RETRAIN_SPEC",
    "nightly_schedule": "PROTESTWIRE_SCHEDULE",
    "retraining_schedule": "PROTESTWIRE_RETRAIN_SCHEDULE",
    "evaluation_schedule": "PROTESTWIRE_EVALUATE_SCHEDULE",
    "collecting_schedule": "PROTESTWIRE_COLLECT_SCHEDULE",
    "contact": "PROTESTWIRE_CONTACT",
    "airflow_url": "PROTESTWIRE_AIRFLOW_URL",
    "airflow_password": "PROTESTWIRE_AIRFLOW_PASSWORD",
    "users": "PROTESTWIRE_USERS",
    "secret_urls": "PROTESTWIRE_SECRET_URLS",
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Made once, where a command, a task, the pages or the API begins, and passed in."""

    home: Path
    # None for the server that is embedded in the home.
    database_url: str | None = field(default=None, repr=False)
    seconds_to_connect: str = "10"
    inbox: Path | None = None
    # Used whatever has been promoted.
    model_override: str | None = None
    coder_override: str | None = None
    device: str = "auto"
    uses_screen: bool = True
    retraining_spec: str | None = None
    nightly_schedule: str = "0 2 * * *"
    retraining_schedule: str = "0 6 * * 0"
    evaluation_schedule: str = "0 5 * * *"
    collecting_schedule: str = "30 * * * *"
    # Named to the sites whose news is collected.
    contact: str | None = None
    # An Airflow that protestwire did not start itself, such as a cluster's.
    airflow_url: str | None = None
    airflow_password: str | None = field(default=None, repr=False)
    users: str = ""
    # In the tasks of an Airflow that `demo` or `backfill` started for itself.
    is_for_one_run: bool = False
    # There, the URLs that the command was given with their secrets, one a line.
    secret_urls: str = field(default="", repr=False)

    @classmethod
    def from_environment(cls) -> Self:
        texts = {name: os.environ.get(variable) for name, variable in _TEXT_VARIABLES.items()}
        return cls(
            home=_folder("PROTESTWIRE_HOME") or user_data_path("protestwire"),
            inbox=_folder("PROTESTWIRE_INBOX"),
            model_override=_override("PROTESTWIRE_MODEL"),
            coder_override=_override("PROTESTWIRE_CODER"),
            device=_choice("PROTESTWIRE_DEVICE", "auto", "cpu", "gpu"),
            uses_screen=_choice("PROTESTWIRE_SCREEN", "on", "off") == "on",
            is_for_one_run=bool(os.environ.get("PROTESTWIRE_FOR_ONE_RUN")),
            **{name: text for name, text in texts.items() if text},
        )

    def as_variables(self) -> dict[str, str]:
        """From which a child process makes the same settings."""
        return {
            **{variable: getattr(self, name) or "" for name, variable in _TEXT_VARIABLES.items()},
            "PROTESTWIRE_HOME": str(self.home),
            "PROTESTWIRE_INBOX": str(self.inbox or ""),
            "PROTESTWIRE_MODEL": self.model_override or "",
            "PROTESTWIRE_CODER": self.coder_override or "",
            "PROTESTWIRE_DEVICE": self.device,
            "PROTESTWIRE_SCREEN": "on" if self.uses_screen else "off",
            "PROTESTWIRE_FOR_ONE_RUN": "1" if self.is_for_one_run else "",
        }

    def in_home(self, name: str) -> Path:
        """A place to write. The home is created on first use, for its owner alone."""
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise ProtestwireError(
                f"Cannot create {self.home}: {error.strerror}. "
                "Set PROTESTWIRE_HOME to a folder of yours."
            ) from error
        return self.home / name

    def inbox_folder(self) -> Path:
        return self.inbox or self.in_home("inbox")

    def airflow_home(self) -> Path:
        folder = self.in_home("airflow")
        folder.mkdir(mode=0o700, exist_ok=True)
        (folder / "logs").mkdir(exist_ok=True)
        return folder


@dataclass(frozen=True)
class Machine:
    """What all of a user's projects share."""

    cache: Path
    conda_channel: str
    shows_tensorflow_notices: bool
    may_download_elmo: bool


def machine() -> Machine:
    return Machine(
        _folder("PROTESTWIRE_CACHE") or user_cache_path("protestwire"),
        os.environ.get("PROTESTWIRE_CONDA_CHANNEL") or "conda-forge",
        os.environ.get("TF_CPP_MIN_LOG_LEVEL") == "0",
        _choice("PROTESTWIRE_DOWNLOAD_ELMO", "no", "yes") == "yes",
    )


@contextmanager
def native_default(name: str, value: str) -> Iterator[None]:
    """For a compiled library that reads a variable as it loads. `os.environ` is left alone."""
    if name in os.environ:
        yield
        return
    os.putenv(name, value)
    try:
        yield
    finally:
        os.unsetenv(name)


def keras_variables(device: str = "auto") -> dict[str, str]:
    """For a program to set in its own process, since no call does what they do."""
    defaults = {
        "KERAS_BACKEND": "tensorflow",
        "TF_CPP_MIN_LOG_LEVEL": "3",
        # TensorFlow leaves oneDNN off on many AMD processors, where it is much the faster too.
        "TF_ENABLE_ONEDNN_OPTS": "1",
    }
    if (compiler := Path(sysconfig.get_path("purelib"), "nvidia/cuda_nvcc")).is_dir():
        # TensorFlow would prefer the system's, however old.
        defaults["XLA_FLAGS"] = f"--xla_gpu_cuda_data_dir={compiler}"
    chosen = {name: os.environ.get(name, default) for name, default in defaults.items()}
    return chosen | ({"CUDA_VISIBLE_DEVICES": "-1"} if device == "cpu" else {})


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


def _override(variable: str) -> str | None:
    name = os.environ.get(variable)
    return name if name and name != CURRENT_MODEL else None


def _folder(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().resolve() if value else None
