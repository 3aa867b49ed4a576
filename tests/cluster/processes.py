"""Compose services as local processes. Only hosts, ports and paths differ from the file."""

import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from protestwire import settings
from protestwire.downloads import conda_package
from tests.cluster import watched
from tests.support import is_alive, wait_until


class Cluster:
    def __init__(self, services, folder, database):
        self.services = services
        self.folder = folder
        self.running = {}
        with ExitStack() as stack:
            probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in "ab"]
            api_port, redis_port = (str(probe.getsockname()[1]) for probe in probes)
        self.swaps = {
            "@postgres:5432/protestwire": f"@/{database.parameters['dbname']}",
            "api-server:8080": f"127.0.0.1:{api_port}",
            "redis:6379": f"127.0.0.1:{redis_port}",
            "0.0.0.0": "127.0.0.1",
            "8080": api_port,
            "6379": redis_port,
            "/data": str(folder / "data"),
            "/inbox": str(folder / "cluster/inbox"),
        }
        redis = conda_package("redis-server=8", settings.machine().cache / "redis-8")
        path = [str(Path(sys.executable).parent), str(redis / "bin"), os.environ["PATH"]]
        # What the images provide.
        self.base = {
            **{name: value for name, value in os.environ.items() if not name.startswith("AIRFLOW")},
            "PATH": os.pathsep.join(path),
            "PGHOST": database.parameters["host"],
            "AIRFLOW__CORE__DAGS_FOLDER": str(settings.shipped("dags")),
        }

    def local(self, text):
        # At word boundaries, since a random secret may hold a port's digits.
        pattern = "|".join(rf"{re.escape(swap)}\b" for swap in self.swaps)
        return re.sub(rf"(?!(?<=\w)\d)(?:{pattern})", lambda found: self.swaps[found[0]], text)

    def environment(self, name):
        given = self.services[name]["environment"]
        return self.base | {variable: self.local(value) for variable, value in given.items()}

    def run(self, name, command=None):
        """Like `docker compose run`."""
        return subprocess.run(
            [self.local(word) for word in command or self.services[name]["command"]],
            env=self.environment(name),
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=600,
        )

    def start(self, name):
        command = map(self.local, self.services[name]["command"])
        with (self.folder / f"{name}.log").open("a") as log:
            # Watched, so that nothing is left even if the tests are killed.
            self.running[name] = psutil.Popen(
                [sys.executable, watched.__file__, *command],
                env=self.environment(name),
                cwd=self.folder,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def output(self, name):
        return (self.folder / f"{name}.log").read_text()

    def is_healthy(self, name):
        kind, *command = self.services[name]["healthcheck"]["test"]
        return self.run(name, command if kind == "CMD" else ["sh", "-c", *command]).returncode == 0

    def wait_until(self, condition):
        def unless_a_service_died():
            for name, process in self.running.items():
                assert process.poll() is None, self.output(name)[-5000:]
            return condition()

        return wait_until(unless_a_service_died, 600)

    def family(self, name):
        return [self.running[name], *self.running[name].children(recursive=True)]

    def listening_addresses(self):
        addresses = set()
        for member in (member for name in self.running for member in self.family(name)):
            with suppress(psutil.NoSuchProcess):
                links = member.net_connections()
                addresses |= {link.laddr.ip for link in links if link.status == "LISTEN"}
        return addresses

    def kill(self, name):
        """Like `docker kill`. Frozen first, so that none can fork or report another's death."""
        frozen = set()
        with suppress(psutil.NoSuchProcess):
            while fresh := set(self.family(name)) - frozen:
                frozen |= fresh
                for member in fresh:
                    with suppress(psutil.NoSuchProcess):
                        member.suspend()
        for member in frozen:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        self.running.pop(name).communicate()
        wait_until(lambda: not any(map(is_alive, frozen)))

    def close(self):
        for name in list(self.running):
            self.kill(name)
