"""ProQuest's labels, and cutting its export into sections and their fields."""

import re
from collections.abc import Iterable, Iterator

from protestwire.readers.vendors.exports import is_error_notice
from protestwire.readers.vendors.paragraphs import blocks_of

NAMES = {
    "text": "full text|volltext|texte intégral|texto completo|testo completo|volledige tekst",
    "title": "title|titel|titre|título|titolo",
    "source": "publication title|titel der publikation|publikationstitel|titre de publication"
    "|titre de la publication|título de publicación|título de la publicación",
    "date": "publication date|publikationsdatum|erscheinungsdatum|date de publication"
    "|fecha de publicación|data di pubblicazione",
    "language": "language of publication|publikationssprache|langue de publication"
    "|idioma de la publicación",
    "id": "proquest document id|proquest-dokument-id|id de document proquest"
    "|id del documento de proquest",
    "citation": "publication info",
    "year": "publication year",
}
_KEYS = {label: key for key, labels in NAMES.items() for label in labels.split("|")}
# No article's own text has these labels.
MAIN_KEYS = {"text", "source", "date", "id", "citation"}
ABOVE_TEXT = {"author:", "authors:", "autor:", "auteur:", "abstract:", "links:"}
RULE = re.compile(r"(?:_{10,}|-{20,}|={20,})\s*")
OPENER = re.compile(r"Do[ck]umento? \d+ (?:of|von|sur|de|di|van) (\d{1,9})")
LINK = re.compile(r"ProQuest document link|Link zum ProQuest-Dokument|Lien de document ProQuest")
CITED_DAY = re.compile(r"\d\d? \w{3,9} \d{4}")

_FIELD = re.compile(r"([^\W\d][\w /()-]{1,40}?)\s?:(?:\s(.*)|$)", re.DOTALL)
_AFTER_ID = {"document url:", "copyright:", "full text availability:", "last updated:", "database:"}
_BACK_MATTER = re.compile(r"proquest|^bibliography$", re.IGNORECASE)


def field(block: str) -> tuple[str, str]:
    """The field's key, or else its label, and the value. Empty for other text."""
    match = _FIELD.match(block)
    if match is None:
        return "", ""
    label = match[1].lower()
    return _KEYS.get(label, f"{label}:"), match[2] or ""


def sections(lines: Iterable[str]) -> Iterator[tuple[list[str], bool]]:
    """Each section's blocks, and whether a rule ends it."""
    section: list[str] = []
    has_rule = False
    for part, rule in _parts(lines):
        if section and not _goes_on(section, part):
            yield _blocks(section[:-1]), has_rule
            section = []
        section += [*part, rule]
        has_rule = bool(rule)
    yield _blocks(section[:-1]), has_rule


def _parts(lines: Iterable[str]) -> Iterator[tuple[list[str], str]]:
    """Each with the rule under it. Without rules, an opener, an ID or a citation parts articles."""
    part: list[str] = []
    keys: list[str] = []
    has_rules, last = False, ""
    for line in lines:
        key = field(line)[0]
        is_next = not has_rules and bool(line.strip()) and _starts_next(key, keys, last)
        last = key or last
        if RULE.fullmatch(line):
            yield part, line
            # One under a cover or an e-mail's greeting says nothing of the rest.
            part, keys, has_rules = [], [], has_rules or bool(keys)
            continue
        if OPENER.fullmatch(line.strip()) or is_next:
            yield part, ""
            part, keys = [], []
        elif (headline := _headline_place(part, key, keys, has_rules)) is not None:
            yield part[:headline], ""
            part, keys = part[headline:], []
        part.append(line)
        if key in MAIN_KEYS and key not in keys:
            keys.append(key)
    yield part, ""


def _starts_next(key: str, keys: list[str], last: str) -> bool:
    """The ID is among an article's last fields, unless the text is."""
    if "id" not in keys or keys[-1] == "text":
        return False
    if "text" not in keys:
        return last in {"id", *_AFTER_ID} and key in ("", "title", *keys)
    is_own = key in _AFTER_ID or (key in NAMES and key not in ("title", *keys))
    return keys.index("text") < keys.index("id") and not is_own


def _headline_place(lines: list[str], key: str, keys: list[str], has_rules: bool) -> int | None:
    """Where the next article started, if a field that comes again shows that one has."""
    places = reversed(range(len(lines)))
    if key == "citation" and key in keys:
        return next(n for n in places if lines[n].strip() and field(lines[n])[0] != "author:")
    if key == "text" and keys[:1] == ["text"] and "source" in keys and not has_rules:
        return 1 + next(n for n in places if field(lines[n])[0] not in ("", *ABOVE_TEXT))
    return None


def _goes_on(section: list[str], part: list[str]) -> bool:
    """An article may have a rule of its own between two paragraphs."""
    above, below = _main_keys(section), _main_keys(part)
    first = next((line.strip() for line in part if line.strip()), "")
    if above[-1:] != ["text"] or not first or OPENER.fullmatch(first) or is_error_notice(first):
        return False
    return not {*above} & {*below} if below else not any(map(_BACK_MATTER.search, part))


def _main_keys(lines: list[str]) -> list[str]:
    return [key for line in lines if (key := field(line)[0]) in MAIN_KEYS]


def _blocks(section: list[str]) -> list[str]:
    """Where the blank lines between fields are gone, they are put back."""
    spaced: list[str] = []
    for block in blocks_of(section):
        lines = block.split("\n")
        is_tight = bool(_main_keys(lines[1:]) or OPENER.fullmatch(lines[0].strip()))
        for line in lines:
            is_field = field(line)[0] or line.startswith("http")
            if is_tight and (is_field or OPENER.fullmatch("".join(spaced[-1:]).strip())):
                spaced.append("")
            spaced.append(line)
        spaced.append("")
    return list(blocks_of(spaced))
