from protestwire.launcher import environment


def test_airflows_folders_are_this_homes_whatever_a_copied_configuration_says(database, home):
    variables = environment.variables(database)
    for name in ("BASE_LOG_FOLDER", "DAG_PROCESSOR_CHILD_PROCESS_LOG_DIRECTORY"):
        assert variables[f"AIRFLOW__LOGGING__{name}"].startswith(str(home / "airflow" / "logs"))
