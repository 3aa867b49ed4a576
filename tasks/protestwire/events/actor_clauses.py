"""Whether the people named at a place in a sentence take part, suffer, or only appear."""

import re
from typing import Literal

from protestwire.events.actor_words import (
    ACTS,
    LEAD_INS,
    PREPOSITIONS,
    PROTESTS,
    SUFFERS,
    VIOLENCE,
    words,
)

Part = Literal["protests", "acts", "suffers", "none"]

_REACH = 130  # characters either side
_TOKEN = re.compile(r"\w[\w'’-]*(?:[,.]\d+)*|[,;:.\"“”]")
_PROTEST_PHRASE = re.compile(
    r"(?:(?:take|takes|took|taken|taking) (?:to the streets?|part|out an?)|down(?:ed)? tools"
    r"|walk(?:s|ed)? (?:out|off)|(?:(?:went|go|goes|gone|going|are|were|been|remain|out) )?on"
    r"(?: \S+){0,3} (?:strike|fast|dharna)|turn(?:ed)? (?:out|up)"
    r"|struck work|stayed away|laid siege|in attendance|form(?:ed)? a human chain"
    r"|(?:holds?|held|stage[ds]?|beg[aiu]ns?|launch(?:e[ds])?|start(?:s|ed)?|observe[ds]?|sat"
    r"|call(?:s|ed)?|leads?|led|continue[ds]?|resumed?|plan(?:s|ned)?|announce[ds]?)(?: \S+){0,4}?"
    r" (?:protest|demonstration|march|rall(?:y|ie)|strike|sit-in|vigil|dharna|bandh|hartal|fast"
    r"|roko|walkout|blockade|agitation|boycott|industrial action)s?)\b"
)
_ACT_PHRASE = re.compile(
    r"(?:open(?:s|ed)? fire|set (?:fire|off|ablaze)|bl[eo]ws? (?:\w+ )?up|carr(?:y|ie[ds]) out"
    r"|claim(?:s|ed)? (?:\w+ )?(?:responsibility|credit|attack|bombing)"
    r"|(?:took|takes?) responsibility|raised slogans|launch(?:e[ds])?(?: \S+){0,3} attacks?"
    r"|fire[ds]?(?: \S+){0,3} (?:rocket|mortar|shot)s?|filled|packed|lined the)\b"
)
_BE = words("is are was were been being be got")
_NO_OBJECT = PREPOSITIONS | LEAD_INS | words("and during dead so last this yesterday today")
_LEADS_TO_A_VERB = words("started continued tried attempted")
_TIME = re.compile(r"\w+day|(?:19|20)\d\d|week|month|year")
_PURPOSE = re.compile(r"\b(?:in protest|to protest|to demand)\b")
_SPEAKS = words(
    """said say says told tell tells spoke claim claims believe think condemn condemns denies deny
    blame blames accuse accuses warn warns urge urges fear fears"""
)
_DETERMINERS = words("a an the their its this his her")
_DESCRIBES = words(
    """armed dressed led backed affiliated employed based masked united linked allied belonged
    accompanied organised organized estimated suspected alleged unidentified angered enraged
    outraged frustrated opposed attached associated aged red hundred banned outlawed retired"""
)
_QUANTITIES = words(
    """dozens scores hundreds thousands millions lakhs group groups crowd crowds mob number numbers
    members supporters activists cadres workers volunteers leaders section band gang wing
    coalition"""
)
_AGENT = re.compile(
    r"(?:(?:protest|demonstration|march|rall(?:y|ie)|strike|walkout|sit-in|boycott|blockade|riot"
    r"|attack|ambush|raid|bombing|agitation|dharna|bandh|action|stoppage|assault|occupation)e?s?"
    r"|organi[sz]ed|called|staged|attended|joined|claimed|(?:carried|taken) out|attacked|killed"
    r"|abducted|kidnapped|ambushed|blocked|occupied|stormed|launched|sponsored|given|led) by$"
    r"|(?:clash(?:es|ed)?|fighting|battles?)(?: \S+){0,3} (?:between|with)$"
    r"|(?:protest|demonstration|march|rally|gathering|procession|strike) of$"
    r"|(?:drew|draws?|attract(?:s|ed)|dispersed?|dispersing|involv(?:ed|ing))$"
)
_HARM = (
    VIOLENCE
    | SUFFERS
    | words(
        """injure injures injuring wound wounds wounding arresting detain detains detaining leaving
        bodies lives release sack sacks sacking dismissal cut cuts axe represents representing
        represent employs employing affect affects affecting stranding displacing deploy deploys
        sent target targeted targeting killings murder abduction kidnapping detention holding
        has"""
    )
) - words("mobilised mobilized")
_LATER_HARM = re.compile(
    r"(?:, |\b)(?:were|been) (?:\w+ )?(?:arrested|detained|killed|shot|injured|sacked)"
)


