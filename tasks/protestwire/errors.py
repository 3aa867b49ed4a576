"""Errors whose message is written for the user."""

from collections.abc import Iterator
from contextlib import contextmanager


class ProtestwireError(Exception):
    """Shown as one line, without a traceback. The message says what to do."""


class TransientError(ProtestwireError):
    """Trying again later may work."""


def first_line(error: BaseException) -> str:
    """Shorten a library's error so that it fits inside a one-line message."""
    lines = str(error).strip().splitlines()
    if lines and lines[0] == "Graph execution error:":
        # TensorFlow gives the cause last, after a traceback, and before indented names of nodes.
        lines = [line for line in reversed(lines) if line[:1].strip() and line[0] != "["]
    return lines[0][:300] if lines else type(error).__name__


def cause_of(error: Exception) -> str:
    """To keep for a user who did not see it happen."""
    is_ours = isinstance(error, ProtestwireError)
    return str(error) if is_ours else f"{type(error).__name__}: {first_line(error)}."


@contextmanager
def writing(path: object) -> Iterator[None]:
    """The system's own error for a full disk names no file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        is_astray = isinstance(error, FileNotFoundError)
        cause = "its folder does not exist" if is_astray else error.strerror or first_line(error)
        raise ProtestwireError(f"Cannot write {path}: {cause}. Choose another place.") from error
