"""Who may log in to Airflow, and the secrets that let them."""

import json
import re
import secrets
from pathlib import Path

from protestwire import locks
from protestwire.errors import ProtestwireError
from protestwire.settings import Settings

ADMIN = "admin"
CODER = "coder"
ROLES = ("viewer", CODER, "op", "admin")
AUTH_MANAGER = "protestwire.launcher.auth_manager.AuthManager"

_NAME = re.compile(r"[\w.@-]{1,64}")


def role_named(word: str) -> str:
    """Airflow's `user` may run DAGs, but it is the role that coders have always been given."""
    return CODER if word.lower() == "user" else word.lower()


def roles(settings: Settings) -> dict[str, str]:
    """`admin`, and those of PROTESTWIRE_USERS."""
    found = {ADMIN: "admin"}
    for entry in filter(str.strip, settings.users.split(",")):
        name, _, role = (part.strip() for part in entry.partition(":"))
        if not _NAME.fullmatch(name) or role_named(role) not in ROLES or name in found:
            raise ProtestwireError(
                f"PROTESTWIRE_USERS cannot have {entry.strip()!r}. List each new name once, with "
                f"one of the roles {', '.join(ROLES)}: ana:coder,guest:viewer."
            )
        found[name] = role_named(role)
    return found


def password_file(settings: Settings) -> Path:
    return settings.airflow_home() / "passwords.json"


def passwords(settings: Settings, admins: str | None = None) -> dict[str, str]:
    """A login gets its password on first use, and keeps it."""
    file = password_file(settings)
    file.touch(mode=0o600)
    with locks.exclusive(file):
        kept = json.loads(file.read_text() or "{}")
        wanted = {name: secrets.token_urlsafe(18) for name in roles(settings)} | kept
        wanted[ADMIN] = admins or wanted[ADMIN]
        if wanted != kept:
            file.write_text(json.dumps(wanted))
    return dict(wanted)


def signing_key(settings: Settings) -> str:
    file = settings.airflow_home() / "jwt.key"
    file.touch(mode=0o600)
    with locks.exclusive(file):
        if not file.read_text():
            file.write_text(secrets.token_hex(64))
        return file.read_text()