def part_played(text: str, start: int, end: int) -> Part:
    before = _governors(_TOKEN.findall(text[max(0, start - _REACH) : start].lower()))
    after = _TOKEN.findall(text[end : end + _REACH].lower())
    last = before[-1] if before else "."
    if last in _HARM or (last in ("of", "on", "off") and not _HARM.isdisjoint(before[-2:])):
        return "suffers"
    predicate = _predicate(after)
    own_clause = bool(after) and (after[0] == "who" or after[0].endswith("ing"))
    harm = _LATER_HARM.search(" ".join(after))
    if predicate == "suffers" or (harm and (own_clause or harm[0][0] == after[0] == ",")):
        return "suffers"
    if _AGENT.search(" ".join(before[-6:])):
        return "acts"
    if last in PREPOSITIONS or (last.endswith("ed") and last not in _SPEAKS):
        # Not the subject, unless a clause of its own follows: "fired at farmers who had marched".
        with_others = last in ("with", "including") and predicate == "protests"
        return predicate if own_clause or with_others else "none"
    return predicate


def _governors(tokens: list[str]) -> list[str]:
    """Without the rest of the noun phrase, so that "killed 20 young" ends in "killed"."""
    for place in range(len(tokens) - 1, max(len(tokens) - 9, -1), -1):
        word, previous = tokens[place], tokens[place - 1] if place else ""
        if _TIME.fullmatch(word) and previous in ("on", "in", "last"):
            return []  # "On Monday nurses marched"
        hedge = word in ("at", "than", "over", "about") or (previous, word) == ("up", "to")
        if hedge and tokens[place + 1 : place + 2] and _starts_figure(tokens[place + 1]):
            continue
        if word == "of" and (previous in _QUANTITIES or previous == "tens" or previous.isdigit()):
            continue
        if (
            word in PREPOSITIONS
            or word in LEAD_INS
            or word in _HARM
            or not word[0].isalnum()
            or word in ("drew", "draws", "attracts", "involving", "disperse", "off")
            or (word.endswith("ed") and word not in _DESCRIBES and previous not in _DETERMINERS)
        ):
            return tokens[: place + 1]
    return []


def _starts_figure(word: str) -> bool:
    return word[0].isdigit() or word in ("least", "a")


def _predicate(tokens: list[str]) -> Part:
    """Judges by the first verb."""
    passive = False
    for place, word in enumerate(tokens[:20]):
        previous = tokens[place - 1] if place else ""
        if word in _BE:
            passive = True
        if previous in _DETERMINERS or (previous in PREPOSITIONS and previous != "to"):
            continue
        rest = " ".join(tokens[place : place + 7])
        is_present = place == 0 and word in ("march", "protest", "rally")
        if word in PROTESTS or is_present or _PROTEST_PHRASE.match(rest):
            return "protests"
        if _ACT_PHRASE.match(rest):
            return "acts"
        following = tokens[place + 1] if tokens[place + 1 :] else "."
        if word in VIOLENCE:
            has_object = following[0].isalnum() and following not in _NO_OBJECT
            active = has_object or rest.startswith((f"{word} at least", "shot dead a", "shot and"))
            return "acts" if active and not passive else "suffers"
        if word in SUFFERS or (passive and word in ("held", "fired", "taken", "hit")):
            return "suffers"
        if word in ACTS:
            if passive and word in ("blocked", "struck", "pelted"):
                return "suffers"
            return "acts" if previous != "to" or place < 3 else "none"
        if word.endswith("ed") and word not in _DESCRIBES and word not in _LEADS_TO_A_VERB:
            has_purpose = not passive and _PURPOSE.search(" ".join(tokens[place:]))
            return "acts" if has_purpose else "none"
        if word in _SPEAKS or word in LEAD_INS or word in (";", ":", '"', "“"):
            return "none"
    return "none"
