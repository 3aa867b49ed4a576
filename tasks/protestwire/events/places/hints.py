"""The countries and regions that an article hints at, which settle its ambiguous names."""

from collections import defaultdict

from protestwire.events.places import vocabulary
from protestwire.events.places.mentions import Mention, Sentence
from protestwire.events.places.place import Place
from protestwire.events.places.roles import cue_before

_WELL_KNOWN = 5.7
_KNOWN = 5.0


class Hints:
    """Each hint remembers the name that gave it, so that a name never vouches for itself."""

    def __init__(self) -> None:
        self._countries: dict[str, dict[str, float]] = defaultdict(dict)
        self._by_name: dict[str, float] = defaultdict(float)
        self._total = 0.0
        self._regions: dict[tuple[str, str | None], set[str]] = defaultdict(set)

    def add(self, key: str, place: Place, strength: float = 1) -> None:
        names = self._countries[place.country_code]
        names[key] = names.get(key, 0) + strength
        self._by_name[key] += strength
        self._total += strength
        if place.region:
            self._regions[place.country_code, place.region].add(key)

    def read(self, sentence: Sentence) -> None:
        for mention in sentence.mentions:
            if is_telling(sentence, mention):
                self.add(mention.key, mention.candidates[0].place)

    def bonus(self, key: str, place: Place) -> float:
        """In powers of ten of population. Zero for a country that nothing else hints at."""
        names = self._countries.get(place.country_code, {})
        strength = sum(names.values()) - names.get(key, 0)
        if not strength:
            return 0
        in_region = self._regions.get((place.country_code, place.region), ())
        share = strength / (self._total - self._by_name[key])
        return 1 + 1.5 * share + any(name != key for name in in_region)

    def has_other_than(self, key: str) -> bool:
        return self._total > self._by_name[key]


def is_telling(sentence: Sentence, mention: Mention) -> bool:
    """Whether the name can be taken at its most populous meaning without further evidence."""
    if not mention.candidates:
        return False
    weight = mention.candidates[0].weight
    if weight >= _WELL_KNOWN and mention.key not in vocabulary.ALSO_WORDS:
        return True
    return weight >= _KNOWN and (
        bool(mention.unit) or sentence.word(cue_before(sentence, mention)) in vocabulary.LOCATIVES
    )
