from dataclasses import fields, replace
from pathlib import Path

from protestwire.settings import Settings


def test_a_child_process_makes_the_same_settings_whatever_it_would_inherit(monkeypatch):
    texts = {field.name: f"own {field.name}" for field in fields(Settings)}
    plain = Settings(home=Path("/a"))
    unusual = replace(Settings(**texts), home=Path("/b"), inbox=Path("/c"), device="cpu")
    for settings in (replace(unusual, uses_screen=False, is_for_one_run=True), plain):
        for name, value in settings.as_variables().items():
            monkeypatch.setenv(name, value)
        assert Settings.from_environment() == settings


def test_secrets_are_not_shown(home):
    settings = Settings(home=home, database_url="postgresql://a:pw1@b/c", airflow_password="pw2")
    assert "pw1" not in repr(settings) and "pw2" not in repr(settings)
