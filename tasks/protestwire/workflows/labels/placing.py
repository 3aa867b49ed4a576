"""Giving new articles their split, and withholding the copies that would cross one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from protestwire.readers.labelled.label_rows import is_counter
from protestwire.store.database import Cursor
from protestwire.store.labels import label_set
from protestwire.store.labels.label_set import LabelSet
from protestwire.text.copies import find_copies
from protestwire.text.splits import HELD_OUT_FIRST, Sides, SplitUnit, place


def find_stored(cursor: Cursor, names: Iterable[str | None]) -> dict[str, str]:
    """The `article_id` of the stored article that each id or URL names."""
    telling = {name for name in names if name and not is_counter(name)}
    found: dict[str, str] = {}
    for column in ("article_id", "url", "source_article_id"):
        if missing := telling - found.keys():
            found |= label_set.stored_articles(cursor, column, missing)
    return found


class Placer:
    """Works on `labels`, which is `before` with additions."""

    def __init__(
        self, cursor: Cursor, before: LabelSet, labels: LabelSet, stored_ids: Mapping[str, str]
    ) -> None:
        self._before, self._set = before, labels
        self._copies = find_copies(sentence.text for sentence in labels.sentences.values())
        linked = {}
        for number, article in labels.articles.items():
            found = stored_ids.get(article.name or "") or stored_ids.get(article.url or "")
            if article_id := article.article_id or found:
                labels.articles[number] = replace(article, article_id=article_id)
                linked[number] = article_id
        originals = label_set.originals(cursor, linked.values())
        self._stories = {number: originals.get(own, own) for number, own in linked.items()}

    def place(self, asked: Mapping[int, str | None]) -> None:
        """A stored article keeps its split. A new one gets the split asked for, if one was."""
        articles = self._set.articles
        if all(article.split for article in articles.values()):
            return
        texts = defaultdict(list)
        for number, sentence in self._set.sentences.items():
            if number not in self._before.sentences or not sentence.is_withheld:
                texts[sentence.labelled_article_id].append(sentence.text)
        groups = [
            SplitUnit(
                article.name or "".join(texts[number][:1]),
                texts[number],
                article.split or asked.get(number),
                self._stories.get(number),
            )
            for number, article in articles.items()
        ]
        for number, split in zip(list(articles), place(groups, self._copies), strict=True):
            articles[number] = replace(articles[number], split=split)

    def withhold(self) -> None:
        """What is in use goes before what is new, and then test before validation before train."""

        def precedence(number: int) -> tuple[bool, bool, int]:
            return (
                self._set.sentences[number].is_withheld,
                number not in self._before.sentences,
                HELD_OUT_FIRST.index(self._set.article_of(number).split),
            )

        sides = Sides(self._copies)
        for number in sorted(self._set.sentences, key=precedence):
            sentence, split = self._set.sentences[number], self._set.article_of(number).split
            assert split
            # A model may have learnt its copy, even if that has been removed since.
            if sentence.is_withheld and split == "test":
                continue
            story = self._stories.get(sentence.labelled_article_id)
            is_withheld = not sides.admit(sentence.text, split, story)
            if is_withheld != sentence.is_withheld:
                self._set.sentences[number] = replace(sentence, is_withheld=is_withheld)
