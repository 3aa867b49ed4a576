"""English numbers in words."""

from protestwire.lang.words import Numbers, word_set

_UNITS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_UNITS.split(), 1)} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_FIRST_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
    " fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
)
_ORDINALS = {word: value for value, word in enumerate(_FIRST_ORDINALS.split(), 1)} | {
    f"{word[:-1]}ieth": 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 1_000,
    "k": 1_000,
    "lakh": 100_000,
    "million": 1_000_000,
    "m": 1_000_000,
    "crore": 10_000_000,
    "billion": 1_000_000_000,
}
_VAGUE = {
    "ten": (20, 99),
    "dozen": (24, 99),
    "score": (40, 199),
    "hundred": (200, 999),
    "thousand": (2_000, 9_999),
    "lakh": (200_000, 999_999),
    "million": (2_000_000, 9_999_999),
    "crore": (20_000_000, 99_999_999),
}
_HEDGES = {
    hedge: bounds
    for hedges, bounds in {
        "about|around|some|roughly|approximately|approx.|an estimated|estimated": (90, 110),
        "nearly|almost|close to|just under": (90, 100),
        "up to|as many as|fewer than|less than|no more than|at most": (50, 100),
    }.items()
    for hedge in hedges.split("|")
}

NUMBERS = Numbers(
    words=_WORDS,
    scales=_SCALES,
    vague=_VAGUE,
    hedges=_HEDGES,
    floors=word_set("""
        more_than over above at_least atleast upwards_of upward_of in_excess_of no_fewer_than
        no_less_than not_less_than minimum or_more plus +
    """),
    ordinals=_ORDINALS,
    ordinal_endings=word_set("st nd rd th"),
    plurals={f"{word}s": word for word in _VAGUE},
    small={"several": (3, 9), "few": (3, 9), "handful": (3, 9), "couple": (2, 3)},
    amounts={"half": 0.5, "quarter": 0.25, "both": 2, "pair": 2, "duo": 2, "trio": 3}
    | dict.fromkeys(word_set("no none no_one nobody zero"), 0),
    articles=word_set("a an another"),
    and_words=word_set("and"),
    between_words=word_set("between"),
    to_words=word_set("to or -"),
    further=word_set("another other others further more additional"),
    plural_endings=("s", "men"),
    plural_words=word_set("""
        people children police personnel staff many numerous multiple some number group crowd mob
        family they them odd
    """),
)
