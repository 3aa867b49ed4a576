import re
import subprocess
from contextlib import contextmanager

from protestwire.launcher.rest import Api
from protestwire.settings import Settings
from tests.support import PROTESTWIRE, wait_until


@contextmanager
def up(*options):
    command = [*PROTESTWIRE, "up", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            banner = ""
            while "Ctrl-C" not in banner:
                line = process.stdout.readline()
                assert line, banner
                banner += line
            yield (
                process,
                Api(re.search(r"http://\S+", banner)[0], Settings.from_environment()),
                banner,
            )
        finally:
            process.terminate()


def finished_runs(api, at_least):
    def all_finished():
        runs = api.call("GET", f"{api.dag}/dagRuns?order_by=id")["dag_runs"]
        is_idle = all(run["state"] in ("success", "failed") for run in runs)
        return is_idle and len(runs) >= at_least and runs

    return [(run["run_type"], run["state"]) for run in wait_until(all_finished, 600)]
