"""What a user asks for. Airflow, the commands, the pages and the API all call these."""
