import subprocess
import sys

from protestwire.launcher import environment


def test_airflows_folders_are_this_homes_whatever_a_copied_configuration_says(database, home):
    variables = environment.variables(database)
    for name in ("BASE_LOG_FOLDER", "DAG_PROCESSOR_CHILD_PROCESS_LOG_DIRECTORY"):
        assert variables[f"AIRFLOW__LOGGING__{name}"].startswith(str(home / "airflow" / "logs"))


def test_what_tasks_inherit_has_no_thread_to_lose_in_the_fork(database, monkeypatch):
    """ONNX Runtime's telemetry would be one. OpenBLAS stops its own before a fork."""
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    code = """if True:
        import psutil
        from protestwire.workflows.preloading import preload
        preload()
        print(psutil.Process().num_threads())"""
    variables = environment.variables(database) | {"OPENBLAS_NUM_THREADS": "1"}
    assert subprocess.check_output([sys.executable, "-c", code], env=variables) == b"1\n"
