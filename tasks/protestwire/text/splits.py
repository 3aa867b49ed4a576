"""Keeping a sentence, its copies and its article on one side of the splits."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from protestwire.schema.labels import SPLITS, LabelledSentence, split_of_article
from protestwire.text.copies import FEWEST_WORDS, Copies, find_copies, words_of

HELD_OUT_FIRST = SPLITS[::-1]
# A sentence in more articles than this is a footer or a caption, or else a much reprinted story.
MOST_ARTICLES_PER_SENTENCE = 4
# The story is told from the footer by how much of the article it makes up.
SHARE_OF_A_REPRINT = 0.8


@dataclass(frozen=True)
class SplitUnit:
    """An article to place, or one that is placed. Articles of one `story` reprint each other."""

    name: str
    texts: Sequence[str]
    split: str | None = None
    story: Hashable = None


class Sides:
    """The sentences and stories that each split has in use."""

    def __init__(self, copies: Copies) -> None:
        self._copies = copies
        self._of_text: dict[str, set[str]] = defaultdict(set)
        self._of_story: dict[Hashable, str] = {}

    def of_text(self, text: str) -> set[str]:
        return self._of_text[text]

    def of_story(self, story: Hashable) -> str | None:
        return self._of_story.get(story)

    def admit(self, text: str, split: str, story: Hashable = None) -> bool:
        """Take the sentence into use, unless another split has a copy of it or of its story."""
        if self._of_text[text] - {split} or self._of_story.get(story, split) != split:
            return False
        for copy in self._copies[text]:
            self._of_text[copy].add(split)
        if story is not None:
            self._of_story[story] = split
        return True


def without_leaks(labelled: Sequence[LabelledSentence]) -> list[LabelledSentence]:
    """In order, less the copies that train has of held-out sentences, and validation of test's."""
    sides = Sides(find_copies(row.text for row in labelled))
    kept = {
        index
        for split in HELD_OUT_FIRST
        for index, row in enumerate(labelled)
        if row.split == split and sides.admit(row.text, split)
    }
    return [row for index, row in enumerate(labelled) if index in kept]


def most_asked(votes: Mapping[str, int]) -> str | None:
    """The split with most votes. A tie goes to the one that is held out further."""
    return max(HELD_OUT_FIRST, key=lambda split: votes.get(split, 0)) if votes else None


def place(groups: Sequence[SplitUnit], copies: Copies) -> list[str]:
    """Each group's split: its own, else that of what it reprints, else by a hash of its name."""
    holders: dict[str, set[int]] = defaultdict(set)
    for index, group in enumerate(groups):
        for text in group.texts:
            holders[text].add(index)
    ties = {text: _tied_by(text, copies, holders) for text in holders}
    sides = Sides(copies)
    splits: dict[int, str] = {}
    waiting: deque[int] = deque()

    def put(index: int, split: str) -> None:
        splits[index] = split
        for text in groups[index].texts:
            sides.admit(text, split, groups[index].story)
            waiting.extend(sorted(other for other in ties[text] if other not in splits))

    for index, group in enumerate(groups):
        if group.split:
            put(index, group.split)
    # Long articles first, so that extracts follow them. Then outwards from whatever is placed, so
    # that two ends of a chain of reprints are not placed apart.
    seeds = deque(sorted(range(len(groups)), key=lambda i: (-len(groups[i].texts), groups[i].name)))
    while seeds:
        index = (waiting or seeds).popleft()
        if index not in splits:
            group = groups[index]
            followed = sides.of_story(group.story) or _sharing_most(group.texts, sides, ties)
            put(index, followed or split_of_article(group.name))
    return [splits[index] for index in range(len(groups))]


def _tied_by(text: str, copies: Copies, holders: Mapping[str, set[int]]) -> set[int]:
    """The articles that belong together for sharing this sentence. None, if it is boilerplate."""
    tied: set[int] = set()
    for copy in copies[text]:
        articles = holders.get(copy, set())
        if len(articles) > MOST_ARTICLES_PER_SENTENCE:
            return set()
        tied |= articles
    is_telling = 1 < len(tied) <= MOST_ARTICLES_PER_SENTENCE and len(words_of(text)) >= FEWEST_WORDS
    return tied if is_telling else set()


def _sharing_most(texts: Iterable[str], sides: Sides, ties: Mapping[str, set[int]]) -> str | None:
    lengths = {text: len(words_of(text)) for text in texts}
    shared: Counter[str] = Counter()
    tied: set[str] = set()
    for text, length in lengths.items():
        shared.update(dict.fromkeys(sides.of_text(text), length))
        if ties[text]:
            tied |= sides.of_text(text)
    enough = SHARE_OF_A_REPRINT * sum(lengths.values())
    return most_asked({split: n for split, n in shared.items() if split in tied or n >= enough})
