"""Every write finds events again, which needs the coder. It is loaded while the person reads."""

import gc
import logging
from functools import cache
from threading import Timer

from protestwire.errors import ProtestwireError
from protestwire.places import index
from protestwire.stages.coders import coder_within
from protestwire_pages.requests import reading

log = logging.getLogger(__name__)

# After the page and its assets have been sent.
SECONDS_LATER = 0.5


@cache
def prepare_for_writes() -> None:
    Timer(SECONDS_LATER, _load).start()


def _load() -> None:
    try:
        index.prepare()
        with reading() as cursor:
            coder_within(cursor)
        # Or every full collection walks their objects, and holds a page up for half a second.
        gc.freeze()
    except ProtestwireError as error:
        log.warning("Corrections will fail. %s", error)
