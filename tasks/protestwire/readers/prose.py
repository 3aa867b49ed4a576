"""Telling prose from the other text that lies around in a folder: code, logs, lists and notes."""

import re
import unicodedata

_OTHER_FORMAT = re.compile(r"<[!?/a-zA-Z]|\{\\rtf|%PDF|%!PS|#!|\\documentclass|PK\x03|-----BEGIN")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOTES = re.compile(
    r"^```|^#{1,3} .*\n(?:.*\n){0,50}?#{1,3} |^\W*(?:README|MIT License|Apache License|GNU \w+ \w+)"
    r"|Permission is hereby granted|Redistribution and use in source|Licensed under the"
    r"|This product includes software|This (?:software|program) is (?:free|made)"
    r"|(?:Public|Foundation|ISC|BSD) Licen[cs]e\b|^\W*LICENSE$|TERMS AND CONDITIONS"
    r"|^Metadata-Version|\bpip install\b"
    r"|\A.{0,200}\bThis (?:folder|directory|repository|data ?set|corpus) (?:contains|holds|has)\b",
    re.MULTILINE,
)
_MACHINE_LINE = re.compile(
    r"""
      \W{0,2}(?:\d{4}[-/]\d\d[-/]\d\d[T ,\t]|\d\d:\d\d:\d\d|\w{3}\ +\d\d?\ \d\d:\d\d:\d\d)
    | \W{0,2}(?:\d{1,3}(?:\.\d{1,3}){3}|(?:DEBUG|INFO|WARN|WARNING|ERROR|TRACE|Traceback)\b)
    | (?:\#|//|/\*|\$\ |def\ |import\ [\w.]+$|from\ [\w.]+\ import|class\ \w+[(:]|File\ ")
    | (?:SELECT|INSERT|CREATE|FROM|WHERE)\ .*[a-z*]
    | [\w.$\[\]]+\ ?(?:=|<-|:=)
    | [\w.]+\(.*\)$
    | [^\t]*\t[^\t]*\t
    | [^\s,]+,[^\s,\d]
    | .*(?:[{}]|\);)$
    """,
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"[.!?…][\"'”’»“)\]]*(?:\s|$)|[。！？।॥۔؟።။។։]")
# Thai and Lao mark neither words nor sentences. Other text may be in a wrong encoding.
_UNPUNCTUATED = re.compile(r"[\u0e00-\u0eff\ufffd]{10}")
_SCRIPT_WITHOUT_SPACES = re.compile(r"[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff\ufffd]")
_FEWEST_WORDS = 3


def is_something_else(text: str) -> bool:
    """Another format, or notes about a project, whatever prose they hold."""
    is_binary = len(_CONTROL.findall(text)) > 1 + len(text) // 500
    return is_binary or bool(_OTHER_FORMAT.match(text) or _NOTES.search(text[:3000]))


def is_prose(text: str) -> bool:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    machine_lines = [line for line in lines if _MACHINE_LINE.match(line[:1000])]
    marks = "".join(text.split())
    letters = sum(unicodedata.category(mark)[0] in "LM" or mark == "\ufffd" for mark in marks)
    words = len(text.split()) + len(_SCRIPT_WITHOUT_SPACES.findall(text)) // 2
    return (
        words >= _FEWEST_WORDS
        and len(marks) < 25 * words
        and letters >= 0.5 * len(marks)
        and len(re.findall(r"[{}=_\\|<>`]", re.sub(r"[=_]{3,}", "", text))) <= 0.02 * len(marks)
        and sum(map(len, machine_lines)) < 0.3 * sum(map(len, lines))
        and bool(_SENTENCE_END.search(text) or _UNPUNCTUATED.search(text) or _is_running(lines))
    )


def _is_running(lines: list[str]) -> bool:
    """A single sentence may lack its full stop."""
    return len(lines) == 1 and len(lines[0].split()) >= 8 and lines[0][0].isupper()
