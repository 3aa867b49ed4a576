"""Precision and recall of reprint marks on edited copies of real articles, through the store.

Usage: python benchmarks/reprints.py [--seed N] PATH...
       python benchmarks/reprints.py --scale [--every N] PATH...
"""

import argparse
import json
import random
import resource
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import islice, pairwise
from pathlib import Path

from reprint_edits import EDITS, LOOKALIKES, Editor

from protestwire.readers.articles import read_articles
from protestwire.readers.base import Article, ReadOptions
from protestwire.readers.files.finding import find_files
from protestwire.settings import Settings
from protestwire.stages.files.ingest import ingest_file
from protestwire.stages.reprints import mark_reprints
from protestwire.store.database import Database, one_row, scratch_database
from protestwire.store.runs import runs
from protestwire.workflows.pipeline import begin

FEWEST_WORDS = 80


@dataclass(frozen=True)
class Item:
    text: str
    day: date | None
    story: str = ""
    kind: str = ""


def read(paths: list[Path]) -> Iterator[Article]:
    for path in find_files(set(paths)):
        yield from (a for a in read_articles(path, ReadOptions()) if isinstance(a, Article))


def distinct(articles: Iterable[Article]) -> Iterator[Article]:
    """Without those that share much wording with an earlier one, whose truth is unknown."""
    seen: set[tuple[str, ...]] = set()
    for article in articles:
        words = "".join(c if c.isalnum() else " " for c in article.text.lower()).split()
        runs_of_words = {tuple(words[start : start + 6]) for start in range(len(words))}
        if len(words) >= FEWEST_WORDS and len(runs_of_words & seen) < 0.3 * len(runs_of_words):
            yield article
        seen |= runs_of_words


def make_items(articles: list[Article], chance: random.Random) -> Iterator[Item]:
    """Half of the articles get copies. The others become different stories that look alike."""
    chance.shuffle(articles)
    spare, articles = articles[: len(articles) // 6], articles[len(articles) // 6 :]
    editor = Editor(chance, [article.text for article in spare])
    half = len(articles) // 2
    for article in articles[:half]:
        yield Item(article.text, article.published_on, article.article_id, "original")
        for kind in chance.sample(list(EDITS), chance.randint(1, 4)):
            day = article.published_on and article.published_on + timedelta(chance.randint(0, 2))
            yield Item(EDITS[kind](editor, article.text), day, article.article_id, kind)
    for one, other in zip(articles[half::2], articles[half + 1 :: 2], strict=False):
        kind = chance.choice(list(LOOKALIKES))
        for number, text in enumerate(LOOKALIKES[kind](editor, one.text, other.text)):
            yield Item(text, one.published_on, f"{one.article_id} {number}", kind)


def store(database: Database, items: Iterable[Item], folder: Path) -> None:
    path = folder / "news.jsonl"
    with path.open("w") as file:
        for number, item in enumerate(items):
            record = {"id": number, "text": item.text, "date": item.day and str(item.day)}
            print(json.dumps(record), file=file)
    run = begin(database, "benchmark", [path], ReadOptions(), "default")
    with database.transaction() as cursor:
        (waiting,) = runs.waiting_files(cursor, run)
    ingest_file(database, run, waiting)


def score(database: Database, items: list[Item]) -> None:
    with database.transaction() as cursor:
        cursor.execute(
            """SELECT copy.source_article_id::int, original.source_article_id::int
               FROM articles AS copy JOIN articles AS original
               ON original.article_id = copy.duplicate_of"""
        )
        marks: dict[int, int] = dict(cursor.fetchall())
    wrong = Counter(items[a].kind for a, b in marks.items() if items[a].story != items[b].story)
    groups = {
        item.story: marks.get(n, n) for n, item in enumerate(items) if item.kind == "original"
    }
    found = Counter(i.kind for n, i in enumerate(items) if marks.get(n, n) == groups.get(i.story))
    made = Counter(item.kind for item in items)
    for kind in EDITS:
        print(f"{kind:32} {found[kind]:4} of {made[kind]:4} copies found")
    for kind in LOOKALIKES:
        print(f"{kind:32} {wrong[kind]:4} of {made[kind] // 2:4} pairs wrongly marked")
    copies, right = sum(made[kind] for kind in EDITS), len(marks) - wrong.total()
    print(f"precision {right / len(marks):.4f} ({right} of {len(marks)} marks)")
    print(f"recall {sum(found[kind] for kind in EDITS) / copies:.4f} ({copies} copies)")


def mark_and_time(database: Database) -> None:
    moments = [time.monotonic()]
    mark_reprints(database, lambda done, total: moments.append(time.monotonic()))
    seconds = time.monotonic() - moments[0]
    with database.transaction() as cursor:
        cursor.execute(
            """SELECT count(*), count(duplicate_of), pg_total_relation_size('reprint_index')
                   + pg_total_relation_size('reprint_keys')
                   + pg_total_relation_size('reprint_links') FROM articles"""
        )
        articles, marked, size = one_row(cursor)
    longest = max(end - start for start, end in pairwise(moments))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{articles} articles, {marked} marked, longest batch {longest:.1f} s, peak {peak} MB")
    print(f"{1000 * seconds / articles:.2f} ms and {size // articles} bytes an article")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", action="store_true", help="time the articles as they are")
    parser.add_argument("--every", type=int, default=1, help="use every Nth article")
    given = parser.parse_args()
    articles = islice(read(given.paths), 0, None, given.every)
    with scratch_database(Settings.from_environment()) as database:
        home = database.settings.home
        if given.scale:
            store(database, (Item(a.text, a.published_on) for a in articles), home)
            mark_and_time(database)
        else:
            items = list(make_items(list(distinct(articles)), random.Random(given.seed)))
            store(database, items, home)
            mark_and_time(database)
            score(database, items)


if __name__ == "__main__":
    main()
