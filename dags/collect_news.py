"""Polls the sources every hour, and writes their new articles to the inbox as WARC files.

It asks for nothing until `protestwire sources add` has added a source. It fails only if no source
answers: the Sources page shows how each is doing.
"""

from datetime import timedelta

from airflow.sdk import dag, task

from protestwire.launcher import model_wiring
from protestwire.settings import Settings
from protestwire.store.database import open_database


@dag(
    schedule=model_wiring.timetable(Settings.from_environment().collecting_schedule),
    doc_md=__doc__,
    **model_wiring.dag_arguments(),
)
def collect_news() -> None:
    # Before all else, since a feed does not wait.
    @task(priority_weight=10_000, execution_timeout=timedelta(hours=2))
    def collect() -> list[str]:
        settings = Settings.from_environment()
        model_wiring.wait_for_a_lasting_airflow(settings)
        from protestwire.workflows.collecting import collecting

        with open_database(settings) as database:
            collected = collecting.collect(database)
        collected.require_any_answer()
        return collected.lines()

    collect()


collect_news()
