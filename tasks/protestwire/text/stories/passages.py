"""What two texts share: is it the story, or the boilerplate around two stories?"""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from protestwire.text.stories.fingerprints import LANGUAGE, Fingerprint, WordedSentence

SHARE_OF_SHORTER = 0.55
SHARE_OF_LONGER = 0.25
FEWEST_WORDS_IN_PASSAGE = 5
LONGEST_HEADLINE = 16
LONG_PASSAGE = 50
FEWEST_REPORT_WORDS = 3
FEWEST_RELATED_WORDS = 3

# Shares of a passage's words.
HOUSE_SHARE = 0.07
BLAND_HOUSE_SHARE = 0.01
DETAIL_SHARE = 0.12
RELATED_SHARE = 0.25

FAR_MORE_DETAIL = 1.7

_WORDS = LANGUAGE.reprint_words


@dataclass(frozen=True)
class SharedPassage:
    sentences: list[WordedSentence]
    # Where it stands among the shared sentences.
    follows: WordedSentence | None = None
    is_lead: bool = False
    is_last: bool = False

    @cached_property
    def words(self) -> list[str]:
        return [word for sentence in self.sentences for word in sentence.words]

    @cached_property
    def topic(self) -> set[str]:
        """Rough stems of the words that say what it is about."""
        return {word[:6] for word in set(self.words) - _WORDS.common if len(word) > 3}

    @cached_property
    def house(self) -> float:
        return sum(map(_WORDS.house.__contains__, self.words)) / len(self.words)

    @cached_property
    def report(self) -> float:
        return sum(map(_WORDS.report.__contains__, self.words)) / len(self.words)

    @cached_property
    def detail(self) -> float:
        """Names, numbers and the words of a report: news has more of them than boilerplate."""
        names = sum(not word.islower() for s in self.sentences for word in s.written[1:])
        return names / len(self.words) + self.report

    @cached_property
    def is_report(self) -> bool:
        if self.report < self.house or self.detail < DETAIL_SHARE:
            return False
        found = _WORDS.report.intersection(self.words)
        return len(found) >= FEWEST_REPORT_WORDS

    @property
    def is_headline(self) -> bool:
        is_short = len(self.words) <= LONGEST_HEADLINE
        return is_short and not any(sentence.is_finished for sentence in self.sentences)

    def outdoes(self, other: "SharedPassage") -> bool:
        return self.detail > FAR_MORE_DETAIL * other.detail

    def is_related_to(self, shared: "SharedPassage") -> bool:
        return len(self.topic & shared.topic) >= max(
            FEWEST_RELATED_WORDS, RELATED_SHARE * len(self.topic)
        )

    def is_boilerplate_beside(self, shared: "SharedPassage") -> bool:
        # One mention of a newspaper does not make a notice of a sentence full of names.
        if self.detail >= DETAIL_SHARE and len(_WORDS.house.intersection(self.words)) < 2:
            return False
        if not shared.is_report:
            return self.house - self.report >= HOUSE_SHARE + 2 * shared.house
        is_bland = len(self.words) >= LONG_PASSAGE and shared.outdoes(self)
        return self.house - self.report >= (BLAND_HOUSE_SHARE if is_bland else HOUSE_SHARE)


def divide(
    text: Fingerprint, other: Fingerprint
) -> tuple[list[WordedSentence], list[SharedPassage]]:
    """The sentences that the other text has too, edited or not, and the passages between them."""
    shared: list[WordedSentence] = []
    own = []
    seen, is_lead = 0, True
    for is_shared, group in groupby(
        text.sentences, lambda s: 2 * len(s.pairs & other.pairs) >= len(s.pairs)
    ):
        run = list(group)
        seen += len(run)
        if is_shared:
            shared += run
            is_lead = is_lead and all(map(_is_label, run))
        else:
            body = [sentence for sentence in run if not _is_label(sentence)]
            follows = shared[-1] if shared else None
            own.append(SharedPassage(body, follows, is_lead, is_last=seen == len(text.sentences)))
    return shared, [passage for passage in own if len(passage.words) >= FEWEST_WORDS_IN_PASSAGE]


