"""What English adds to Babel's calendar."""

from protestwire.lang.calendar import Calendar
from protestwire.lang.words import DateWords, word_set

CALENDAR = Calendar("en", {"Sept": 9}, seasons=word_set("spring summer fall autumn winter"))

_NEAR_DAYS = {
    -2: "day_before_yesterday",
    -1: "yesterday last_night last_evening",
    0: "today tonight this_morning this_afternoon this_evening",
    1: "tomorrow",
    2: "day_after_tomorrow",
}
_UNITS = {
    (0, "day"): "hour hours minute minutes",
    (1, "day"): "day days night nights",
    (1, "week"): "week weeks",
    (2, "week"): "fortnight",
    (1, "month"): "month months",
    (1, "year"): "year years",
    (10, "year"): "decade decades",
}
_STEPS = {-1: "last previous", 0: "this", 1: "next coming this_coming"}

DATE_WORDS = DateWords(
    near_days={word: days for days, words in _NEAR_DAYS.items() for word in word_set(words)},
    named_days={
        "new year's day": (1, 1),
        "women's day": (3, 8),
        "may day": (5, 1),
        "christmas eve": (12, 24),
        "christmas": (12, 25),
        "christmas day": (12, 25),
        "boxing day": (12, 26),
        "new year's eve": (12, 31),
    },
    weekend=word_set("weekend week_end"),
    units={word: unit for unit, words in _UNITS.items() for word in word_set(words)},
    anniversary=word_set("anniversary"),
    steps={word: step for step, words in _STEPS.items() for word in word_set(words)},
    ago=word_set("ago back"),
    before=word_set("after before earlier prior previously following"),
    later=word_set("later"),
    within=word_set("in within"),
    since=word_set("since from"),
    until=word_set("until till through"),
    clock=word_set("am pm a.m p.m o'clock gmt utc hrs local_time"),
    decade_endings=word_set("s"),
)
