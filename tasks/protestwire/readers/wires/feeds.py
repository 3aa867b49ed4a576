"""RSS and Atom, through feedparser, one entry at a time."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from protestwire import lang
from protestwire.errors import first_line
from protestwire.readers import identity
from protestwire.readers.base import LONGEST_TEXT, CutShortError, Notice, Record, Rejected, Story
from protestwire.readers.files.opening import InputFile, fault_in
from protestwire.readers.wires import body
from protestwire.readers.wires.credits import story_text
from protestwire.readers.wires.document import Document

# Many feeds put the whole article where the summary belongs.
LONGEST_SUMMARY = 1000

_ENTRY_NAMES = {"rss": "item", "RDF": "item", "feed": "entry"}
# feedparser would take a picture's caption for the entry's content.
_MEDIA_LABEL = re.compile(r"<media:(description|title)\b[^<>]*(?<!/)>.{0,5000}?</media:\1>", re.S)
_READ_ON = re.compile(
    rf"(?:^|[.…\]]\ ?){lang.default().page_words.read_on}"
    r"(?!\w|\s*(?::|about|from))[^\n]{0,150}\s*\Z",
    re.VERBOSE | re.MULTILINE,
)
_REDIRECTORS = ("feedproxy.google.com", "feeds.feedburner.com")


def recognises(file: InputFile) -> bool:
    document = Document(file)
    names = {tag["name"] for tag in document.tags}
    if document.root == "feed":
        return "entry" in names or "atom" in document.tags[0][0].lower()
    return document.root in _ENTRY_NAMES and "channel" in names


def read(file: InputFile) -> Iterator[Record]:
    feed = _Feed(Document(file))
    shared_links = feed.shared_links()
    entries = summaries = 0
    for record in feed.entries():
        entries += 1
        summaries += isinstance(record, Story) and record.is_partial
        # Known by its link alone, an entry is the same article as the page scraped elsewhere.
        if isinstance(record, Story) and (link := _page(record)) and link not in shared_links:
            record = replace(record, id=None)
        elif isinstance(record, Story) and link and record.id in (None, record.url):
            record = replace(record, id=f"{record.url} {record.title}")
        yield record
    if summaries:
        yield Notice(f"{summaries} of its {entries} entries hold only a summary of the article")
    if not entries:
        yield Notice("it holds no articles")


class _Feed:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.entry_name = _ENTRY_NAMES[document.root or ""]
        root = document.tags[0]
        end = next((tag.start() for tag in document.tags if tag["name"] == self.entry_name), None)
        self.channel = _parse(document.head[root.start() : end]).feed
        self.opening, self.closing = root[0], f"</{root['qualified']}>"

    def shared_links(self) -> set[str]:
        """Live blogs and bulletins link many entries to one page."""
        titles: dict[str, int] = {}
        shared = set()
        with suppress(CutShortError, EOFError):
            for record in self.entries():
                if not isinstance(record, Story) or not (link := _page(record)):
                    continue
                if titles.setdefault(link, hash(record.title)) != hash(record.title):
                    shared.add(link)
        return shared

    def entries(self) -> Iterator[Story | Rejected]:
        for number, markup in enumerate(self.document.items([self.entry_name]), 1):
            if not (fault := fault_in(markup)):
                try:
                    parsed = _parse(self.opening + _MEDIA_LABEL.sub("", markup) + self.closing)
                    story = self._story(number, parsed.entries[0])
                except Exception as error:
                    # feedparser's lenient parser fails in many ways, and the others must load.
                    fault = f"the entry is not valid markup: {first_line(error)}"
                else:
                    fault = None if story.text else "the entry has no text"
            yield Rejected(number, fault, markup[:LONGEST_TEXT]) if fault else story

    def _story(self, number: int, entry: Any) -> Story:
        contents = [(_text(detail), detail) for detail in entry.get("content", [])]
        content, detail = max(contents, key=lambda pair: len(pair[0]), default=("", {}))
        detail = detail if content else entry.get("summary_detail", {})
        text = content or _text(detail)
        url = entry.get("feedburner_origlink") or entry.get("link")
        site = identity.host(url or "")
        return Story(
            record=number,
            text=text,
            title=" ".join(_paragraphs(entry.get("title_detail", {}))),
            # As written: feedparser's parsed dates are in UTC.
            date=entry.get("published") or entry.get("created") or dict(entry).get("updated"),
            # A host stays the same across an outlet's feeds, and its title does not.
            source=None if site and site not in _REDIRECTORS else self._outlet(),
            url=url,
            updated=dict(entry).get("updated"),
            id=entry.get("id"),
            language=entry.get("language") or self.channel.get("language"),
            is_partial=(not content and len(text) <= LONGEST_SUMMARY) or _breaks_off(text, detail),
        )

    def _outlet(self) -> str | None:
        return identity.host(self.channel.get("link", "")) or self.channel.get("title")


def _breaks_off(text: str, detail: Any) -> bool:
    """An excerpt may stand where the content belongs. Its last link is not in `text`."""
    ending = re.sub(r"<[^<>]*>", "", detail.get("value", "")[-1000:].replace("<p", "\n<p")).lower()
    # A whole article may be followed by a company's profile that trails off.
    trails_off = len(text) <= LONGEST_SUMMARY and text.endswith(("…", "..."))
    return trails_off or text.endswith(("…]", "...]")) or _READ_ON.search(ending) is not None


def _page(story: Story) -> str | None:
    return identity.canonical_url(story.url or "")


def _parse(markup: str) -> Any:
    import feedparser

    # A stream, because feedparser takes a string for an address or a path.
    stream = io.BytesIO(markup.encode())
    return feedparser.parse(stream, sanitize_html=False, resolve_relative_uris=False)


def _paragraphs(detail: Any) -> list[str]:
    kind, value = detail.get("type", ""), detail.get("value", "")
    if "html" in kind or "</p>" in value:
        return body.of_html(value)
    return body.of_text(value) if kind.startswith("text") else []


def _text(detail: Any) -> str:
    return story_text(_paragraphs(detail))
