"""Which labelled sentences may be scored, and which of them count as one article."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from protestwire.schema.labels import LabelledSentence, sentence_key
from protestwire.text.copies import copy_groups


def unseen(labelled: Sequence[LabelledSentence], seen: Collection[int]) -> list[int]:
    """The indexes of those whose `sentence_key` is not among the `seen`."""
    return [at for at, row in enumerate(labelled) if sentence_key(row.text) not in seen]


def with_copies_grouped(labelled: Sequence[LabelledSentence]) -> list[LabelledSentence]:
    """Copies without an article get one together, since a model errs on all of them or none.

    For scoring only: they are no context for one another.
    """
    groups = copy_groups(row.text for row in labelled if row.article is None)
    return [
        replace(row, article=f"copies of {groups[row.text]}") if row.article is None else row
        for row in labelled
    ]
