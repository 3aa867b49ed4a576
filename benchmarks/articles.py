"""Precision and recall of `is_event_article`, at several thresholds.

Usage: python benchmarks/articles.py FILE [MODEL], where each line of FILE has `text` and `label`.
"""

import json
import sys
from pathlib import Path

from sklearn.metrics import precision_recall_fscore_support

from protestwire.cli.threshold import SHOWN
from protestwire.readers.base import ReadOptions
from protestwire.settings import Settings
from protestwire.store import threshold
from protestwire.store.database import scratch_database
from protestwire.workflows.pipeline import run_pipeline


def main(file: str, model: str = "default") -> None:
    truth = [json.loads(line)["label"] == 1 for line in Path(file).read_text().splitlines()]
    with scratch_database(Settings.from_environment()) as database:
        run_pipeline(database, [file], ReadOptions(), model)
        with database.transaction() as cursor:
            default = threshold.current(cursor)
            for value in sorted({default, *SHOWN}):
                threshold.change(cursor, value)
                cursor.execute(
                    """SELECT records.record FROM records JOIN articles USING (article_id)
                       WHERE is_event_article"""
                )
                lines = {line for (line,) in cursor}
                found = [line in lines for line in range(1, len(truth) + 1)]
                scores = precision_recall_fscore_support(truth, found, average="binary")
                figures = "precision {:.3f}, recall {:.3f}, F1 {:.3f}".format(*scores)
                print(f"{value:g}{' (default)' * (value == default)}: {figures}")


if __name__ == "__main__":
    main(*sys.argv[1:])
