"""Which article each of a file's records belongs to, and which of its texts is kept."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from protestwire.readers import identity
from protestwire.readers.versions.choosing import is_superseded, kept
from protestwire.readers.versions.sameness import is_same_record, is_version
from protestwire.readers.versions.times import moment
from protestwire.readers.versions.version import Version
from protestwire.store.database import Cursor, Database
from protestwire.store.ingest import articles, versions
from protestwire.text.display import count

log = logging.getLogger(__name__)

RECORDS_TO_TRACE = 10


def key_earlier_articles(database: Database) -> None:
    """Once after an upgrade, so that a record finds what earlier readers made of it."""
    with database.transaction() as cursor:
        waiting = versions.count_unkeyed(cursor)
    if waiting:
        log.info("Indexing %s of an earlier version, once", count(waiting, "article"))
    while waiting:
        with database.transaction() as cursor:
            articles.wait_for_other_merges(cursor)
            taken = versions.take_unkeyed(cursor)
            versions.add_earlier_keys(cursor, taken)
        waiting = len(taken)


def likely_earlier_articles(cursor: Cursor) -> list[str]:
    """What earlier readers may have made of the file's first records."""
    if not versions.has_earlier_articles(cursor):
        return []
    rows = versions.opening_records(cursor, RECORDS_TO_TRACE)
    found = versions.found_by(cursor, [key for row in rows for key in row.earlier_keys()])
    return [*(row.article_id for row in rows), *chain(*found.values())]


def identify(cursor: Cursor, file: str, read_before: Sequence[int]) -> None:
    """`read_before`: the ledger's entries for the file's bytes, or for their start."""
    if read_before:
        versions.note_earlier_readings(cursor, read_before)
    has_reused_ids = False
    rewritten = versions.rewritten_in(cursor, file)
    for rows in versions.with_doubtful_ids(cursor):
        for row in rows:
            has_reused_ids |= _settle_doubt(cursor, row, row.article_id in rewritten)
    if has_reused_ids:
        versions.find_renumbered(cursor)
    if versions.has_earlier_articles(cursor):
        for rows in versions.not_stored(cursor):
            _find_earlier_articles(cursor, rows, trust_ids=not has_reused_ids)


def choose_texts(cursor: Cursor, same_file: Sequence[str]) -> None:
    chosen = {}
    for stored, is_same_file, new in versions.contested(cursor, same_file):
        if stored and not is_superseded(stored, new, is_same_file=is_same_file):
            published = moment(stored.published_as_written, stored.published_on)
            new.append(replace(stored, version_time=stored.version_time or published))
        chosen[new[0].article_id] = kept(new).text_hash
    versions.keep_only(cursor, chosen)


def _settle_doubt(cursor: Cursor, row: Version, is_rewritten: bool) -> bool:
    """Returns whether its id belongs to another article."""
    found = versions.found_by(cursor, row.keys_under_its_id())
    known = versions.before(cursor, row, [row.article_id, *chain(*found.values())])
    known.sort(key=lambda one: (one.text_hash != row.text_hash, one.article_id != row.article_id))
    is_taken = any(one.article_id == row.article_id for one in known)
    alike = (one for one in known if is_version(row, one, takes_its_place=is_rewritten))
    same = next((one.article_id for one in alike), None)
    if same == row.article_id or not (same or is_taken):
        return False
    content = row.address, row.published_on, row.title, row.text
    versions.assign(cursor, row, same or identity.set_apart(row.article_id, *content))
    return is_taken


def _find_earlier_articles(cursor: Cursor, rows: Sequence[Version], *, trust_ids: bool) -> None:
    keys = [row.earlier_keys() for row in rows]
    found = versions.found_by(cursor, [key for own in keys for key in own])
    for row, own in zip(rows, keys, strict=True):
        likely = [one for key in own for one in found.get(key, ())]
        likely += [row.read_as] if row.read_as else []
        stored = versions.unclaimed(cursor, likely) if likely else []
        stored.sort(key=lambda old: (old.article_id != row.read_as, old.outlet != row.outlet))
        if same := next((o for o in stored if is_same_record(row, o, trust_ids=trust_ids)), None):
            versions.assign(cursor, row, same.article_id, with_repeats=True)
