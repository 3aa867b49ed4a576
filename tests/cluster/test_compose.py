"""docker-compose.yaml as Compose reads it. No Docker engine is needed."""

import re
import subprocess
import tomllib

import pytest

pytestmark = pytest.mark.slow

SECRET = re.compile(r"^(\w+_(?:PASSWORD|KEY|SECRET))=(.*)$", re.MULTILINE)


def option(service, name):
    command = service["command"]
    return command[command.index(name) + 1] if name in command else None


def test_secrets_are_private_random_and_never_overwritten(project):
    first = project.env_file.read_text()
    assert project.env_file.stat().st_mode & 0o777 == 0o600
    assert "is kept" in project.make_env().stderr
    assert project.env_file.read_text() == first

    project.env_file.unlink()
    project.make_env()
    values = [value for _, value in SECRET.findall(first + project.env_file.read_text())]
    assert len(set(values)) == 12
    assert min(map(len, values)) >= 32


def test_no_secret_has_a_default(project):
    for name, _ in SECRET.findall(project.env_file.read_text()):
        result = project.config(**{name: ""})
        assert result.returncode
        assert f"{name} is missing a value: run make .env" in result.stderr
    project.env_file.unlink()
    assert "run make .env" in project.config().stderr


def test_ports_are_on_loopback(project):
    services = project.services(COMPOSE_PROFILES="*")
    published = [(name, p["host_ip"]) for name, s in services.items() for p in s.get("ports", [])]
    assert published == [(name, "127.0.0.1") for name in ("api-server", "postgres", "redis")]
    assert not any("network_mode" in service for service in services.values())


@pytest.mark.parametrize(
    ("profile", "worker"), [("nvidia", "gpu-worker"), ("no-gpu", "gpu-worker-on-cpu")]
)
def test_one_worker_serves_the_gpu_queue_and_no_other(project, profile, worker):
    services = project.services(COMPOSE_PROFILES=profile)
    queues = {
        name: option(s, "--queues") for name, s in services.items() if "celery" in s["command"]
    }
    assert queues == {"cpu-worker": "default", worker: "gpu"}
    assert option(services[worker], "--concurrency") == "2"
    assert services[worker]["environment"]["TF_FORCE_GPU_ALLOW_GROWTH"] == "true"


def test_only_the_nvidia_worker_has_a_gpu_and_its_libraries(project):
    services = project.services(COMPOSE_PROFILES="*")
    gpu_worker = services.pop("gpu-worker")
    devices = gpu_worker["deploy"]["resources"]["reservations"]["devices"]
    assert devices == [{"driver": "nvidia", "count": 1, "capabilities": ["gpu"]}]
    assert gpu_worker["build"]["args"]["EXTRA"] == "gpu"
    for service in services.values():
        assert not service.get("deploy", {}).get("resources")
        assert "EXTRA" not in service.get("build", {}).get("args", {})


def test_workers_and_commands_see_the_same_folders_and_cannot_change_the_archive(project):
    services = project.services(COMPOSE_PROFILES="*")
    volumes = services["cli"]["volumes"]
    assert {volume["target"] for volume in volumes if volume.get("read_only")} == {
        "/archive",
        "/credentials",
    }
    for name in ("api-server", "cpu-worker", "gpu-worker", "gpu-worker-on-cpu"):
        assert services[name]["volumes"] == volumes
        assert services[name]["build"]["args"]["USER_ID"] != "0"


def test_the_image_is_given_what_the_wheel_needs_and_nothing_else(pytestconfig):
    root = pytestconfig.rootpath
    pyproject = tomllib.loads((root / "pyproject.toml").read_text())
    wheel = pyproject["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = {
        *(path.split("/")[0] for path in (*wheel["packages"], *wheel["force-include"])),
        *pyproject["project"]["license-files"],
        pyproject["project"]["readme"],
        "pyproject.toml",
        "requirements*.txt",
    }
    rules = (root / ".dockerignore").read_text().splitlines()
    assert "*" in rules
    assert {rule[1:] for rule in rules if rule.startswith("!")} == needed


def test_credentials_and_the_mirror_reach_every_worker(project):
    folder = project.folder / "cluster/credentials"
    assert folder.stat().st_mode & 0o777 == 0o700
    (folder / "env").write_text("AWS_ACCESS_KEY_ID=dummy\n")
    services = project.services(COMPOSE_PROFILES="*", PROTESTWIRE_CONDA_CHANNEL="mirror")
    for name in ("cli", "cpu-worker", "gpu-worker", "gpu-worker-on-cpu"):
        assert services[name]["environment"]["AWS_ACCESS_KEY_ID"] == "dummy"
        assert services[name]["environment"]["PROTESTWIRE_CONDA_CHANNEL"] == "mirror"


def test_a_remote_machine_has_one_worker_of_its_name_with_all_the_slots(project):
    worker = project.services("docker/remote-worker.yaml", CPU_WORKERS="3")["cpu-worker"]
    *shell, script = worker["command"]
    shown = subprocess.check_output([*shell, script.replace("exec", "echo")], text=True)
    assert worker["deploy"]["replicas"] == 1
    assert option({"command": shown.split()}, "--concurrency") == "6"


def test_remote_workers_find_every_service_on_loopback(project):
    services = project.services("docker/remote-worker.yaml", COMPOSE_PROFILES="*")
    for name in ("cpu-worker", "gpu-worker", "gpu-worker-on-cpu"):
        worker = services[name]
        hosts = set(re.findall(r"[@/]([a-z-]+):\d+/", " ".join(worker["environment"].values())))
        assert worker["network_mode"] == "host"
        assert set(worker["extra_hosts"]) == {f"{host}=127.0.0.1" for host in hosts}
