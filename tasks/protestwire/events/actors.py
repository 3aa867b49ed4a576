"""Who a sentence says took part."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from protestwire.events.actor_clauses import part_played
from protestwire.events.actor_names import organisations_in
from protestwire.events.actor_words import GENERIC_GROUPS, GROUPS, PARTICIPANTS, SPELLINGS
from protestwire.events.entities import Entity

__all__ = ["GENERIC_GROUPS", "Actors", "actors_in"]

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_OWN_EVENT = re.compile(
    r"(?:['’]s?)? "
    r"(?:(?:strike|protest|demonstration|walkout|sit-in|agitation|riot)s?|march|rally)\b"
)
_ALREADY_ACTING = ("striking ", "protesting ", "agitating ", "rioting ", "marching ")
# "Women activists" and "the teachers' union" name who acts, but "women's rights" does not.
_OWNS_SOMETHING_ELSE = re.compile(r"['’]s? (?!unions?\b|associations?\b|groups?\b)| rights\b")


@dataclass(frozen=True)
class Actors:
    """Both in the order of the sentence: organisations as written, groups as lower-case plurals."""

    organisations: tuple[str, ...]
    groups: tuple[str, ...]


def actors_in(sentence: str, entities: Sequence[Entity]) -> Actors:
    return Actors(
        tuple(dict.fromkeys(organisations_in(sentence, entities))),
        tuple(dict.fromkeys(_groups(sentence))),
    )


def _groups(sentence: str) -> Iterator[str]:
    for match in _WORD.finditer(sentence):
        word, (start, end) = match[0].lower(), match.span()
        group = SPELLINGS.get(word, word)
        if group not in GROUPS:
            if f"{word}s" in GROUPS and _OWN_EVENT.match(sentence, end):  # "a student protest"
                yield f"{word}s"
        elif _takes_part(sentence, start, end, group):
            yield group


def _takes_part(sentence: str, start: int, end: int, group: str) -> bool:
    before = sentence[max(0, start - 20) : start]
    if sentence[start].isupper() and re.search(r"(?:[A-Z]\w+|of) $", before):
        in_a_name = re.match(r"['’]?s? [A-Z]| of [A-Z]|['’]s", sentence[end : end + 6])
        if in_a_name or before.endswith(("of ", "Freedom ")):
            return False
    if before.lower().endswith(_ALREADY_ACTING):
        return True
    if sentence[end : end + 1] in ("'", "’") and _OWN_EVENT.match(sentence, end):
        return True
    if _OWNS_SOMETHING_ELSE.match(sentence, end):
        return False
    if group in ("crowds", "mobs", "members") and sentence.startswith(" of ", end):
        return False
    part = part_played(sentence, start, end)
    return part in ("acts", "protests") or (part == "none" and group in PARTICIPANTS)
