"""Exports from the newspaper databases: Nexis, Factiva, ProQuest and NewsBank."""

from protestwire.readers.files.opening import Format
from protestwire.readers.vendors import html_files, text_files, word_files
from protestwire.readers.vendors.factiva import factiva_html, factiva_xml
from protestwire.readers.vendors.nexis import nexis_html
from protestwire.readers.vendors.proquest import proquest_xml

FORMATS: tuple[Format, ...] = (
    word_files,
    nexis_html,
    factiva_html,
    html_files,
    factiva_xml,
    proquest_xml,
    text_files,
)
