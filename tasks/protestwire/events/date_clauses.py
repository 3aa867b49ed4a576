"""What the words around a date say that it is the date of."""

import re
from functools import cached_property

from protestwire.events.date_rules import EVENT_NOUN
from protestwire.events.triggers import triggers

_REACH = 110  # characters either side of a date
_SPEECH = re.compile(
    r"\b(?:said|says?|told|tells|announce[ds]|claim(?:ed|s)|confirm(?:ed|s)|stated|added"
    r"|den(?:ied|ies)|warned|condemn(?:ed|s)|blamed|accused|admitted|apologi[sz]ed|urged|vowed"
    r"|threatened|decided|voted|spoke|speaking|statement|interview|(?:press|news) conference"
    r"|arrest(?:ed|s)|detained|charged|sentenced|convicted|jailed|acquitted|indicted|pleaded"
    r"|testified|ruled|appeared|remanded|released|guilty|ordered|comment(?:ed)?"
    r"|criticised|criticized|appealed|visited|granted|registered|filed|called on|demanded"
    r"|(?<!as )(?<!were )(?<!was )(?<!been )reported)\b"
)
_VERB = re.compile(
    r"\b(?:[a-z]{2,}ed|was|were|had|took|held|began|broke|went|came|left|hit|set|threw|struck|shot"
    r"|blew|fought|led|made|sat|met|ran|drove|shut|burnt|fell|saw|drew)\b"
)
_NEW_CLAUSE = re.compile(r"\b(?:that|when|after|while|who|which|but|as|they|he|she|it)\b|[;:\"“”]")
_ANNOUNCES = re.compile(
    r"\b(?:will|shall|would(?! have)|won['’]t|(?:planned|scheduled|slated|called|set) for"
    r"|(?:plan(?:s|ning)?|(?:is|are) (?:set|due|going|expected|scheduled|preparing)|(?:is|are)"
    r"|threaten(?:s|ed|ing)?|intends?|(?:vow|vot|decid|resolv)(?:ed|es?|s)) to"
    r"|(?:is|are) planning|plans? an?|call(?:s|ing)? for an?|(?:has|have) (?:called|planned)"
    r"|(?:announce[ds]|threaten(?:s|ed)|calls|called(?=.{,40}(?:strike|bandh) for)) an?|upcoming"
    r"|proposed (?=strike|bandh|march|rally|protest))\b"
)
_HEADLINE_PLAN = re.compile(r"[\w' ’-]{3,50}s to (?:strike|march|protest|rally|stage|hold|walk)\b")
_ANOTHER_MATTER = re.compile(r"\b(?:after|following|because|said)\b|;")
_PARTICIPLE = re.compile(r"\b(?:be|been|being|an?|the|for|to|of) (?:\w+ed|held)\b")
_EVENT = re.compile(rf"\b{EVENT_NOUN}")
_OWNS_EVENT = re.compile(rf"(?:['’]s|(?<!day))(?: [\w-]+){{0,2}} {EVENT_NOUN}")
_POSSESSED = re.compile(r"['’]s(?: [\w-]+){1,4}")
_LOOKS_BACK = re.compile(
    r"\b(?:anniversary|commemorat\w+|(?:to|which|that) (?:mark|remember|honou?r)\w*|marking"
    r"|in (?:memory|remembrance) of)\b"
)
_COMPARES = re.compile(
    r"\b(?:\w{3,}est(?<!protest)(?<!unrest)(?<!arrest)|worst|first|most|not seen)\b"
    r"[^;]{,70}since (?:the )?$"
)
_SUBORDINATE = re.compile(
    r"\b(?:after|following|against|over|who|which|whose|because|demand\w*|to protest|until)\b"
)
_TURNS_AWAY = re.compile(r"\b(?:ahead of|in support of|who)\b|;|[a-z]{4}\. ")
_CLAUSE_BREAK = re.compile(r"[,;:]|\b(?:and|but|while|after|when|as)\b")


