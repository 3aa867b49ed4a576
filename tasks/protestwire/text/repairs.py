"""What a scraper's own mistakes do to characters. ftfy is imported only when there are signs."""

import re

# The first branch passes over a Windows path.
_ESCAPE = re.compile(
    r"""(?<!\S)["'(“‘]?[A-Z]:\\(?!n[^a-z])\S*
    | (?<!\\)\\++(?P<escape>u[\da-fA-F]{4}|U000[\da-fA-F]{5}|x[89a-fA-F][\da-fA-F]|[nrt'"/])""",
    re.VERBOSE,
)
# "yes\no" is no sign that a text is escaped.
_SURE_ESCAPE = re.compile(
    r"""\\(?:u[\da-fA-F]{4}|U000[\da-fA-F]{5}|x[89a-fA-F][\da-fA-F]|['"/]|[nrt](?![a-z]))|[.!?]\\+n"""
)
# As R and Excel write a character.
_CODE_POINT = re.compile(r"<U\+((?:000[\dA-F])?[\dA-F]{4})>|_x(000[9AD])_")
# UTF-8 that was read as a code page shows two or more characters for one. Its last may be lost.
_SUSPECT = re.compile(r"[^\x00-\x7f]{2}|[ÂÃ\x80-\x9f\ufb00-\ufb06]")


def without_escapes(text: str) -> str:
    if "<U+" in text or "_x000" in text:
        text = _CODE_POINT.sub(lambda code: chr(int(code[1] or code[2], 16)), text)
    if "\\" not in text or not _SURE_ESCAPE.search(text):
        return text
    from ftfy.fixes import decode_escapes

    def character(found: re.Match[str]) -> str:
        if not (escape := found["escape"]):
            return found[0]
        return "/" if escape == "/" else decode_escapes(f"\\{escape}")

    return _ESCAPE.sub(character, text)


def without_garbling(text: str) -> str:
    """Line by line, as a text may be put together from parts."""
    if text.isascii() or not _SUSPECT.search(text):
        return text
    from ftfy import fix_encoding
    from ftfy.fixes import fix_latin_ligatures, fix_surrogates

    return "\n".join(
        fix_latin_ligatures(fix_encoding(fix_surrogates(line))) if _SUSPECT.search(line) else line
        for line in text.split("\n")
    )
