"""The words that name an event. The date and the place nearest to one are likely to be its own."""

import re

_TRIGGER = re.compile(
    r"""\b(?:
        protest(?:s|ed|ing)?|demonstrat(?:ions?|ed|ing|es?)|march(?:es|ed|ing)|(?-i:march)
        |rall(?:y|ies|ied|ying)|riot(?:s|ed|ing)?|sit-ins?|vigils?|picket(?:s|ed|ing)?
        |gather(?:s|ed|ing)?|block(?:s|ed|ing|ades?|aded)?|occup(?:y|ies|ied|ying|ation)
        |boycott(?:s|ed|ing)?|storm(?:s|ed|ing)|to\ the\ streets?|bandh|dharna|gherao(?:ed)?|hartal
        |unrest|uprising|strik(?:es?|ing)|struck|walk(?:s|ed|ing)?[ -]?(?:outs?|off)|stoppages?
        |go-slow|downed\ tools|clash(?:es|ed|ing)?|fighting|violence|lynch(?:ed|ings?)
        |attack(?:s|ed|ing)?|bomb(?:s|ed|ings?)?|blasts?|explo(?:sions?|ded|des?)|detonat(?:ed|es?)
        |blew\ (?:\w+self\ )?up|ambush(?:es|ed)?|assassinat(?:ed|ions?|es?)|kidnap(?:s|ped|pings?)?
        |abduct(?:s|ed|ions?)?|hijack(?:s|ed|ings?)?|shootings?|shot|open(?:s|ed)?\ fire
        |raid(?:s|ed)?|massacres?|assault(?:s|ed)?|siege|kill(?:s|ed|ings?)?
    )\b""",
    re.VERBOSE | re.IGNORECASE,
)


def triggers(sentence: str) -> list[tuple[int, int]]:
    return [match.span() for match in _TRIGGER.finditer(sentence)]
