"""Exports from the newspaper databases: Nexis, Factiva and ProQuest."""

from protestwire.readers.opening import Format
from protestwire.readers.vendors import (
    factiva_html,
    factiva_xml,
    html_files,
    nexis_html,
    text_files,
    word_files,
)

FORMATS: tuple[Format, ...] = (
    word_files,
    nexis_html,
    factiva_html,
    html_files,
    factiva_xml,
    text_files,
)
