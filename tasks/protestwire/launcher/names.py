"""The DAGs, their pools, and where the pages are served."""

import os

NIGHTLY = "nightly_events"
BACKFILL = "backfill_archive"
RETRAIN = "retrain_model"
EVALUATE = "evaluate_models"
COLLECT = "collect_news"
PAGES = "/protestwire"

# A backfill stays in pools of its own, and so leaves slots free for the nightly run.
SLOTS_FOR_BACKFILL = min(max(os.cpu_count() or 2, 2), 8)
SLOTS_KEPT_FREE = 2
POOLS = {
    "gpu": (1, "Tasks that hold a model. One slot a GPU."),
    "backfill_gpu": (1, "Backfill, retraining and evaluation tasks with a model. One slot a GPU."),
    "backfill": (SLOTS_FOR_BACKFILL, "A backfill's other tasks. Fewer than the workers' slots."),
}


def run_name(dag_id: str, run_id: str) -> str:
    """The name in the table `runs`."""
    return run_id if dag_id == NIGHTLY else f"{dag_id}/{run_id}"
