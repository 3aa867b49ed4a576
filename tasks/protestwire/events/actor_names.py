"""Organisations that a sentence names as taking part."""

import re
from collections.abc import Iterator, Sequence

from protestwire.events.actor_clauses import part_played
from protestwire.events.entities import Entity

_NAME_WORD = (
    r"(?:(?:al|el|ul|e)-)?[A-Z][\w&-]*"
    r"(?:['’](?!s\b)\w+|['’]s?(?= [A-Z]))?(?:\([A-Z-]{1,9}\))?"
)
_NAME = re.compile(
    rf"(?<![\w-]){_NAME_WORD}(?: (?:(?:of|for|of the|for the|de|and|&) )?{_NAME_WORD}){{0,9}}"
)
_OPENER = re.compile(
    r"(?:(?:The|An?|IST|AM|PM|On|In|But|And|When|After|As|Meanwhile|Suspected|Some|Several|Two|Three"
    r"|(?:Members|Supporters|Activists|Scores|Hundreds|Thousands|Workers|Cadres) of(?: the)?"
    r"|\w+day|[\w ]{1,20} The|[\w ]{1,20}(?<!People)(?<!Women)(?<!Lord)['’]s) )+"
)
_KIND = re.compile(
    r"\b(?:Unions?|Party|Front|Movement|Association|Federation|Confederation|Congress|League"
    r"|Alliance|Coalition|Brotherhood|Brigades?|Forum|Campaign|Guild|Collective|Liberation"
    r"|Resistance|Rebellion|Tigers|Freedom Fighters|Revolutionary Armed"
    r"|(?:Action|Struggle|Coordination) \w+"
    r"|(?:Republican|People['’]s|Free \w+) Army|Sangh\w*|Samith?i|Morcha|Sena|Dal|Parishad|Sabha"
    r"|Kazhagam|Katchi|Manch|Vedike|Mujahideen)\b"
)
# Names that spaCy's small model misses or takes for people, and that hold no word of a kind.
_WELL_KNOWN = re.compile(
    r"\b(?:Boko Haram|Taliban|Hamas|He?[zi]+b[ou]llah|Fatah|Islamic (?:State|Jihad)|ISI[SL]|Daesh"
    r"|[Aa]l[ -](?:Qa[e'’i]+da|Shabaa?b|Nusra)|Abu Sayyaf|Houthis?|Shining Path|Ansar|Lashkar"
    r"|Jaish|Tehrik|Jamaat|ETA|IRA|PKK|FARC|ELN|LTTE|ULFA|Greenpeace|PETA|Black Lives Matter"
    r"|Occupy \w+|Teamsters|Unite|Unison|Solidarity|BJP|CPI|CPM|DMK|AIADMK|TDP|TRS|RSS|VHP|ABVP"
    r"|SFI|DYFI|CITU|AITUC|ANC|EFF|(?i:Cosatu|Numsa|Amcu|Satawu|Samwu|Sadtu|Nehawu)|CGT)\b"
)
_NEVER = re.compile(
    r"\b(?:Police|Ministry|Minister|Department|Government|Court|Parliament|Assembly|President"
    r"|Secretary|Agency|News|Times|Press|Post|Radio|TV|Reuters|BBC|CNN|AFP|AP|NATO|UN|EU|US|UK|FBI"
    r"|Nations|(?:European|Soviet|African) Union|Arab League|(?:Lok|Rajya) Sabha|Union Territory"
    r"|Square|Street|Road|Station|Hall|House|Office|Building|Airport|University|College|School"
    r"|Hospital|Bank|Ltd|Inc|Corporation|Company|Airlines?|Airways|MLAs?|MPs?|Leader|Chief)\b"
)
_ACRONYM = re.compile(r" \([A-Z][\w-]{1,9}\)")
_FOLLOWERS = re.compile(
    r"(?:-(?:led|backed|affiliated))? (?:(?P<own>activists|militants|fighters|rebels|insurgents"
    r"|guerr?illas|gunmen|cadres|(?:suicide )?bombers?|(?:trade |militant |rebel )?(?:union|group))"
    r"|members|supporters|workers|volunteers|men|protest[eo]rs)\b"
)
_OWN_EVENT = re.compile(
    r"(?:['’]s|-led)? (?:protest|rally|march|demonstration|strike|bandh|attack|ambush)s?\b"
)
_CLAIMS = re.compile(
    r",? (?:(?:has|have|had|later|also|which|who) )*(?:(?:claim(?:s|ed)?|took) responsibility"
    r"|(?:organi[sz]e[ds]|call(?:s|ed)(?: for)?) (?:the|an?) (?:[\w-]+ ){0,2}"
    r"(?:strike|protest|march|rally|demonstration|bandh|boycott))"
)
_CREDITED = re.compile(
    r"\b(?:(?:organi[sz]ed|called|claimed|staged|call given) by|under the (?:banner|aegis) of"
    r"|(?:militant|rebel|separatist|armed|activist|campaign) group,?) (?:the )?$"
)


def organisations_in(sentence: str, entities: Sequence[Entity]) -> Iterator[str]:
    for start, end in _names(sentence):
        name = sentence[start:end]
        labels = {e.label for e in entities if e.start < end and start < e.end}
        plain = bool(_KIND.search(name) or _WELL_KNOWN.search(name))
        possible = plain or labels.isdisjoint(("GPE", "NORP", "LOC", "DATE", "FAC"))
        if not possible or _NEVER.search(name) or len(name) < 3 or _is_bare_kind(name):
            continue
        if _takes_part(sentence, start, end, plain, "ORG" in labels or name.isupper()):
            yield name


def _is_bare_kind(name: str) -> bool:
    return name != "Congress" and " " not in name and bool(_KIND.fullmatch(name))


def _takes_part(sentence: str, start: int, end: int, plain: bool, likely: bool) -> bool:
    """The less a name looks like a union, party or armed group, the more the sentence must say."""
    several_words = " " in sentence[start:end]
    if acronym := _ACRONYM.match(sentence, end):
        end = acronym.end()
    if claim := _CLAIMS.match(sentence, end):
        return plain or likely or (several_words and "responsibility" in claim[0])
    if (plain or likely) and _CREDITED.search(sentence, max(0, start - 35), start):
        return True
    if followers := _FOLLOWERS.match(sentence, end):
        # "Acme workers" names an employer, and "Acme militants" a group.
        is_group = plain or bool(followers["own"] and (likely or several_words))
        return is_group and part_played(sentence, start, followers.end()) in ("acts", "protests")
    if not plain:
        return False
    if _OWN_EVENT.match(sentence, end) and sentence[max(0, start - 5) : start] != "anti-":
        return part_played(sentence, start, end) != "none" or sentence[end] != " "
    is_modifier = re.match(r"['’]s| (?:leader|chief|president|office|spokes)", sentence[end:][:12])
    return not is_modifier and part_played(sentence, start, end) in ("acts", "protests")


def _names(sentence: str) -> Iterator[tuple[int, int]]:
    for match in _NAME.finditer(sentence):
        start, end = match.span()
        if opener := _OPENER.match(sentence, start, end):
            start = opener.end()
        # "Hamas and Fatah" is two names, and "Transport and General Workers Union" is one.
        left, joint, _ = sentence[start:end].partition(" and ")
        is_whole = left.isupper() or _WELL_KNOWN.search(left) or _KIND.search(left)
        if joint and ((is_whole and " of " not in left) or left.endswith("Police")):
            yield start, start + len(left)
            start += len(left + joint)
        suffix = re.search(r"-(?:led|backed|affiliated)$", sentence[start:end])
        yield start, end - len(suffix[0]) if suffix else end
