import json
import subprocess
import sys
from pathlib import Path

import pytest

from protestwire import settings
from protestwire.downloads import conda_package

ROOT = Path(__file__).parents[2]


class Project:
    """A user's folder after `make .env`, with the real compose files."""

    def __init__(self, folder):
        self.folder = folder
        self.env_file = folder / ".env"

    def make_env(self):
        command = [sys.executable, ROOT / "docker/make_env.py"]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def config(self, *overlays, **variables):
        compose = conda_package("docker-compose=5", settings.machine().cache / "docker-compose-5")
        files = [f"--file={ROOT / name}" for name in ("docker-compose.yaml", *overlays)]
        place = f"--project-directory={self.folder}"
        return subprocess.run(
            [compose / "bin/docker-compose", place, *files, "config", "--format=json"],
            env={"HOME": str(self.folder), **variables},
            capture_output=True,
            text=True,
        )

    def services(self, *overlays, **variables):
        result = self.config(*overlays, **variables)
        assert (result.returncode, result.stderr) == (0, "")
        # `config` leaves $ escaped.
        return json.loads(result.stdout.replace("$$", "$"))["services"]


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    assert project.make_env().returncode == 0
    return project
