"""Importing, exporting and removing labels, each in one transaction."""

import getpass
import os
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from protestwire.errors import ProtestwireError
from protestwire.readers.columns import list_names
from protestwire.readers.labelled.label_rows import LabelRow
from protestwire.readers.labelled.sentences import read_label_rows
from protestwire.schema.labels import SPLITS, LabelledSentence
from protestwire.schema.tables import Cells
from protestwire.store.database import Cursor, Database
from protestwire.store.events import standing_checks
from protestwire.store.labels import label_set, review_labels, writing
from protestwire.store.labels.label_set import LabelSet
from protestwire.store.labels.labels import exported, labelled, origins
from protestwire.text.cleaning import clean_line
from protestwire.text.copies import are_copies
from protestwire.text.splits import most_asked
from protestwire.workflows.labels.matching import Matcher
from protestwire.workflows.labels.placing import Placer, find_stored
from protestwire.workflows.labels.writing import write_labels

LONGEST_SENTENCE = 10_000
LONGEST_NAME = 200


@dataclass
class Imported:
    """Each row is added, changed or known, and is counted under its split."""

    added: Counter[str] = field(default_factory=Counter)
    changed: Counter[str] = field(default_factory=Counter)
    known: Counter[str] = field(default_factory=Counter)
    withheld: Counter[str] = field(default_factory=Counter)
    # The rows that are withheld, and those that are not in the split that they asked for.
    withheld_rows: list[str] = field(default_factory=list)
    moved_rows: list[str] = field(default_factory=list)
    # Sentences that were in use, and whose article has turned out to be a reprint.
    newly_withheld: int = 0
    # Labels of the same origin and labeller that the files no longer have.
    absent: int = 0
    # Stored articles whose event sentences it may have changed.
    amended: int = 0


def import_labels(
    database: Database,
    paths: Sequence[Path],
    *,
    origin: str | None = None,
    labeller: str | None = None,
    split: str | None = None,
    source: str | None = None,
    country: str | None = None,
    encoding: str | None = None,
    remove_absent: bool = False,
) -> Imported:
    """`origin` overrides a file's own column. The other options fill its gaps."""
    if split not in (None, *SPLITS):
        raise ProtestwireError(f"The split must be one of {', '.join(SPLITS)}.")
    origin, labeller, source, country = (
        clean_line(option or "") or None for option in (origin, labeller, source, country)
    )
    read = [read_label_rows(path, encoding) for path in paths]
    if remove_absent and not origin and not all(row.origin for rows in read for row in rows):
        raise ProtestwireError(
            "--replace needs --origin, since another file may have had this one's name. "
            "`labels list` shows the origins."
        )
    files = [
        [
            replace(
                row,
                origin=origin or row.origin or clean_line(path.name),
                labeller=row.labeller or labeller or _login_name(),
                split=row.split or split,
                source=row.source or source,
                country=row.country or country,
            )
            for row in rows
        ]
        for path, rows in zip(paths, read, strict=True)
    ]
    for path, rows in zip(paths, files, strict=True):
        _check(path, rows)
    with database.transaction() as cursor:
        result = add_labels(cursor, files, remove_absent)
    _settle_events(database, result.amended)
    return result


def add_labels(
    cursor: Cursor, files: Sequence[Sequence[LabelRow]], remove_absent: bool = False
) -> Imported:
    """Every row must have its origin and labeller."""
    _compare_new(cursor)
    before = label_set.lock_and_load(cursor)
    labels = before.copy()
    names = [name for rows in files for row in rows for name in (row.article, row.url)]
    names += [name for article in before.articles.values() for name in (article.name, article.url)]
    stored_ids = find_stored(cursor, names)
    matcher = Matcher(labels, stored_ids, label_set.now(cursor))
    for rows in files:
        matcher.add_file(rows)

    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for row, label in matcher.rows:
        if row.split:
            sentence = labels.sentences[labels.labels[label].labelled_sentence_id]
            votes[sentence.labelled_article_id][row.split] += 1
    placer = Placer(cursor, before, labels, stored_ids)
    placer.place({article: most_asked(asked) for article, asked in votes.items()})
    placer.withhold()

    # Removed last, so that what was trained on cannot come back as a test sentence.
    owners = {(row.origin, row.labeller) for row, _ in matcher.rows}
    absent = {n for n, label in before.labels.items() if (label.origin, label.labeller) in owners}
    absent -= {label for _, label in matcher.rows}
    reworded = _reworded(labels, absent, labels.labels.keys() - before.labels.keys())
    if removed := absent if remove_absent else set(reworded.values()):
        labels.remove(removed)
        placer.withhold()
    result = _count(before, labels, matcher.rows, reworded)
    result.amended = _save(cursor, before, labels)
    result.absent = len(absent - set(reworded.values()))
    return result


def remove_labels(database: Database, origin: str) -> Counter[str]:
    """Returns how many were removed from each split."""
    with database.transaction() as cursor:
        before = label_set.lock_and_load(cursor)
        if origin == review_labels.ORIGINS["events"] and standing_checks.any_stand(cursor):
            raise ProtestwireError(
                "Those labels belong to corrections of events. Undo them on the page Corrections."
            )
        gone = {n: label for n, label in before.labels.items() if label.origin == origin}
        if not gone:
            raise _no_such_origin(origin, [label.origin for label in before.labels.values()])
        labels = before.copy()
        labels.remove(gone)
        Placer(cursor, before, labels, {}).withhold()
        amended = _save(cursor, before, labels)
    _settle_events(database, amended)
    return Counter(str(before.article_of(x.labelled_sentence_id).split) for x in gone.values())


