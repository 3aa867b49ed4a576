"""The encodings that documents declare for themselves."""

import codecs


def declared_codec(label: str) -> str | None:
    """None for a label that names no text encoding."""
    try:
        name = codecs.lookup(label).name
        "a".encode(name)
    except (LookupError, ValueError):
        return None
    # Publishers mean the wider set, and browsers read it so.
    return {"iso8859-1": "cp1252", "ascii": "cp1252", "gb2312": "gb18030"}.get(name, name)
