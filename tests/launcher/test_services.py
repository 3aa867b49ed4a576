import pytest

from protestwire.errors import ProtestwireError
from protestwire.launcher import environment, services
from protestwire.launcher.rest import Api


def test_a_part_that_dies_is_named_with_the_log_that_says_why(database):
    # Airflow's tables have not been made.
    api, variables = Api("http://127.0.0.1", database.settings), environment.variables(database)
    with (
        pytest.raises(ProtestwireError, match=r"dag-processor has stopped.*dag-processor\.log"),
        services.running(["dag-processor"], api, variables) as airflow,
    ):
        airflow.wait_until(lambda: False)
    assert "does not exist" in (api.logs / "dag-processor.log").read_text()
