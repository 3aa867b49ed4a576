import subprocess
import sys

import psutil

from tests.cluster import watched
from tests.support import is_alive


def test_a_command_and_its_children_end_when_the_pipe_closes():
    command = [sys.executable, watched.__file__]
    with subprocess.Popen(
        [*command, "sh", "-c", "sleep 600 & echo $!; wait"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as watchdog:
        grandchild = psutil.Process(int(watchdog.stdout.readline()))
        assert is_alive(grandchild)
    assert (watchdog.returncode, is_alive(grandchild)) == (0, False)
