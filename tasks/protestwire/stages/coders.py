"""The coder that reads this database's articles."""

import logging
from functools import lru_cache
from pathlib import Path

from protestwire.models.coder.coder import Coder
from protestwire.models.saved import CODER
from protestwire.settings import Settings
from protestwire.stages import registry
from protestwire.store.database import Cursor, Database, database_of

log = logging.getLogger(__name__)


def current_coder(database: Database) -> Coder:
    """Loading takes a while, so ask only when there is something to code."""
    # By its name, or every batch would warn of an override.
    chosen = registry.choose(database.settings.coder_override, database, CODER)
    return loaded_coder(chosen.folder, chosen.manifest.version, database.settings)


def coder_within(cursor: Cursor) -> Coder:
    """The current one, in the middle of a transaction, which takes a connection of its own."""
    with database_of(cursor).for_another_thread() as database:
        return current_coder(database)


@lru_cache(1)
def loaded_coder(folder: Path, version: str, settings: Settings) -> Coder:
    coder = Coder(folder, screen=settings.uses_screen, device=settings.device)
    log.info("Coding with %s on the %s", version, coder.device)
    return coder
