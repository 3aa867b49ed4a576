import pytest

from protestwire.errors import ProtestwireError
from protestwire.launcher import logins


def test_a_new_login_gets_a_password_and_the_others_keep_theirs(monkeypatch):
    before = logins.passwords()
    monkeypatch.setenv("PROTESTWIRE_USERS", " coder1 : User ,")
    assert logins.roles() == {"admin": "admin", "coder1": "user"}
    after = logins.passwords()
    assert after["admin"] == before["admin"] != after["coder1"]
    assert logins.passwords(admins="chosen") == after | {"admin": "chosen"}
    assert logins.password_file().stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("users", ["coder1", "coder1:boss", "a b:user", "admin:viewer", ":user"])
def test_a_mistyped_login_is_named(monkeypatch, users):
    monkeypatch.setenv("PROTESTWIRE_USERS", users)
    with pytest.raises(ProtestwireError, match=users):
        logins.roles()
