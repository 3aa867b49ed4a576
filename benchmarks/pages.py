"""Text and dates of web pages, as they would be stored, against gold answers.

Usage: python benchmarks/pages.py FOLDER...
Each line of a folder's gold.jsonl has "file", and "articleBody" or "publishing_date".
Text is scored on 4-grams of words, as in scrapinghub/article-extraction-benchmark.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean

from protestwire.readers.articles import read_articles
from protestwire.readers.base import Article, ReadOptions


def text_scores(folder: Path) -> list[tuple[float, float]]:
    """Each page's precision and recall. A rejected page scores nothing."""
    scores = []
    for article, body in _pages(folder, "articleBody"):
        gold, found = _four_grams(body), _four_grams(article.text if article else "")
        matched = (gold & found).total()
        scores.append((matched / (found.total() or 1), matched / (gold.total() or 1)))
    return scores


def mean_f1(scores: list[tuple[float, float]]) -> float:
    return fmean(_f1(*score) for score in scores)


def right_dates(folder: Path) -> list[bool]:
    return [
        article is not None and str(article.published_on) == published[:10]
        for article, published in _pages(folder, "publishing_date")
    ]


def _pages(folder: Path, answer: str) -> list[tuple[Article | None, str]]:
    pages = []
    for gold in map(json.loads, (folder / "gold.jsonl").read_bytes().splitlines()):
        if answer in gold:
            (record,) = read_articles(folder / gold["file"], ReadOptions())
            pages.append((record if isinstance(record, Article) else None, gold[answer]))
    return pages


def _four_grams(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    starts = range(max(1, len(words) - 3)) if words else ()
    return Counter(tuple(words[start : start + 4]) for start in starts)


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall or 1)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        if scores := text_scores(Path(name)):
            precision, recall = map(fmean, zip(*scores, strict=True))
            print(
                f"{name}: {len(scores)} pages, mean F1 {mean_f1(scores):.4f}; precision "
                f"{precision:.4f}, recall {recall:.4f}, their F1 {_f1(precision, recall):.4f}"
            )
        if dates := right_dates(Path(name)):
            print(f"{name}: {sum(dates)} of {len(dates)} dates right")
