"""Under `pytest --quick`, this runs in pytest and in every Python that a test starts."""

import sys
from pathlib import Path

LIBRARIES = {"tensorflow", "keras"}
# Airflow starts only after PostgreSQL.
SERVERS = {"initdb", "pg_ctl", "postgres", "redis-server"}


class NotQuick(BaseException):
    """No Exception, which the code under test might catch."""


def refuse(event, arguments):
    if event == "import" and arguments[0].partition(".")[0] in LIBRARIES:
        raise NotQuick(f"This imports {arguments[0]}. Mark the test with pytest.mark.slow.")
    if event == "subprocess.Popen" and Path(str(arguments[0])).name in SERVERS:
        raise NotQuick(f"This starts {arguments[0]}. Mark the test with pytest.mark.slow.")


sys.addaudithook(refuse)
