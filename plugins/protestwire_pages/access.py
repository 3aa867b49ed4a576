"""Who is asking, and whether they may write."""

from typing import Annotated, Any

from airflow.api_fastapi.app import get_auth_manager
from airflow.api_fastapi.auth.managers.models.resource_details import DagDetails
from airflow.api_fastapi.core_api.security import get_user
from airflow.configuration import conf
from fastapi import Depends, Request
from itsdangerous import BadData, URLSafeTimedSerializer
from starlette.datastructures import FormData

from protestwire.launcher.auth_manager import CoderLogin
from protestwire.launcher.names import NIGHTLY
from protestwire_pages.requests import PageRequest, Refused

LONGEST_FORM = 200_000
SECONDS_A_FORM_LASTS = 7 * 24 * 3600


def _request(request: Request, user: Annotated[Any, Depends(get_user)]) -> PageRequest:
    # Whoever may edit the nightly DAG may edit what it finds, and choose its models.
    may_manage = get_auth_manager().is_authorized_dag(
        method="PUT", user=user, details=DagDetails(id=NIGHTLY)
    )
    may_write = may_manage or isinstance(user, CoderLogin)
    name = user.get_name()
    return PageRequest(request, name, may_write, _signer().dumps(name), may_manage)


Reader = Annotated[PageRequest, Depends(_request)]


async def _submission(request: Reader) -> PageRequest:
    headers = request.http.headers
    if not request.may_write:
        raise Refused(403, "Your login may only view. Ask for one with the role `coder`.")
    length = headers.get("content-length", "")
    if not length.isdecimal() or int(length) > LONGEST_FORM:
        raise Refused(413, f"A form may have up to {LONGEST_FORM:,} bytes.")
    form = await request.http.form(max_files=0, max_fields=5_000)
    is_from_elsewhere = headers.get("sec-fetch-site", "same-origin") != "same-origin"
    if is_from_elsewhere or _signed_for(form) != request.user:
        raise Refused(403, "This form is old, or from another site. Reload the page and try again.")
    request.form = form
    return request


Writer = Annotated[PageRequest, Depends(_submission)]


def _decision(request: Writer) -> PageRequest:
    if not request.may_manage:
        raise Refused(403, "That needs a login with the role `op` or `admin`.")
    return request


Manager = Annotated[PageRequest, Depends(_decision)]


def _signed_for(form: FormData) -> object:
    try:
        return _signer().loads(str(form.get("token", "")), max_age=SECONDS_A_FORM_LASTS)
    except BadData:
        return None


def _signer() -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(
        conf.get_mandatory_value("api", "secret_key"), "protestwire forms"
    )
