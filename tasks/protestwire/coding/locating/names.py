"""From a span's words to the places that they may mean."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Literal

from protestwire.lang.base import Language
from protestwire.lang.words import Unit, any_of
from protestwire.places import gazetteer
from protestwire.places.gazetteer import Candidate
from protestwire.places.own import OwnPlaces
from protestwire.places.spelling import key_of, pairs
from protestwire.schema.coded import Span
from protestwire.schema.places import Place

# A user who lists a town expects it in their news, so it counts as a large one.
_OWN_WEIGHT = 6.0
_MOST_WORDS = 8
_WORD = re.compile(r"[^\W_]+")
_POSSESSIVE = re.compile(r"['’]s\b", re.IGNORECASE)
_AFTER_A_COMMA = re.compile(r" ?, ?([^\W\d_][\w.' -]{1,40})")


@dataclass(frozen=True, eq=False)
class PlaceName:
    span: Span
    # The coder's span, which may hold several names.
    marked: Span
    written: str
    key: str
    # Empty if the gazetteer lacks it.
    candidates: tuple[Candidate, ...]
    unit: Unit | None = None
    # Whether only some of its words are a known name.
    is_partial: bool = False
    # The areas that the words after its comma may mean: "Paris, Texas".
    qualifiers: tuple[Place, ...] = ()
    # Whether it only says roughly where another place lies: "near Kandahar".
    is_landmark: bool = False
    # Whether it is no name at all: "the capital".
    is_generic: bool = False
    # Whether only another spelling of it is known.
    is_respelt: bool = False
    # What joins it to the name before it.
    follows: Literal["comma", "conjunction", "within"] | None = None
    # Whether it is one of "Lyon, Paris and Nice".
    is_in_list: bool = False


@dataclass(frozen=True)
class NameReader:
    language: Language
    own_places: OwnPlaces

    def read(self, spans: Iterable[Span], sentences: Mapping[int, str]) -> list[PlaceName]:
        """In the order of the text."""
        names = [
            one for span in sorted(spans) for one in self._names(span, sentences[span.sentence])
        ]
        for at, (before, name) in enumerate(pairwise(names), 1):
            if before.span.sentence == name.span.sentence:
                between = sentences[name.span.sentence][before.span.end : name.span.start]
                names[at] = self._joined(name, between.lower())
            if names[at].follows == "comma" and not before.qualifiers:
                names[at - 1] = replace(names[at - 1], qualifiers=_areas(name.candidates))
        # A list is known by its end: "Lyon, France" is none.
        is_open = False
        for at in reversed(range(len(names))):
            name = names[at]
            if is_open or name.follows == "conjunction":
                names[at] = replace(name, is_in_list=True)
                is_open = name.follows in ("comma", "conjunction")
        return names

    def _joined(self, name: PlaceName, between: str) -> PlaceName:
        words = self.language.place_names
        found = set(_WORD.findall(between))
        if not found <= words.generic | words.conjunctions | words.within:
            return name
        if found & words.conjunctions:
            return replace(name, follows="conjunction")
        if found & words.within:
            return replace(name, follows="within")
        return replace(name, follows="comma") if "," in between else name

    def _names(self, span: Span, sentence: str) -> list[PlaceName]:
        """One, unless the span is a list."""
        whole = self._name(span, sentence)
        if whole.candidates and not whole.is_partial:
            return [whole]
        names, start = [], span.start
        marks = _separator(self.language).finditer(sentence, span.start, span.end)
        for end, following in [*(mark.span() for mark in marks), (span.end, span.end)]:
            if _WORD.search(sentence, start, end):
                part = self._name(replace(span, start=start, end=end), sentence)
                names.append(replace(part, marked=span))
            start = following
        return names

    def demonyms(self, position: int, sentence: str) -> Iterator[PlaceName]:
        for match in _demonym(self.language).finditer(sentence):
            key = key_of(match[1])
            found = gazetteer.peoples_countries(key, self.language)
            span = Span(position, *match.span(), "where")
            yield PlaceName(span, span, match[0], key, found)

    def people(self, sentence: str) -> Iterator[str]:
        """Keys of the words that a title or an age shows to be a person's name."""
        words = self.language.place_names
        for match in _person(self.language).finditer(sentence):
            first, _, last = key_of(match["aged"] or match["titled"]).partition(" ")
            # "Pat Example of Leeds, 54, said"
            if first not in words.within | words.near:
                yield from (first, last)

    def _name(self, span: Span, sentence: str) -> PlaceName:
        words = self.language.place_names
        written = sentence[span.start : span.end]
        inside = key_of(_POSSESSIVE.sub("", written)).split()[:_MOST_WORDS] or [""]
        before = ["", "", *_WORD.findall(sentence[max(0, span.start - 40) : span.start].lower())]
        after = re.match(r"(?:['’]s)? (\w+)", sentence[span.end : span.end + 20].lower())
        beside = [after[1] if after else "", before[-2] if before[-1] in words.of else ""]

        key, found, is_partial = self._longest_known(inside)
        if before[-1] and sentence[: span.start].rstrip().endswith(","):
            state = gazetteer.abbreviated_state(written.upper(), self.language)
            state = state or gazetteer.abbreviated_state(written, self.language)
            found += (Candidate(state, _OWN_WEIGHT),) if state else ()
        bare = " ".join(word for word in inside if word not in words.generic)
        respelt = () if found else gazetteer.respelt(bare)
        spare = [word for word in reversed(inside) if not found or word not in key.split()]
        unit = next(
            (words.units[word] for word in (beside[0], *spare, beside[1]) if word in words.units),
            None,
        )
        found = _without_districts_of_towns(found or respelt)
        if unit == "region":
            found += _regions_named_after(found)
        is_landmark = before[-1] in words.near or " ".join(before[-2:]) in words.near
        qualifiers = self._qualifiers(sentence, span.end) or self._nation(before)
        is_generic = not found and words.generic.issuperset(inside)
        return PlaceName(
            *(span, span, written, key, found, unit),
            is_partial=is_partial,
            qualifiers=qualifiers,
            is_landmark=is_landmark,
            is_generic=is_generic,
            is_respelt=bool(respelt),
        )

    def _longest_known(self, inside: Sequence[str]) -> tuple[str, tuple[Candidate, ...], bool]:
        generic, articles = self.language.place_names.generic, self.language.place_names.articles
        for length in range(len(inside), 0, -1):
            for start in range(len(inside) - length + 1):
                kept, rest = (
                    inside[start : start + length],
                    {*inside[:start], *inside[start + length :]},
                )
                key, is_partial = " ".join(kept), not rest <= generic
                # "North West" is a province, but "north" and "the capital" are no names.
                if generic.issuperset(kept) and (length == 1 or is_partial or kept[0] in articles):
                    continue
                if is_partial and not self._is_well_known(key):
                    continue
                found = self._meanings(key)
                # The district of West Delhi is Delhi.
                is_part = not generic.isdisjoint(kept) and all(one.is_district for one in found)
                if found and not is_part:
                    return key, found, is_partial
        return " ".join(inside), (), False

    def _meanings(self, key: str) -> tuple[Candidate, ...]:
        own = tuple(Candidate(place, _OWN_WEIGHT) for place in self.own_places.get(key, ()))
        people = gazetteer.peoples_countries(key, self.language)
        return own + people + gazetteer.candidates(key, self.language)

    def _is_well_known(self, key: str) -> bool:
        return (
            key in self.own_places
            or key in gazetteer.well_known(self.language)
            or bool(gazetteer.peoples_countries(key, self.language))
        )

    def _nation(self, before: Sequence[str]) -> tuple[Place, ...]:
        """Of "the Lebanese port city of"."""
        words = self.language.place_names
        if before[-1] not in words.of or before[-2] not in words.units:
            return ()
        last, *earlier = (word for word in reversed(before) if word not in words.generic)
        keys = [" ".join([*earlier[:1], last]), last]
        found = (gazetteer.peoples_countries(key, self.language) for key in keys)
        return _areas(next(filter(None, found), ()))

    def _qualifiers(self, sentence: str, end: int) -> tuple[Place, ...]:
        match = _AFTER_A_COMMA.match(sentence, end)
        words = match[1].split()[:3] if match else []
        for length in range(len(words), 0, -1):
            found = gazetteer.candidates(key_of(" ".join(words[:length])), self.language)
            if areas := _areas(found):
                return areas
        # In text of one case, "IN" and "OR" are words.
        state = (
            words
            and not sentence.isupper()
            and gazetteer.abbreviated_state(words[0], self.language)
        )
        return (state,) if state else ()


