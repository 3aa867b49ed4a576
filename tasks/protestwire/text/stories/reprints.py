"""Whether two texts are one story. In doubt they are not: a false mark hides an event.

Verdicts are stored. A change here needs a migration that queues every article again.
"""

from protestwire.text.stories.facts import tell_other_facts
from protestwire.text.stories.fingerprints import Fingerprint
from protestwire.text.stories.passages import (
    SHARE_OF_SHORTER,
    differ_in_their_news,
    divide,
    share_the_story,
)

# Below this, any changed word may be the news.
FEWEST_WORDS_TO_EDIT = 30
# A brief is shorter than the first, or has two sentences at most and is shorter than the second.
BRIEF_WORDS = 40
LONG_BRIEF_WORDS = 90
FEWEST_SHARED_PAIRS = 0.2


def is_reprint(one: Fingerprint, other: Fingerprint, *, same_day: bool) -> bool:
    """Symmetric. Two undated texts count as being of the same day."""
    if not one.words or not other.words:
        return False
    is_brief = _is_brief(one) or _is_brief(other)
    if is_brief and (not same_day or _have_other_datelines(one, other)):
        return False
    if one.words == other.words:
        return True
    shorter, longer = sorted((one.words, other.words), key=len)
    if len(shorter) < FEWEST_WORDS_TO_EDIT:
        is_within = f" {' '.join(shorter)} " in f" {' '.join(longer)} "
        if not is_within or len(shorter) < SHARE_OF_SHORTER * len(longer):
            return False
    if len(one.pairs & other.pairs) < FEWEST_SHARED_PAIRS * min(len(one.pairs), len(other.pairs)):
        return False
    shared, own = divide(one, other)
    other_shared, other_own = divide(other, one)
    if not shared or not other_shared or (is_brief and own and other_own):
        return False
    if not share_the_story(shared + other_shared, own, other_own):
        return False
    if differ_in_their_news(one, other):
        return False
    return not tell_other_facts(one, other, same_day=same_day, is_brief=is_brief)


def _is_brief(text: Fingerprint) -> bool:
    return len(text.words) < (LONG_BRIEF_WORDS if len(text.sentences) <= 2 else BRIEF_WORDS)


def _have_other_datelines(one: Fingerprint, other: Fingerprint) -> bool:
    return bool(one.place and other.place) and one.place != other.place