def _is_label(sentence: WordedSentence) -> bool:
    """A byline, a date or a headline in capitals."""
    if sentence.is_finished or len(sentence.words) > LONGEST_HEADLINE:
        return False
    return 2 * sum(word[0].isupper() for word in sentence.written) >= len(sentence.words)


def differ_in_their_news(one: Fingerprint, other: Fingerprint) -> bool:
    """What is word for word the same is bland, and each text has a detailed rest, however alike."""
    wordings = {tuple(s.words) for s in one.sentences} & {tuple(s.words) for s in other.sentences}
    for text in one, other:
        same = SharedPassage([s for s in text.sentences if tuple(s.words) in wordings])
        rest = SharedPassage(
            [s for s in text.sentences if not (tuple(s.words) in wordings or _is_label(s))]
        )
        if not 0 < len(rest.words) < len(same.words):
            return False
        if same.detail >= DETAIL_SHARE or not rest.outdoes(same):
            return False
    return True


def share_the_story(
    both: list[WordedSentence], own: list[SharedPassage], other: list[SharedPassage]
) -> bool:
    """`both` has the shared sentences twice, as each text words them."""
    shared = SharedPassage(both)
    size = len(shared.words) / 2
    news = [[p for p in side if not p.is_boilerplate_beside(shared)] for side in (own, other)]
    least, most = sorted(sum(len(passage.words) for passage in side) for side in news)
    if size < SHARE_OF_SHORTER * (size + least) or size < SHARE_OF_LONGER * (size + most):
        return False

    foreign = [[p for p in side if not p.is_related_to(shared)] for side in news]
    leads = [p for side in foreign for p in side if p.is_lead and not p.is_headline]
    stories = [p for side in foreign for p in side if own and other and p.detail > shared.detail]
    if any(len(passage.words) > size / 2 for passage in leads + stories):
        return False
    has_own_news = [any(p.outdoes(shared) for p in side) for side in foreign]
    if all(has_own_news):
        return False
    if not shared.is_report and not _is_reworded(shared):
        # Nothing shows that the shared text is news, so little else may differ.
        if leads or (own and other and any(foreign)):
            return False
        if (most and shared.house >= HOUSE_SHARE) or (
            any(has_own_news) and shared.detail < DETAIL_SHARE
        ):
            return False
    return _explain_rivals(shared, own, other)


def _explain_rivals(
    shared: SharedPassage, own: list[SharedPassage], other: list[SharedPassage]
) -> bool:
    """Different passages in the same place are taken for two stories in one layout."""
    rivals = [(a, b) for a in own for b in other if _stand_alike(a, b)]
    # A layout has only one place for a story.
    is_edited = _is_reworded(shared) or len(own + other) > 2 * len(rivals)
    for pair in rivals:
        is_boilerplate = any(passage.is_boilerplate_beside(shared) for passage in pair)
        explained = [p.is_boilerplate_beside(shared) or p.is_related_to(shared) for p in pair]
        if all(passage.is_lead for passage in pair):
            # Stories that open differently are different, whatever background they repeat.
            if not (all(explained) and (is_boilerplate or any(p.is_headline for p in pair))):
                return False
        elif not any(explained) and not (shared.is_report and is_edited):
            return False
    return True


def _is_reworded(shared: SharedPassage) -> bool:
    """Most sentences come in two wordings, which boilerplate never does."""
    wordings = {tuple(sentence.words) for sentence in shared.sentences}
    return len(wordings) > max(4, 0.75 * len(shared.sentences))


def _stand_alike(one: SharedPassage, other: SharedPassage) -> bool:
    if (one.is_lead and other.is_lead) or (one.is_last and other.is_last):
        return True
    if one.follows is None or other.follows is None:
        return False
    pairs, other_pairs = one.follows.pairs, other.follows.pairs
    return 2 * len(pairs & other_pairs) >= min(len(pairs), len(other_pairs))
