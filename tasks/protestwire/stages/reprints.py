"""Articles to groups of reprints, and groups to `articles.duplicate_of`."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from datetime import date
from itertools import accumulate, chain

from protestwire.errors import first_line
from protestwire.stages.verdicts import follow_stories
from protestwire.store.database import Cursor, Database
from protestwire.store.ingest import reprint_backlog, reprints
from protestwire.store.ingest.reprints import Pair
from protestwire.text.stories.fingerprints import Fingerprint, fingerprint, keys
from protestwire.text.stories.reprints import is_reprint

log = logging.getLogger(__name__)

# Other runs wait while a batch works, so its size follows the time that the last one took.
SECONDS_PER_BATCH = 0.7
FIRST_BATCH = 50
LARGEST_BATCH = 1000
BYTES_PER_BATCH = 1_000_000
PAIRS_PER_FETCH = 200

Texts = dict[str, tuple[Fingerprint, date | None]]


def mark_reprints(
    database: Database,
    report: Callable[[int, int], None] = lambda done, total: None,
    *,
    with_backfills: bool = True,
) -> None:
    """Work off `reprint_backlog`. It can be killed, repeated or run twice at once."""
    with database.transaction() as cursor:
        total = reprint_backlog.waiting(cursor, with_backfills=with_backfills)
    done, after, limit = 0, "", FIRST_BATCH
    report(done, total)
    while True:
        with database.transaction() as cursor:
            reprint_backlog.begin_batch(cursor)
            started = time.monotonic()
            if batch := _take_batch(cursor, after, limit, with_backfills):
                changes = _compare(cursor, batch)
                # Regrouping is not timed: smaller batches would only repeat it more often.
                fitting = len(batch) * SECONDS_PER_BATCH / (time.monotonic() - started)
                limit = max(1, min(int(fitting), 2 * limit, LARGEST_BATCH))
                _regroup(cursor, *changes)
        if batch:
            done, after = done + len(batch), batch[-1]
            report(done, max(done, total))
        elif after:
            # Once more from the start, for what was queued meanwhile.
            after = ""
        else:
            break
    _write_marks(database)


def _take_batch(cursor: Cursor, after: str, limit: int, with_backfills: bool) -> list[str]:
    """Taken off the queue before any text is read, so that a later change is queued anew."""
    batch = reprint_backlog.next_batch(
        cursor, "compare", after, limit, with_backfills=with_backfills
    )
    sizes = reprint_backlog.sizes(cursor, batch)
    totals = accumulate(sizes.get(article_id, 0) for article_id in batch)
    batch = batch[: 1 + sum(total < BYTES_PER_BATCH for total in totals)]
    reprint_backlog.remove(cursor, "compare", batch)
    return batch


def _write_marks(database: Database) -> None:
    after, locked = "", list[str]()
    while True:
        with database.transaction() as cursor:
            reprint_backlog.begin_batch(cursor)
            batch = reprint_backlog.next_batch(cursor, "mark", after, LARGEST_BATCH)
            marked, in_the_way = reprint_backlog.mark(cursor, batch)
            follow_stories(cursor, marked)
        locked = in_the_way or locked
        if batch:
            after = batch[-1]
        elif locked:
            with database.transaction() as cursor:
                reprint_backlog.wait_for(cursor, locked[0])
            after, locked = "", []
        else:
            return


def _compare(cursor: Cursor, batch: list[str]) -> tuple[set[str], set[Pair], set[str]]:
    """Index the articles anew and mend the links.

    Returns those that still exist, the new links, and the originals of groups that may be split.
    """
    former = reprints.originals(cursor, batch)
    # Those that stood behind a former entry now see further.
    uncovered = {later for later, _ in reprints.neighbours(cursor, former, "later")}
    reprints.remove(cursor, former)
    texts = _read(cursor, batch)
    reprints.add(cursor, {key: (day, keys(text)) for key, (text, day) in texts.items()})

    # Those that stand behind a new entry see less far, and may lose a link.
    behind = reprints.neighbours(cursor, texts, "later")
    links = reprints.links_from(cursor, uncovered.union(later for later, _ in behind))
    linked = {later for later, _ in links}
    ahead = reprints.neighbours(cursor, {*texts, *uncovered, *linked}, "earlier")
    untried = behind | {pair for pair in ahead if pair[0] in texts or pair[0] in uncovered}
    gained, lost = _matching(cursor, untried - links, texts), links - ahead
    reprints.link(cursor, gained)
    reprints.unlink(cursor, lost)

    # A large group is walked only if its lost links have no detour close by.
    nearby = _groups(chain(gained, reprints.links_from(cursor, set(chain(*ahead))) if lost else ()))
    cut = [later for later, earlier in lost if nearby.get(later, later) != nearby.get(earlier)]
    broken = {*former.values(), *reprints.originals(cursor, cut).values()}
    return set(texts), gained, broken


def _read(cursor: Cursor, article_ids: Collection[str]) -> Texts:
    texts = {}
    for article_id, (text, day) in reprints.texts(cursor, article_ids).items():
        try:
            texts[article_id] = fingerprint(text), day
        except Exception as error:
            # Whatever one text does to the code, the others must be compared.
            log.warning("Article %s is not checked for reprints: %s", article_id, first_line(error))
            texts[article_id] = Fingerprint([], None), day
    return texts


def _matching(cursor: Cursor, pairs: set[Pair], known: Texts) -> set[Pair]:
    found = set()
    # A stored article's pairs come together, so that it is seldom read twice.
    ordered = sorted(pairs, key=lambda pair: pair[1] if pair[0] in known else pair[0])
    for start in range(0, len(ordered), PAIRS_PER_FETCH):
        some = ordered[start : start + PAIRS_PER_FETCH]
        texts = known | _read(cursor, set(chain(*some)) - known.keys())
        for pair in some:
            # One that has been deleted meanwhile is in the queue.
            if pair[0] in texts and pair[1] in texts:
                (one, day), (other, other_day) = texts[pair[0]], texts[pair[1]]
                try:
                    if is_reprint(one, other, same_day=day == other_day):
                        found.add(pair)
                except Exception as error:
                    log.warning("Articles %s and %s are not compared: %s", *pair, first_line(error))
    return found


def _regroup(cursor: Cursor, added: set[str], gained: set[Pair], broken: set[str]) -> None:
    """Broken groups are rebuilt from their links. A whole one is moved only if its original is."""
    loose = {*added, *broken, *reprints.reprints_of(cursor, broken)}
    whole = reprints.originals(cursor, set(chain(*gained)) - loose)
    group_of = _groups(chain(gained, reprints.links_from(cursor, loose), whole.items()))
    first: dict[str, str] = {}
    original_of = {
        article_id: first.setdefault(group_of.get(article_id, article_id), article_id)
        for article_id in reprints.earliest_first(cursor, loose.union(whole.values()))
    }
    displaced = {original for original in whole.values() if original_of[original] != original}
    for article_id, original in reprints.reprints_of(cursor, displaced).items():
        original_of[article_id] = original_of[original]
    reprints.assign(cursor, original_of)


def _groups(pairs: Iterable[Pair]) -> dict[str, str]:
    """For each article of the pairs, one that stands for all that it is connected with."""
    joined = defaultdict(list)
    for one, other in pairs:
        joined[one].append(other)
        joined[other].append(one)
    group_of: dict[str, str] = {}
    for start in joined:
        reached = [start]
        while reached:
            if (article_id := reached.pop()) not in group_of:
                group_of[article_id] = start
                reached += joined[article_id]
    return group_of