def _areas(found: Iterable[Candidate]) -> tuple[Place, ...]:
    return tuple(each.place for each in found if not (each.place.name or each.is_district))


def _without_districts_of_towns(found: Sequence[Candidate]) -> tuple[Candidate, ...]:
    """A district counts as the town that it is called after."""
    regions = {(each.place.country_code, each.place.region) for each in found if each.place.name}
    return tuple(
        each
        for each in found
        if not (each.is_district and (each.place.country_code, each.place.region) in regions)
    )


def _regions_named_after(found: Sequence[Candidate]) -> tuple[Candidate, ...]:
    """A province is often called after its chief town."""
    have_one = {each.place.country_code for each in found if not each.place.name}
    return tuple(
        Candidate(region, town.weight)
        for town in found[:5]
        if town.place.country_code not in have_one and (region := gazetteer.region_of(town.place))
    )


@cache
def _separator(language: Language) -> re.Pattern[str]:
    conjunction = any_of(language.place_names.conjunctions)
    return re.compile(rf"\s*[,/()]\s*|['’]s\s+|\s+{conjunction}\s+", re.IGNORECASE)


@cache
def _demonym(language: Language) -> re.Pattern[str]:
    names = {name for name, _ in pairs(language.place_names.demonyms)}
    return re.compile(rf"\b({any_of(names)})s?\b", re.IGNORECASE)


@cache
def _person(language: Language) -> re.Pattern[str]:
    title, word = any_of(language.place_names.titles), r"[^\W\d_]{2,30}"
    return re.compile(
        rf"\b(?:{title}\.? (?P<titled>{word})|(?P<aged>(?:{word} )?{word}), \d\d, (?!\d))",
        re.IGNORECASE,
    )
