"""Articles a second of a whole `protestwire run`, start-up included, in a new home.

Usage: python benchmarks/throughput.py PATH
"""

import os
import resource
import subprocess
import sys
import tempfile
import time


def main(path: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        variables = os.environ | {"PROTESTWIRE_HOME": home, "PROTESTWIRE_DATABASE_URL": ""}

        def timed(*arguments: str) -> tuple[float, str]:
            started = time.monotonic()
            command = [sys.executable, "-m", "protestwire", *arguments]
            output = subprocess.check_output(command, env=variables, text=True)
            return time.monotonic() - started, output

        first, summary = timed("run", path)
        second, _ = timed("run", path)
        _, counted = timed("sql", "--csv", "SELECT count(*) FROM articles")

    print(summary)
    print(f"first run: {first:.1f} s, {int(counted.split()[1]) / first:.1f} articles a second")
    print(f"second run: {second:.1f} s")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main(sys.argv[1])
