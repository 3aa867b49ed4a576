import subprocess
import sys

import psutil

from tests.support import is_alive


def test_a_command_and_its_children_end_when_the_pipe_closes():
    command = [sys.executable, "-m", "protestwire.launcher.watchdog"]
    with subprocess.Popen(
        [*command, "sh", "-c", "sleep 600 & echo $!; wait"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as tether:
        grandchild = psutil.Process(int(tether.stdout.readline()))
        assert is_alive(grandchild)
    assert (tether.returncode, is_alive(grandchild)) == (0, False)
