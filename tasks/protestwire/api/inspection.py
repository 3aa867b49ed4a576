"""`inspect`: what a load would make of files."""

from collections.abc import Iterable

from protestwire.api.arguments import PathName, path_name, reading_options, several
from protestwire.api.wording import in_python_terms, python_errors
from protestwire.reports.inspection import Inspection
from protestwire.workflows import inspecting

__all__ = ["Inspection", "inspect"]


@python_errors()
def inspect(paths: PathName | Iterable[PathName], **reading: str | None) -> Inspection:
    """It takes the paths and reading options of `run`, stores nothing and needs no database."""
    found = inspecting.inspect(list(map(path_name, several(paths))), reading_options(reading))
    for file in found.files:
        file.error = file.error and in_python_terms(file.error)
        file.warnings = list(map(in_python_terms, file.warnings))
    for rejects in found.rejects.values():
        rejects.reason = in_python_terms(rejects.reason)
    found.rejects = {rejects.reason: rejects for rejects in found.rejects.values()}
    return found