class Clauses:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _triggers(self) -> list[tuple[int, int]]:
        return triggers(self.text)

    def _around(self, start: int, end: int) -> tuple[str, str]:
        return self.text[max(0, start - _REACH) : start], self.text[end : end + _REACH]

    def is_speech(self, start: int, end: int) -> bool:
        before, after = self._around(start, end)
        if after.startswith(("'s", "’s")) or before.endswith(("the ", "The ", "since ")):
            return False
        if self.text.startswith("since", start):
            return False
        if _SPEECH.match(after, 1):  # "Police on Tuesday said"
            return not _VERB.search(before)
        if said := _last(_SPEECH, before):
            gap = before[said.end() :]
            return len(gap) < 60 and not (
                _NEW_CLAUSE.search(gap) or _VERB.search(gap) or _EVENT.search(gap) or triggers(gap)
            )
        if not _VERB.search(before) and (said := _SPEECH.search(after)):
            gap = re.sub(r"\b(?:was|were) $", "", after[: said.start()])
            return not (_VERB.search(gap) or "," in gap[10:] or triggers(before + gap))
        return False

    def is_announced(self, start: int, end: int) -> bool:
        before, after = self._around(start, end)
        if announced := _last(_ANNOUNCES, before):
            gap = _PARTICIPLE.sub("", before[announced.end() :])
            # In "marched to say they will not pay on Monday" the date is still the march's.
            done = any(before[a:b].endswith("ed") for a, b in triggers(before[: announced.start()]))
            if _VERB.search(gap) or _ANOTHER_MATTER.search(gap):
                return False
            return not done or bool(triggers(gap))
        if _VERB.search(before):
            return False
        if announced := _ANNOUNCES.search(after):  # "On Friday, nurses will march"
            gap = after[: announced.start()]
            return not (_VERB.search(gap) or _SPEECH.search(before + gap) or triggers(before + gap))
        return bool(_HEADLINE_PLAN.match(before)) and not _VERB.search(after)

    def is_background(self, start: int, end: int, vague: bool) -> bool:
        """True of what an event commemorates, answers or is compared with."""
        before, after = self._around(start, end)
        words = self.text[start:end]
        if _COMPARES.search(f"{before}since " if words.startswith("since") else before):
            return True
        # The date in "protests over yesterday's election" is the election's.
        if (owned := _POSSESSED.match(after)) and triggers(before):
            return not (_EVENT.search(owned[0]) or triggers(owned[0]))
        attributive = before.endswith("the ") and bool(_OWNS_EVENT.match(after))
        if (vague or attributive or re.search(r"\d{4}|/", words)) and _LOOKS_BACK.search(before):
            return vague or not before.endswith("on ") or bool(_VERB.search(before[-30:]))
        link = _last(_SUBORDINATE, before) if vague or attributive else None
        if not link:
            return False
        has_own_verb = bool(_VERB.search(before, link.end()) or triggers(before[link.end() :]))
        link_end = start - len(before) + link.end()
        follows_event = any(last <= link_end for _, last in self._triggers[:1])
        return follows_event and (has_own_verb or attributive or words[0].isdigit())

    def is_another_plan(self, start: int, end: int) -> bool:
        """True of the election in "they protest ahead of next week's election"."""
        before, after = self._around(start, end)
        link = _last(_TURNS_AWAY, before)
        if not link and after.startswith(("'s", "’s")):
            link = _last(_SUBORDINATE, before)
        main = before[: link.start()] if link else ""
        return bool(triggers(main)) and not (_ANNOUNCES.search(main) or _HEADLINE_PLAN.match(main))

    def distance_to_event(self, start: int, end: int) -> int:
        """In characters, with a surcharge for each clause between and for later triggers."""
        costs = []
        for place, (first, last) in enumerate(self._triggers[:6]):
            gap = self.text[last:start] if last <= start else self.text[end:first]
            costs.append(len(gap) + 25 * len(_CLAUSE_BREAK.findall(gap[:_REACH])) + 20 * place)
        before, _ = self._around(start, end)
        return min(costs, default=start) + (60 if _SUBORDINATE.search(before) else 0)


def _last(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    return next(reversed(list(pattern.finditer(text))), None)
