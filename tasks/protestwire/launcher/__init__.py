"""Starts a private Airflow and talks to it. The only part of the package that knows of Airflow."""
