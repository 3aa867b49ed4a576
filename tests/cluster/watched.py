"""Runs a command under the launcher's watchdog, which ends it when standard input closes."""

import subprocess
import sys

import psutil

from protestwire.launcher.watchdog import Watchdog

if __name__ == "__main__":
    with Watchdog() as watching:
        watching.add(psutil.Popen(sys.argv[1:], stdin=subprocess.DEVNULL))
        sys.exit(watching.wait() is not None)
