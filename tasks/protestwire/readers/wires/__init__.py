"""News agencies' markup, and feeds."""

from protestwire.readers.opening import Format

FORMATS: tuple[Format, ...] = ()
