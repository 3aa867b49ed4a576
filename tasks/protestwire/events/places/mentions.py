"""Finds the names in a sentence that could be places."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from protestwire.events.places import gazetteer, vocabulary
from protestwire.events.places.gazetteer import Candidate
from protestwire.events.places.spelling import key_of, word_set

# An abbreviation's full stop is dropped, so "St. Louis" and "U.S. embassy" are two words each.
_WORD = re.compile(
    r"[^\W_]+(?:(?:[-.&]|['’‘ʻ](?![sS]\b))[^\W_]+)*|['’][sS]\b|[^\s.]|(?<=[a-z]{3})\.(?= [A-Z])"
)
_ARTICLE = re.compile(r"(?:al|el|ad|ar|as|az)-[A-Z]")
_JOINERS = word_set("of the and & de del la le es al el ad ez az am an da do upon on sur e 's")
_LONGEST_NAME = 6
_HEADLINE_WEIGHT = 4.7
_BEFORE_A_NAME = (
    vocabulary.DESCRIPTIONS
    | vocabulary.LOCATIVES
    | vocabulary.CALENDAR
    | word_set("of from to on as and but when after while meanwhile metro capital")
)
_AFTER_A_NAME = vocabulary.UNITS | vocabulary.VENUES | vocabulary.CALENDAR | word_set("high police")
_NEVER_NAMES = vocabulary.CALENDAR | vocabulary.DIRECTIONS | vocabulary.UNITS
_LESSER_CAPITALS = word_set("""
    provincial state regional district commercial financial economic cultural summer winter
    province region venture foreign
