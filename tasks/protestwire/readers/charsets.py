"""The encoding of any bytes that hold text. No reader decides that for itself."""

import codecs
from collections.abc import Iterable

# UTF-32's mark starts with UTF-16's.
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Those in which news is met. With every code page to choose from, "Malmö" is taken for HP Roman.
_CANDIDATES = """
    utf-8 utf-16-le utf-16-be cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257
    iso8859-1 iso8859-2 iso8859-5 iso8859-7 iso8859-9 iso8859-15 koi8-r koi8-u mac-roman
    big5hkscs cp932 cp949 euc_jis_2004 gb18030 iso2022_jp_2
"""
_SAMPLE = 65_536
BLOCK = 1024


def encoding_of(blocks: Iterable[bytes], named: str | None = None) -> str:
    """A byte order mark settles it, and so does UTF-8. Else it is `named`, or what chardet finds.

    chardet also reads what markup declares.
    """
    sample = _sample(blocks)
    if marked := next((name for mark, name in _MARKS.items() if sample.startswith(mark)), None):
        return marked
    if _is_utf8(sample, may_be_damaged=not named):
        return "utf-8"
    import chardet

    found = chardet.detect(
        sample, include_encodings=_CANDIDATES.split(), prefer_superset=True, compat_names=False
    )
    return named or found["encoding"] or "utf-8"


def decode(content: bytes, label: str | None = None) -> str:
    """A whole document. `label` is what its server or sender says of it, which may be nonsense."""
    from chardet.registry import lookup_encoding

    blocks = (content[start : start + BLOCK] for start in range(0, len(content), BLOCK))
    encoding = encoding_of(blocks, lookup_encoding(label) if label else None)
    return content.decode(encoding, errors="replace").removeprefix("\ufeff")


def _sample(blocks: Iterable[bytes]) -> bytes:
    """The start, and what is not ASCII: the first accent may come after many megabytes."""
    sample = bytearray()
    for block in blocks:
        if len(sample) < 4 * BLOCK or not block.isascii():
            sample += block
            if len(sample) >= _SAMPLE:
                break
    return bytes(sample)


def _is_utf8(sample: bytes, may_be_damaged: bool) -> bool:
    """Scrapers cut characters in half. That must cost a record, and not garble all the others."""
    text, used = codecs.utf_8_decode(sample, "ignore", False)
    characters = len(text) - len(text.encode("ascii", "ignore"))
    damaged = used - len(text.encode())
    # UTF-16 and ISO-2022 may be all ASCII bytes.
    is_ascii = sample.count(0) <= len(sample) // 10 and b"\x1b$" not in sample
    # In a code page, a pair such as É” is UTF-8 by chance.
    return (characters > 0 or is_ascii) and damaged <= (characters / 2 if may_be_damaged else 0)
