"""News agencies' markup, and feeds."""

from protestwire.readers.opening import Format
from protestwire.readers.wires import agencies, feeds

FORMATS: tuple[Format, ...] = (feeds, agencies)
