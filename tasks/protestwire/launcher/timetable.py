"""The nightly schedule. The plugin registers it, and Airflow stores it by this module's name."""

from datetime import time

from airflow.timetables.base import DagRunInfo, DataInterval, TimeRestriction
from airflow.timetables.interval import CronDataIntervalTimetable


class WholeDaysTimetable(CronDataIntervalTimetable):
    """Airflow takes a backfill's last day for its midnight, which is before that day's run."""

    def next_dagrun_info(
        self, *, last_automated_data_interval: DataInterval | None, restriction: TimeRestriction
    ) -> DagRunInfo | None:
        if restriction.latest and restriction.latest.time() == time.min:
            restriction = restriction._replace(latest=restriction.latest.end_of("day"))
        return super().next_dagrun_info(
            last_automated_data_interval=last_automated_data_interval, restriction=restriction
        )
