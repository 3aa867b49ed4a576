"""A folder for each language, named by its ISO 639-1 code and imported when first asked for."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from protestwire.lang.base import Language

DEFAULT = "en"


@cache
def codes() -> tuple[str, ...]:
    return tuple(module.name for module in iter_modules(__path__) if module.ispkg)


@cache
def get(code: str | None) -> Language:
    # Text whose language is unknown, or has no folder, is split and read as the default.
    folder = code if code in codes() else DEFAULT
    language: Language = import_module(f"{__name__}.{folder}").LANGUAGE
    return language


def default() -> Language:
    """For what has no language of its own, or is read before its language is known."""
    return get(DEFAULT)


def download_pipelines() -> None:
    for code in codes():
        get(code).pipeline.folder()
