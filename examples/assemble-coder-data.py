"""Print the shipped coder's training texts that are not in examples/coded, as JSON Lines.

python assemble-coder-data.py DATA, where DATA holds train/ and news/.
"""

import csv
import gzip
import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
ORDINARY_ARTICLES, THEIR_SENTENCES = 100, 6

Record = dict[str, Any]


def records(path: Path) -> Iterator[Record]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
        yield from map(json.loads, lines)


def texts(data: Path) -> Iterator[Record]:
    for text in records(data / "train" / "events.jsonl.gz"):
        # The coder is tested on other sources.
        yield text | {"split": "validation" if text["split"] == "validation" else "train"}

    corpus = defaultdict(list)
    for row in records(data / "train" / "corpus.jsonl"):
        corpus[row["article_id"]].append(row)
    joined = {
        key: {"text": " ".join(row["sentence"] for row in rows)} for key, rows in corpus.items()
    }
    news = data / "news"
    files = [news / "wikinews-undated.jsonl.gz", *news.glob("current-events/*.jsonl.gz")]
    whole = {item["id"]: item for file in files for item in records(file)}
    for coding in records(HERE / "public-texts-coded.jsonl"):
        is_news = coding["source"] in ("wikinews_undated", "wikipedia_current_events")
        item = (whole if is_news else joined)[coding["id"]]
        sentences = [item["text"].strip()[start:end] for start, end in coding["sentences"]]
        yield coding | {"sentences": sentences, "title": item.get("title")}

    ordinary = [
        rows[:THEIR_SENTENCES]
        for rows in corpus.values()
        if len(rows) > 1 and all(row["label"] == 0 and row["split"] == "train" for row in rows)
    ]
    with (HERE / "contrast-labels.tsv").open(encoding="utf-8", newline="") as file:
        contrasts = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        other_senses = [[row] for row in contrasts if row["label"] == "0"]
    for rows in ordinary[:ORDINARY_ARTICLES] + other_senses:
        yield {"split": "train", "sentences": [row["sentence"] for row in rows], "events": []}


if __name__ == "__main__":
    for text in texts(Path(sys.argv[1])):
        print(json.dumps(text))
