"""What a site serves in place of a story: consent notices, checks for robots, errors, logins.

Scrapers store these as an article's text, so they are known by their words and not by markup.
"""

import re

from protestwire import lang

NO_ARTICLE = ", not an article"

# A wall says at once what it is, and a paywall ends a teaser.
_EDGE = 1200
_FEWEST_WORDS = 6
_FEW_CHARACTERS = 300
_ERROR = "an error page"
_OTHER = "a notice to the site's visitors"
_PAYWALL = "a paywall or a login page"

_WORDS = lang.default().page_words
_PHRASES = {
    kind: re.compile(rf"\b(?:{pattern})", re.VERBOSE | re.MULTILINE)
    for kind, pattern in {**_WORDS.walls, _PAYWALL: _WORDS.paywall}.items()
}
_PAST = re.compile(_WORDS.past, re.VERBOSE)
_CALL = re.compile(_WORDS.call, re.VERBOSE)
# What somebody is quoted as saying may address anyone. A button's name is shorter.
_SPEECH = re.compile(r'["“][^"“”\n]{25,600}["”]')
_SENTENCE_END = re.compile(r"(?<=[.!?…])\s+|\n+")
_TITLE_PARTS = re.compile(r" [-–—|·:]+ ")


def wall_in(text: str, title: str | None) -> str | None:
    """What the text is, if it is no story."""
    in_title = _kinds(_TITLE_PARTS.split(_folded((title or "")[:_EDGE])))
    sentences = _sentences(text)
    # An error page may open by saying so twice. A consent notice may well precede a story.
    opens_with_error = _is_error(sentences[:1]) and _is_error(sentences[1:3])
    # Most news ends here, before the slow search for phrases.
    if not (in_title or opens_with_error) and any(map(_is_reported_story, sentences)):
        return None
    in_text = _kinds(_sentences(text[:_EDGE]))
    if not in_text:
        return (in_title or [_OTHER])[0] if _is_notice(text, bool(in_title)) else None
    # A story's headline may be "Access denied".
    is_headed = sentences[:1] == _sentences(title or "") and not _kinds(sentences[1:])
    if is_headed and any(_is_story(lead) and _PAST.search(lead) for lead in sentences[1:2]):
        return None
    # An error page that says so in its title may go on to advertise other stories.
    if announced := [kind for kind in in_title if kind in in_text and kind != _PAYWALL]:
        return announced[0]
    if opens_with_error:
        return _ERROR
    story = [sentence for sentence in sentences if _is_story(sentence)]
    is_teaser = (
        story and story[0] == sentences[0] and (_PAYWALL in in_text or _PAST.search(story[0]))
    )
    if is_teaser or any(map(_is_report, story)):
        return None
    # A wall has a few plain sentences too, but they tell of nothing that happened.
    length = sum(map(len, story))
    is_little = length < _FEW_CHARACTERS and not any(map(_PAST.search, story))
    is_drowned = 4 * length < len(text) and _PAYWALL not in in_text
    return in_text[0] if is_little or is_drowned else None


def ends_at_paywall(text: str) -> bool:
    """No sentence of the story follows the demand to pay."""
    for sentence in reversed(_sentences(text[-_EDGE:])):
        if not _is_report(sentence) and _PHRASES[_PAYWALL].search(sentence):
            return True
        if _is_story(sentence):
            return False
    return False


def is_the_sites_own(line: str) -> bool:
    """Whether a line speaks to the reader about the site, as an offer of a newsletter does."""
    sentences = _sentences(line[:_EDGE])
    words = _words(" ".join(sentences))
    if not sentences or words & _WORDS.of_reports:
        return False
    is_offer = words & _WORDS.to_the_reader and words & _WORDS.of_sites
    return bool(is_offer or _CALL.match(sentences[0]) or _kinds(sentences))


def _is_notice(text: str, has_walls_title: bool) -> bool:
    """In words of its own: it is short, speaks to the reader of the site, and tells nothing."""
    if len(text) > _EDGE:
        return False
    words = _words(_folded(text))
    signs = len(words & _WORDS.of_sites) + 2 * has_walls_title
    if signs < 3 or words & _WORDS.of_reports or not words & _WORDS.to_the_reader:
        return False
    return not any(map(_is_story, _sentences(text)))


def _folded(text: str) -> str:
    return _SPEECH.sub("said", text).lower().replace("’", "'")


def _sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(_folded(text)) if part.strip()]


def _kinds(sentences: list[str]) -> list[str]:
    lines = _unreported(sentences)
    return [kind for kind, phrases in _PHRASES.items() if phrases.search(lines)]


def _is_error(sentences: list[str]) -> bool:
    return _PHRASES[_ERROR].search(_unreported(sentences)) is not None


def _unreported(sentences: list[str]) -> str:
    return "\n".join(sentence for sentence in sentences if not _is_report(sentence))


def _is_reported_story(sentence: str) -> bool:
    return _is_report(sentence) and _is_story(sentence)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _is_report(sentence: str) -> bool:
    words = _words(sentence)
    return bool(words & _WORDS.of_reports) and not words & _WORDS.to_the_reader


def _is_story(sentence: str) -> bool:
    words = re.findall(r"\w+", sentence)
    if len(words) < _FEWEST_WORDS:
        return _is_report(sentence) and sentence.endswith(".")
    is_the_sites = (_WORDS.to_the_reader | _WORDS.of_sites).intersection(words)
    return _is_report(sentence) or not (is_the_sites or _kinds([sentence]))
