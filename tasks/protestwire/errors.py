"""Errors whose message is written for the user."""


class ProtestwireError(Exception):
    """Shown as one line, without a traceback. The message says what to do."""


class TransientError(ProtestwireError):
    """Trying again later may work."""


def first_line(error: BaseException) -> str:
    """Shorten a library's error so that it fits inside a one-line message."""
    lines = str(error).strip().splitlines()
    return lines[0][:300] if lines else type(error).__name__


def cannot_write(path: object, error: OSError) -> ProtestwireError:
    cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else error.strerror
    return ProtestwireError(f"Cannot write {path}: {cause}. Choose another place.")