def in_use(cursor: Cursor, splits: Sequence[str] = SPLITS) -> list[LabelledSentence]:
    """What models learn from and are scored on."""
    _compare_new(cursor)
    return labelled(cursor, splits)


def _compare_new(cursor: Cursor) -> None:
    """Withholds those of the browser's sentences that another split has. Too slow for each key."""
    if review_labels.has_uncompared(cursor):
        before = label_set.lock_and_load(cursor)
        earlier, labels = before.copy(), before.copy()
        for number in review_labels.take_uncompared(cursor):
            del earlier.sentences[number]
        Placer(cursor, earlier, labels, {}).withhold()
        label_set.save_sentences(cursor, before, labels)


def _save(cursor: Cursor, before: LabelSet, after: LabelSet) -> int:
    """Returns the number of stored articles that it may have amended."""
    label_set.save_sentences(cursor, before, after)
    newly_linked = [
        number
        for number in before.sentences.keys() & after.sentences.keys()
        if before.article_of(number).article_id != after.article_of(number).article_id
    ]
    amended = write_labels(
        cursor,
        [label for number, label in after.labels.items() if label != before.labels.get(number)],
        before.labels.keys() - after.labels.keys(),
        writing.amended_by(cursor, newly_linked),
    )
    review_labels.drop_unlabelled(cursor, list(before.sentences.keys() - after.sentences.keys()))
    label_set.refresh_statistics(cursor)
    return len(amended)


def _settle_events(database: Database, amended: int) -> None:
    if amended:
        from protestwire.stages.merge import settle_events

        settle_events(database, with_backfills=False)


def labels_to_export(cursor: Cursor, origin: str | None, split: str | None) -> Sequence[Cells]:
    if origin is not None and origin not in (known := origins(cursor)):
        raise _no_such_origin(origin, known)
    if rows := exported(cursor, origin, split):
        return rows
    raise ProtestwireError("There are no such labels. See: protestwire labels list")


def _no_such_origin(origin: str, origins: Sequence[str]) -> ProtestwireError:
    known = f"There are: {list_names(sorted(set(origins)))}." if origins else "None are stored."
    return ProtestwireError(f"No labels have the origin {origin}. {known}")


def _login_name() -> str:
    try:
        return clean_line(getpass.getuser())
    except (KeyError, OSError):
        # A container's user often has no name.
        return f"user {os.getuid()}"


def _check(path: Path, rows: Sequence[LabelRow]) -> None:
    if not rows:
        raise ProtestwireError(f"{path} has no labelled sentences.")
    for row in rows:
        if len(row.text) > LONGEST_SENTENCE:
            raise ProtestwireError(
                f"{row.where}: over {LONGEST_SENTENCE:,} characters is too long for a sentence. "
                "Labels of whole articles cannot be imported."
            )
        if not all(0 < len(name or "") <= LONGEST_NAME for name in (row.origin, row.labeller)):
            raise ProtestwireError(
                f"{row.where}: the origin and the labeller need 1 to {LONGEST_NAME} characters."
            )


def _reworded(labels: LabelSet, absent: set[int], added: set[int]) -> dict[int, int]:
    """For each new label whose sentence mends one in the same place, the label that it replaces."""

    def sentence(number: int) -> label_set.StoredSentence:
        return labels.sentences[labels.labels[number].labelled_sentence_id]

    def place(number: int) -> tuple[object, ...]:
        label = labels.labels[number]
        name = labels.article_of(label.labelled_sentence_id).name
        return label.origin, label.labeller, name, sentence(number).position

    old = {place(number): number for number in sorted(absent) if None not in place(number)}
    return {
        number: old[place(number)]
        for number in added
        if place(number) in old
        and are_copies(sentence(number).text, sentence(old[place(number)]).text)
    }


def _count(
    before: LabelSet, labels: LabelSet, rows: list[tuple[LabelRow, int]], reworded: dict[int, int]
) -> Imported:
    result = Imported()
    counted = set()
    for row, number in rows:
        label = labels.labels[number]
        sentence = labels.sentences[label.labelled_sentence_id]
        split = str(labels.article_of(label.labelled_sentence_id).split)
        if number in counted:
            outcome = result.known
        elif number in before.labels:
            old = before.sentences[label.labelled_sentence_id]
            is_same = old == replace(sentence, is_withheld=old.is_withheld)
            outcome = result.known if is_same and label == before.labels[number] else result.changed
        else:
            outcome = result.changed if number in reworded else result.added
        outcome[split] += 1
        counted.add(number)
        if sentence.is_withheld:
            result.withheld[split] += 1
            result.withheld_rows.append(row.where)
        if row.split not in (None, split):
            result.moved_rows.append(row.where)
    result.newly_withheld = sum(
        labels.sentences.get(number, old).is_withheld > old.is_withheld
        for number, old in before.sentences.items()
    )
    return result