""")
_CAPITAL_AS_MONEY = word_set("punishment gains markets market controls investment flight city's")


@dataclass(frozen=True, eq=False)
class Mention:
    """Words `first` up to `last`, exclusive. `unit` is such as "province", beside the name."""

    first: int
    last: int
    key: str
    candidates: tuple[Candidate, ...]
    kind: Literal["name", "demonym", "capital", "here"] = "name"
    unit: str = ""


class Sentence:
    def __init__(self, text: str, start: int = 0, is_dateline: bool = False) -> None:
        matches = list(_WORD.finditer(text, start))
        self.text = text
        self.offsets = [match.start() for match in matches]
        self.words = [match.group() for match in matches]
        self.lower = [word.lower().replace("’", "'") for word in self.words]
        self._capitalised = [word[0].isupper() or bool(_ARTICLE.match(word)) for word in self.words]
        long_words = [word for word in self.words if len(word) > 3 and word.isalpha()]
        self._is_headline = len(long_words) > 2 and not any(map(str.islower, long_words))
        self._is_headline &= not is_dateline
        self._is_dateline = is_dateline
        self.mentions = self._mentions()

    def word(self, position: int) -> str:
        """In lower case, and empty beyond either end."""
        return self.lower[position] if 0 <= position < len(self.lower) else ""

    def is_capitalised(self, position: int) -> bool:
        return 0 <= position < len(self.words) and self._capitalised[position]

    def _mentions(self) -> list[Mention]:
        found: list[Mention] = []
        resume = 0
        for position, word in enumerate(self.lower):
            if position < resume:
                continue
            if word == "here":
                found.append(Mention(position, position + 1, word, (), "here"))
            elif word == "capital" and self._is_national_capital(position):
                found.append(Mention(position, position + 1, word, (), "capital"))
            elif self._capitalised[position] and (mention := self._longest(position)):
                resume = mention.last
                if mention.candidates and self._stands_alone(mention, found):
                    found.append(mention)
        return found

    def _longest(self, first: int) -> Mention | None:
        if state := self._abbreviated_state(first):
            return state
        end = first + 1
        while end < first + _LONGEST_NAME and (
            self.is_capitalised(end) or self.word(end) in _JOINERS
        ):
            end += 1
        for last in range(end, first, -1):
            if self._capitalised[last - 1] and (mention := self._named(first, last)):
                return mention
        return None

    def _named(self, first: int, last: int) -> Mention | None:
        name = " ".join(self.words[first:last]).replace(" '", "'").replace(" ’", "'")
        key = key_of(name)
        unit = self._unit(first, last)
        if key in vocabulary.NOT_PLACES and not self._is_vouched_for(key, last, unit):
            return Mention(first, last, key, ())
        if len(key) < 3 and (not name.isupper() or (key == "up" and self._is_headline)):
            return None
        if country := gazetteer.demonym(key):
            return Mention(first, last, key, (Candidate(country, 8),), "demonym")
        candidates = gazetteer.candidates(key)
        is_acronym = name.isupper() and len(key) < 5 and not self._is_dateline
        if self._is_headline or is_acronym:
            candidates = tuple(each for each in candidates if each.weight >= _HEADLINE_WEIGHT)
        return Mention(first, last, key, candidates, "name", unit) if candidates else None

    def _abbreviated_state(self, position: int) -> Mention | None:
        if self.word(position - 1) != "," or not self.is_capitalised(position - 2):
            return None
        state = gazetteer.abbreviated_state(self.words[position])
        if not state:
            return None
        for first in range(max(0, position - 4), position - 1):
            towns = gazetteer.candidates(key_of(" ".join(self.words[first : position - 1])))
            if any(state.contains(town.place) for town in towns):
                return Mention(position, position + 1, self.lower[position], (Candidate(state, 6),))
        return None

    def _unit(self, first: int, last: int) -> str:
        if self.word(first - 1) == "of" and self.word(first - 2) in vocabulary.UNITS:
            return self.word(first - 2)
        if self.word(last) in vocabulary.UNITS and self.word(last + 1) != "university":
            return self.word(last)
        return ""

    def _is_vouched_for(self, key: str, last: int, unit: str) -> bool:
        """As in "Plateau State" and "Union, New Jersey"."""
        if key in _NEVER_NAMES:
            return False
        if unit in ("state", "province", "region") and key not in ("the", "a", "islamic state"):
            return any(each.place.precision == "region" for each in gazetteer.candidates(key))
        if self.word(last) != "," or not self.is_capitalised(last + 1):
            return False
        return any(
            area.place.precision == "region"
            and not area.is_district
            and area.place.contains(town.place)
            for end in (last + 2, last + 3)
            for area in gazetteer.candidates(key_of(" ".join(self.words[last + 1 : end])))
            for town in gazetteer.candidates(key)
        )

    def _stands_alone(self, mention: Mention, earlier: Sequence[Mention]) -> bool:
        """Not a part of a person's, an organisation's or an unknown place's name."""
        if self._is_headline or mention.kind == "demonym":
            return True
        before, after = mention.first - 1, mention.last
        follows_a_place = bool(earlier) and earlier[-1].last == mention.first
        follows_a_place &= mention.candidates[0].weight >= _HEADLINE_WEIGHT
        is_country = mention.candidates[0].place.precision == "country"
        if self.is_capitalised(before) and not (
            self.word(before) in _BEFORE_A_NAME
            or follows_a_place
            or self.word(before).endswith(("-held", "-controlled", "-occupied", "-administered"))
        ):
            return False
        if not self.is_capitalised(after) or self.word(after) in _AFTER_A_NAME:
            return True
        # "Pakistan Army" still tells what the article is about. Its role is judged later.
        return is_country and mention.key not in vocabulary.ALSO_WORDS

    def _is_national_capital(self, position: int) -> bool:
        before = self.word(position - 1)
        if before in _LESSER_CAPITALS or self.word(position + 1) in _CAPITAL_AS_MONEY:
            return False
        if before == "'s":
            return self.word(position - 2) not in _LESSER_CAPITALS
        return before in ("the", "national", "federal") or self.is_capitalised(position - 1)
