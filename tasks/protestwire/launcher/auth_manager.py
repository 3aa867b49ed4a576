"""Airflow's simple auth manager, whose four roles are fixed, with one more for coders."""

from typing import Any

from airflow.api_fastapi.auth.managers.simple.simple_auth_manager import SimpleAuthManager
from airflow.api_fastapi.auth.managers.simple.user import SimpleAuthManagerUser

from protestwire.launcher.logins import CODER, role_named


class CoderLogin(SimpleAuthManagerUser):
    """To Airflow a viewer. The pages let it label and correct."""

    def __init__(self, username: str) -> None:
        super().__init__(username=username, role="viewer")


class AuthManager(SimpleAuthManager):
    """Every request's user is made from its token, which has the role as it was configured."""

    def deserialize_user(self, token: dict[str, Any]) -> SimpleAuthManagerUser:
        if role_named(token["role"] or "") == CODER:
            return CoderLogin(token["sub"])
        return super().deserialize_user(token)

    def serialize_user(self, user: SimpleAuthManagerUser) -> dict[str, Any]:
        token = super().serialize_user(user)
        return token | {"role": CODER} if isinstance(user, CoderLogin) else token
