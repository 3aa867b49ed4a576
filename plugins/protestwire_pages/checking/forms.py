"""What the forms that correct events have in common."""

import hashlib
import re
from collections.abc import Callable

from fastapi.responses import RedirectResponse

from protestwire.errors import ProtestwireError
from protestwire.store import submissions
from protestwire.store.database import Cursor
from protestwire.store.views import event_views
from protestwire_pages.requests import PageRequest, writing

_ID = re.compile(r"pw-[0-9a-f]{12}")


def once(request: PageRequest, write: Callable[[Cursor], str]) -> RedirectResponse:
    """`write` returns the address to go to. A form that is sent again only goes there again."""
    sent = repr((request.user, request.http.url.path, request.form.multi_items()))
    key = hashlib.sha256(sent.encode()).hexdigest() if "nonce" in request.form else None
    with writing() as cursor:
        if not (address := key and submissions.earlier_answer(cursor, key)):
            address = write(cursor)
            if key:
                submissions.answer(cursor, key, address)
    return RedirectResponse(address, 303)


def other_event(cursor: Cursor, text: str) -> str:
    """From its id or its page's address."""
    written = _ID.search(text.lower())
    cited = written and event_views.cited(cursor, written[0])
    if not cited or not cited["event_id"]:
        raise ProtestwireError("No current event has that id. Copy one from an event's page.")
    return str(cited["event_id"])
