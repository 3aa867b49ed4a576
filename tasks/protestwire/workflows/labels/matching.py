"""Telling which stored article, sentence and label each row of a file is."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain
from typing import TypeVar

from protestwire.errors import ProtestwireError
from protestwire.readers.identity import canonical_url
from protestwire.readers.labelled.label_rows import LabelRow, is_counter
from protestwire.schema.labels import sentence_key
from protestwire.store.labels.label_set import Label, LabelledArticle, LabelSet, StoredSentence
from protestwire.text.copies import FEWEST_WORDS, find_copies, words_of

AnyRow = TypeVar("AnyRow")


class Matcher:
    """Adds files to a set of labels. `rows` has each row that was added, with its label."""

    def __init__(self, labels: LabelSet, stored_ids: Mapping[str, str], now: datetime) -> None:
        self.rows: list[tuple[LabelRow, int]] = []
        self._set, self._stored_ids, self._now = labels, stored_ids, now
        self._namesakes: dict[Hashable, list[int]] = defaultdict(list)
        self._sentences: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        self._labels: dict[int, dict[tuple[str, str], int]] = defaultdict(dict)
        self._given: dict[int, LabelRow] = {}
        for number, sentence in labels.sentences.items():
            article = sentence.labelled_article_id
            if article not in self._sentences:
                name = self._name(labels.articles[article].name, sentence.text)
                self._namesakes[name].append(article)
            self._sentences[article][sentence_key(sentence.text)].append(number)
        for number, label in labels.labels.items():
            self._labels[label.labelled_sentence_id][label.origin, label.labeller] = number

    def add_file(self, rows: Sequence[LabelRow]) -> None:
        taken: set[int] = set()
        for group in self._articles_in(rows):
            article = self._article(group, taken)
            if group[0].exported_article or not group[0].article:
                taken.add(article)
            by_labeller = defaultdict(list)
            for row in group:
                by_labeller[row.origin, row.labeller].append(row)
            for own in by_labeller.values():
                for row, sentence in zip(own, self._sentences_of(article, own), strict=True):
                    self.rows.append((row, self._label(sentence, row)))

    def _name(self, article: str | None, text: str) -> Hashable:
        if article is None:
            return sentence_key(text)
        return self._stored_ids.get(article) or canonical_url(article) or article

    def _articles_in(self, rows: Sequence[LabelRow]) -> list[list[LabelRow]]:
        groups = defaultdict(list)
        repeats: Counter[Hashable] = Counter()
        for row in rows:
            name = self._name(row.article, row.text)
            part: Hashable = row.exported_article
            if not part and not row.article:
                # A lone sentence that one labeller met twice may be from two articles.
                repeats[name, row.origin, row.labeller] += 1
                part = repeats[name, row.origin, row.labeller]
            groups[name, part].append(row)
        return list(groups.values())

    def _article(self, rows: list[LabelRow], taken: set[int]) -> int:
        name, url = rows[0].article, next((row.url for row in rows if row.url), None)
        namesakes = self._namesakes[self._name(name, rows[0].text)]
        free = [number for number in namesakes if number not in taken]
        if name and is_counter(name):
            free = self._the_same(free, rows, url)
        if (number := next(iter(free), None)) is None:
            number = _append(self._set.articles, LabelledArticle(name, url))
            namesakes.append(number)
        elif url and not self._set.articles[number].url:
            self._set.articles[number] = replace(self._set.articles[number], url=url)
        return number

    def _the_same(self, namesakes: list[int], rows: list[LabelRow], url: str | None) -> list[int]:
        """Of the articles that have the rows' id, such as 7, those that are theirs. Best first."""
        texts, positions = {row.text for row in rows}, {row.position for row in rows}
        ranks = {}
        for article in namesakes:
            numbers = list(chain.from_iterable(self._sentences[article].values()))
            stored = [self._set.sentences[number] for number in numbers]
            stored_texts, used = {s.text for s in stored}, {s.position for s in stored}
            is_own = any(origin == rows[0].origin for n in numbers for origin, _ in self._labels[n])
            is_continued = is_own and None not in positions | used and positions.isdisjoint(used)
            has_url = url is not None and url == self._set.articles[article].url
            overlaps = _overlap(texts, stored_texts)
            if overlaps or has_url or is_continued:
                ranks[article] = overlaps, is_own, len(texts & stored_texts), -len(stored)
        return sorted(ranks, key=ranks.__getitem__, reverse=True)

    def _sentences_of(self, article: int, rows: list[LabelRow]) -> list[int]:
        """For the rows of one origin and labeller."""
        by_wording = defaultdict(list)
        for row in rows:
            by_wording[sentence_key(row.text)].append(row)
        stored = self._sentences[article]
        found = {key: self._pair(alike, stored[key]) for key, alike in by_wording.items()}
        numbers = []
        added: dict[tuple[int, int | None], int] = {}
        for row in rows:
            key = sentence_key(row.text)
            if number := found[key].popleft() or added.get((key, row.position)):
                self._correct(number, row)
            else:
                values = row.position, row.text, row.source, row.country, row.is_withheld
                number = _append(self._set.sentences, StoredSentence(article, *values))
                stored[key].append(number)
                if row.position is not None:
                    added[key, row.position] = number
            numbers.append(number)
        return numbers

    def _pair(self, rows: list[LabelRow], stored: list[int]) -> deque[int | None]:
        """Rows and sentences of one wording: by position, then in order, as files number freely."""
        owner = rows[0].origin, rows[0].labeller
        # Rows with the same position are one sentence. Rows with none are each their own.
        places = [-n if row.position is None else row.position for n, row in enumerate(rows, 1)]
        paired: dict[int, int] = {}
        for is_own in (True, False):
            spare = [n for n in stored if (owner in self._labels[n]) == is_own]
            at = {self._set.sentences[number].position: number for number in spare}
            paired |= {place: at[place] for place in places if place in at and place not in paired}
            taken = set(paired.values())
            unpaired = [place for place in dict.fromkeys(places) if place not in paired]
            paired.update(zip(unpaired, (n for n in spare if n not in taken), strict=False))
        return deque(paired.get(place) for place in places)

    def _correct(self, number: int, row: LabelRow) -> None:
        """The origin that brought a sentence may correct it. Others only fill gaps."""
        sentence = self._set.sentences[number]
        is_own = next((origin for origin, _ in self._labels[number]), row.origin) == row.origin
        changes = {
            name: value
            for name in ("text", "position", "source", "country")
            if (value := getattr(row, name)) is not None
            and (is_own or getattr(sentence, name) is None)
        }
        self._set.sentences[number] = replace(sentence, **changes)

    def _label(self, sentence: int, row: LabelRow) -> int:
        assert row.origin and row.labeller
        verdict = row.is_event, row.kind, row.is_final
        label = Label(sentence, row.origin, row.labeller, *verdict, row.labelled_at or self._now)
        number = self._labels[sentence].get((row.origin, row.labeller))
        if number is None:
            number = _append(self._set.labels, label)
            self._labels[sentence][row.origin, row.labeller] = number
        stored = self._set.labels[number]
        if (stored.is_event, stored.kind, stored.is_final) != verdict:
            if earlier := self._given.get(number):
                raise ProtestwireError(
                    f"{row.where}: {row.labeller} labels this sentence otherwise in "
                    f"{earlier.where}. Delete one, or name who gave each in a `labeller` column."
                )
            self._set.labels[number] = replace(label, labelled_at=self._now)
        self._given[number] = row
        return number


def _overlap(one: set[str], other: set[str]) -> bool:
    """Whether most sentences of either are in the other. Short ones count only for want of any."""
    if one <= other or other <= one:
        return True
    copies = find_copies(one | other)
    for texts, others in ((one, other), (other, one)):
        telling = [text for text in texts if len(words_of(text)) >= FEWEST_WORDS] or list(texts)
        if 2 * sum(not copies[text].isdisjoint(others) for text in telling) > len(telling):
            return True
    return False


def _append(rows: dict[int, AnyRow], row: AnyRow) -> int:
    number = next(reversed(rows), 0) + 1
    rows[number] = row
    return number
