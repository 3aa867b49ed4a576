"""Exports from the newspaper databases: Nexis, Factiva and ProQuest."""

from protestwire.readers.opening import Format

FORMATS: tuple[Format, ...] = ()
