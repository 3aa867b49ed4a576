"""News agencies' markup, and feeds."""

from protestwire.readers.files.opening import Format
from protestwire.readers.wires import agencies, feeds

FORMATS: tuple[Format, ...] = (feeds, agencies)
