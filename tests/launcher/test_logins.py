import os
from contextlib import redirect_stdout

import pytest

from protestwire.cli.airflow import say_logins
from protestwire.errors import ProtestwireError
from protestwire.launcher import logins
from protestwire.settings import Settings


def test_a_new_login_gets_a_password_and_the_others_keep_theirs(home):
    before = logins.passwords(Settings(home=home))
    settings = Settings(home=home, users=" coder1 : User ,")
    assert logins.roles(settings) == {"admin": "admin", "coder1": "coder"}
    after = logins.passwords(settings)
    assert after["admin"] == before["admin"] != after["coder1"]
    assert logins.passwords(settings, admins="chosen") == after | {"admin": "chosen"}
    assert logins.password_file(settings).stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("users", ["coder1", "coder1:boss", "a b:user", "admin:viewer", ":user"])
def test_a_mistyped_login_is_named(monkeypatch, users):
    monkeypatch.setenv("PROTESTWIRE_USERS", users)
    with pytest.raises(ProtestwireError, match=users):
        logins.roles(Settings.from_environment())


def test_passwords_go_to_a_terminal_only(home, capsys):
    settings = Settings(home=home, users="coder1:user")
    say_logins(settings, logins.roles(settings))
    logged = capsys.readouterr().out
    screen, keyboard = os.openpty()
    with os.fdopen(keyboard, "w") as terminal, os.fdopen(screen) as seen, redirect_stdout(terminal):
        say_logins(settings, logins.roles(settings))
        shown = "".join(seen.readline() for _ in logged.splitlines())
    assert str(logins.password_file(settings)) in logged and "coder1" in logged
    for password in logins.passwords(settings).values():
        assert password in shown and password not in logged
