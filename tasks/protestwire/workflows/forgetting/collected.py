"""What collecting holds of forgotten articles, or would bring of them."""

from contextlib import suppress

from protestwire.collect.addresses import Failure, key_of, web_url
from protestwire.store.collecting import links, sources
from protestwire.store.database import Cursor
from protestwire.workflows.forgetting.selection import Selection, outlet_key


def sources_to_pause(cursor: Cursor, selection: Selection) -> tuple[str, ...]:
    """Those that are forgotten as a whole, whose next articles would come within the hour."""
    if selection.files or selection.articles or selection.last:
        return ()
    chosen = set(map(outlet_key, selection.sources))
    active = (source.name for source in sources.listed(cursor) if not source.is_paused)
    return tuple(name for name in active if outlet_key(name) in chosen)


def forget_links(cursor: Cursor, selection: Selection) -> None:
    for name in sources_to_pause(cursor, selection):
        sources.set_paused(cursor, name, True)
    keys, chosen = [], set(map(outlet_key, selection.sources))
    for address in selection.articles:
        with suppress(Failure):
            keys.append(key_of(web_url(address)) or "")
    for name in () if selection.files else links.source_names(cursor):
        if not chosen or outlet_key(name) in chosen:
            links.forget(cursor, name, keys if selection.articles else None, selection.period)
