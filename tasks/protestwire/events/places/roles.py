"""Judges from the words around a name whether the event happened there."""

import re
from enum import IntEnum

from protestwire.events.places import vocabulary
from protestwire.events.places.mentions import Mention, Sentence
from protestwire.events.places.place import SAME_PLACE_KM
from protestwire.events.places.spelling import word_set
from protestwire.events.triggers import triggers

_SKIPPED = vocabulary.DESCRIPTIONS | vocabulary.UNITS
_OPPOSING = word_set("against with toward towards by for between about")
_REACH = 12
_DISTANCE = re.compile(
    r"(?<![.\d])(?P<number>\d{1,4}) ?(?P<unit>km|kilomet|mi)[a-z]{0,4} (?:\([^()]{1,20}\) )?"
    r"(?:to the )?(?:[a-z-]{4,10} of|from) (?:the )?(?:\w{1,12} )??(?:capital,? |city of )?$"
)


class Role(IntEnum):
    ELSEWHERE = 0  # a target, a topic, an embassy's country or a speaker's whereabouts
    NAMED = 1  # "Delhi police": a clue, but no statement of where
    LIKELY = 2  # "the Delhi riots"
    STATED = 3  # "in Delhi"


def role_of(sentence: Sentence, first: Mention, last: Mention, is_country: bool) -> Role:
    """The role of a chain of names that runs from `first` to `last`."""
    if first.kind == "here":
        return Role.ELSEWHERE if _is_elsewhere(sentence, first.first) else Role.STATED
    following = sentence.word(last.last)
    if following in vocabulary.MISSIONS and (is_country or following.startswith(("emb", "consul"))):
        is_abroad = following.startswith(("emb", "consul", "amb", "flag"))
        return Role.ELSEWHERE if is_abroad else Role.NAMED
    cue = cue_before(sentence, first)
    word = sentence.word(cue)
    if word in _OPPOSING or (word == "of" and sentence.word(cue - 1) in vocabulary.TOPICS):
        modifies_a_noun = following.isalpha() and word in ("by", "with", "between")
        return Role.NAMED if modifies_a_noun else Role.ELSEWHERE
    if word == "of" and sentence.word(cue - 1) in ("support", "embassy", "consulate", "behalf"):
        return Role.ELSEWHERE
    if is_country and following in vocabulary.TOPICS:
        return Role.ELSEWHERE
    if is_country and first is last and first.kind == "name" and _modifies(sentence, last):
        return Role.LIKELY if following in vocabulary.DOMESTIC_EVENTS else Role.NAMED
    if word in vocabulary.LOCATIVES or (word == "of" and _is_part(sentence, cue - 1)):
        if is_country and following in ("says", "said"):
            return Role.NAMED
        return _locative_role(sentence, cue, is_country)
    if word in vocabulary.STRIKING_VERBS:
        return Role.NAMED if is_country and word in ("on", "including") else Role.LIKELY
    if word in ("from", "to") and not is_country and _has(sentence, cue, vocabulary.MOVEMENT):
        return Role.STATED if sentence.word(cue - 1) in vocabulary.MOVEMENT else Role.LIKELY
    if is_country:
        return Role.LIKELY if first.unit or first is not last else Role.NAMED
    is_scene = following in vocabulary.VENUES or (triggers(following) and following[-2:] != "ed")
    return Role.LIKELY if is_scene or first.unit or first is not last else Role.NAMED


def cue_before(sentence: Sentence, mention: Mention) -> int:
    """The position of the word that governs a name: "in", for "in northern Marenth, Kenya"."""
    position = mention.first - 1
    while position >= max(0, mention.first - _REACH):
        word = sentence.word(position)
        if word == "," and sentence.word(mention.last) not in vocabulary.SPEECH:
            before = sentence.word(position - 1)
            is_name = sentence.is_capitalised(position - 1) and before not in vocabulary.CALENDAR
            if not (is_name or before in vocabulary.UNITS) or _modifies(sentence, mention):
                break
            position -= 1
            while sentence.is_capitalised(position) and not _is_cue(sentence.word(position)):
                position -= 1
        elif word in _SKIPPED or word.endswith(("-held", "-controlled", "-occupied", "-torn")):
            position -= 1
        else:
            break
    return position


def is_far_from(sentence: Sentence, mention: Mention) -> bool:
    """As in "170 km north of Baghdad"."""
    start = sentence.offsets[mention.first]
    match = _DISTANCE.search(sentence.text, max(0, start - 70), start)
    if not match:
        return False
    return int(match["number"]) * (1.6 if match["unit"] == "mi" else 1) > SAME_PLACE_KM


def _locative_role(sentence: Sentence, cue: int, is_country: bool) -> Role:
    if _is_elsewhere(sentence, cue):
        return Role.ELSEWHERE
    is_after_opener = _has(sentence, cue, vocabulary.TOPIC_OPENERS)
    if sentence.word(cue - 1) in vocabulary.TOPICS:
        is_protested = is_after_opener or any(
            word.startswith("protest") for word in sentence.lower[max(0, cue - 6) : cue]
        )
        return Role.ELSEWHERE if is_protested else Role.LIKELY
    if is_after_opener:
        return Role.NAMED if is_country else Role.LIKELY
    return Role.STATED


def _is_elsewhere(sentence: Sentence, cue: int) -> bool:
    before = sentence.word(cue - 1)
    if before in ("talks", "conference", "trial"):  # these also draw protests
        return not _has_event_before(sentence, cue)
    return before in vocabulary.ELSEWHERE


def _has_event_before(sentence: Sentence, cue: int) -> bool:
    words = sentence.lower[max(0, cue - _REACH) : cue]
    return bool(triggers(" ".join(words))) and not {"press", "news"}.intersection(words)


def _has(sentence: Sentence, cue: int, wanted: frozenset[str]) -> bool:
    """Whether one of the words comes shortly before, in the same clause."""
    for position in range(cue - 1, max(-1, cue - _REACH), -1):
        word = sentence.lower[position]
        if word in wanted and not sentence.word(position + 1)[:1].isdigit():
            return True
        if word in (",", ";") or (word.endswith("ed") and triggers(word)):
            break
    return False


def _modifies(sentence: Sentence, mention: Mention) -> bool:
    following = sentence.word(mention.last)
    if sentence.is_capitalised(mention.last):
        return following not in vocabulary.CALENDAR and following not in vocabulary.LOCATIVES
    is_initials = len(mention.key) < 3 and following in vocabulary.VENUES
    return is_initials or following in vocabulary.DOMESTIC_EVENTS or following == "police"


def _is_part(sentence: Sentence, position: int) -> bool:
    return sentence.word(position) in vocabulary.PARTS


def _is_cue(word: str) -> bool:
    return word in vocabulary.LOCATIVES or word in _OPPOSING
