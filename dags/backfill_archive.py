"""Loads an archive of any size, beside the nightly run. Run it again to resume it.

Give a `path`, a `model`, or both. Naming a model also switches stored articles to it: those of
`path`, or else all. `protestwire status` and the tasks' logs show the progress.
The reading options can stay empty, unless a file's error asks for one.
"""

from datetime import timedelta

from airflow.sdk import dag

from protestwire.launcher import wiring
from protestwire.workflows import scheduled


@dag(
    schedule=None,
    max_active_runs=1,
    max_active_tasks=scheduled.MOST_TASKS,
    is_paused_upon_creation=False,
    doc_md=__doc__,
    tags=["protestwire"],
    default_args={
        **wiring.RETRYING,
        "execution_timeout": timedelta(hours=48),
        "pool": "backfill",
        # Later stages first, so that results appear while the rest waits.
        "weight_rule": "upstream",
    },
    params={
        "path": wiring.optional_text("A file, a folder or an fsspec URL."),
        "from_date": wiring.optional_text("First day of publication to load.", format="date"),
        "to_date": wiring.optional_text("Last day of publication to load.", format="date"),
        "model": wiring.optional_text("A model's name or folder, `default` or `current`."),
        **wiring.reading_params(),
    },
)
def backfill_archive() -> None:
    wiring.wire(
        lambda settings, run_name, context: scheduled.begin_backfill(
            settings, run_name, context["params"]
        ),
        classify_pool="backfill_gpu",
    )


backfill_archive()
