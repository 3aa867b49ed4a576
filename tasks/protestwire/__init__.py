"""Finds protest events in news, and keeps them in PostgreSQL. Begin with `extract` or `open`."""

from importlib import import_module
from typing import TYPE_CHECKING

from protestwire.errors import ProtestwireError

__all__ = [
    "Comparison",
    "Event",
    "Exported",
    "Forgotten",
    "Inspection",
    "Project",
    "ProtestwireError",
    "RunSummary",
    "extract",
    "inspect",
    "open",
    "verify_release",
]

_MODULES = {
    "Comparison": "study.comparison",
    "Event": "extraction",
    "extract": "extraction",
    "Inspection": "inspection",
    "inspect": "inspection",
    "Project": "project",
    "open": "project",
    "Forgotten": "project",
    "verify_release": "study.releases",
    "Exported": "results",
    "RunSummary": "results",
}

if TYPE_CHECKING:
    from protestwire.api.extraction import Event, extract
    from protestwire.api.inspection import Inspection, inspect
    from protestwire.api.project import Project, open
    from protestwire.api.results import Exported, RunSummary
    from protestwire.api.study.comparison import Comparison
    from protestwire.api.study.releases import verify_release
    from protestwire.workflows.forgetting.forget import Forgotten
else:
    # Imported on first use, since every command and task imports this file.
    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"protestwire.api.{_MODULES[name]}"), name)

    def __dir__():
        return __all__
