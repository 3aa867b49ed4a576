"""The texts that a coder learns from and is tested on: the user's own, and the general ones."""

import hashlib
from collections.abc import Collection, Iterable, Set

from protestwire import settings
from protestwire.readers.labelled.coded import read_coded, read_coded_record
from protestwire.schema.coded import CodedText
from protestwire.schema.labels import sentence_key
from protestwire.store.database import Cursor
from protestwire.store.labels import coded_texts
from protestwire.text.copies import FEWEST_WORDS, words_of
from protestwire.workflows.coder.checked_texts import checked_texts


def in_use(cursor: Cursor, splits: Collection[str]) -> list[CodedText]:
    """Imported texts and checked articles. Nothing is learnt from a copy of a test text."""
    texts = [*map(read_coded_record, coded_texts.latest(cursor)), *checked_texts(cursor)]
    tested = {sentence_key(one) for t in texts if t.split == "test" for one in t.sentences}
    return [
        text
        for text in texts
        if text.split in splits and (text.split == "test" or not is_among(text, tested))
    ]


def general(*, is_for_gate: bool) -> list[CodedText]:
    """Texts of many kinds that are part of the package: those to replay, or those never learnt."""
    files = sorted((settings.shipped("examples") / "coded").glob("*.jsonl"))
    return [text for text in read_coded(files) if (text.split != "train") == is_for_gate]


def is_among(text: CodedText, keys: Set[int]) -> bool:
    """By a sentence that tells of an event, or by most of those coded. A footer is not enough."""
    told = (text.sentences[at] for event in text.events for at in event.sentences)
    if any(sentence_key(one) in keys for one in told if len(words_of(one)) >= FEWEST_WORDS):
        return True
    coded = [one for at, one in enumerate(text.sentences) if at not in text.unchecked]
    return 2 * sum(len(one) for one in coded if sentence_key(one) in keys) > sum(map(len, coded))


def fingerprint(texts: Iterable[CodedText]) -> str:
    """Changes with any text, event or split, and not with their names or order."""
    lines = sorted(repr((t.split, t.sentences, t.events, sorted(t.unchecked))) for t in texts)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()
