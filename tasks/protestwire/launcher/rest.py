"""The few calls of Airflow's REST API that the commands need."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

import httpx

from protestwire.errors import ProtestwireError, TransientError, first_line
from protestwire.launcher.logins import ADMIN, passwords
from protestwire.launcher.names import NIGHTLY, PAGES, POOLS
from protestwire.settings import Settings

DAG = f"/api/v2/dags/{NIGHTLY}"


class Api:
    def __init__(self, address: str, settings: Settings, dag_id: str = NIGHTLY) -> None:
        self.settings = settings
        self.address = address
        self.logs = settings.airflow_home() / "logs"
        self.dag = f"/api/v2/dags/{dag_id}"
        self._client = httpx.Client(base_url=address, timeout=120, trust_env=False)

    def has_parsed_since(self, moment: datetime, dag_ids: Iterable[str]) -> bool:
        dags = (self.call("GET", f"/api/v2/dags/{name}", allow=404) for name in dag_ids)
        times = (dag.get("last_parsed_time") for dag in dags)
        try:
            return all(parsed and datetime.fromisoformat(parsed) >= moment for parsed in times)
        except TransientError:
            return False

    def make_pools(self) -> None:
        for name, (slots, description) in POOLS.items():
            if "slots" not in self.call("GET", f"/api/v2/pools/{name}", allow=404):
                pool = {"name": name, "slots": slots, "description": description}
                self.call("POST", "/api/v2/pools", pool, allow=409)

    def make_runnable(self) -> None:
        self.make_pools()
        self.call("PATCH", f"{self.dag}?update_mask=is_paused", {"is_paused": False})

    def wake_pages(self) -> None:
        """Their first request loads them, which no person should wait for."""
        with suppress(httpx.TransportError):
            self._client.get(f"{PAGES}/")

    def trigger(self, prefix: str, conf: dict[str, Any]) -> str:
        run_id = f"{prefix}__{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%f}"
        self.call(
            "POST",
            f"{self.dag}/dagRuns",
            {"dag_run_id": run_id, "logical_date": None, "conf": conf},
        )
        return run_id

    def has_queued_inbox_run(self) -> bool:
        queued = self.call("GET", f"{self.dag}/dagRuns?state=queued")["dag_runs"]
        return any(not (run["conf"] or {}).get("paths") for run in queued)

    def run_state(self, run_id: str) -> str:
        return str(self.call("GET", f"{self.dag}/dagRuns/{quote(run_id)}")["state"])

    def begun_tasks(self, run_id: str) -> list[tuple[str, str]]:
        """Id and state of the latest tasks that have begun and not failed, in their order."""
        states = "state=running&state=success&state=up_for_retry"
        path = f"{self.dag}/dagRuns/{quote(run_id)}/taskInstances?{states}&order_by=-start_date"
        tasks = self.call("GET", f"{path}&limit=5")["task_instances"]
        return [(task["task_id"], task["state"]) for task in reversed(tasks)]

    def abandon(self, run_id: str) -> None:
        self.call("PATCH", f"{self.dag}/dagRuns/{quote(run_id)}", {"state": "failed"})

    def call(self, method: str, path: str, body: object = None, *, allow: int = 0) -> Any:
        try:
            response = self._client.request(method, path, json=body)
            if response.status_code in (401, 403):
                self._log_in()
                response = self._client.request(method, path, json=body)
        except httpx.TransportError as error:
            raise TransientError(
                f"Airflow does not answer ({first_line(error)}). See {self.logs}."
            ) from error
        if response.is_error and response.status_code != allow:
            raise ProtestwireError(
                f"Airflow answered {response.status_code} to {method} {path}: "
                f"{' '.join(response.text[:300].split())}. See {self.logs}."
            )
        return response.json()

    def _log_in(self) -> None:
        is_elsewhere = self.address == self.settings.airflow_url
        secret = self.settings.airflow_password if is_elsewhere else passwords(self.settings)[ADMIN]
        response = self._client.post("/auth/token", json={"username": ADMIN, "password": secret})
        if response.is_success:
            self._client.headers["Authorization"] = f"Bearer {response.json()['access_token']}"
