"""Finding the labels, coded texts and rejects that are of the chosen articles, though not linked.

Such a text is known by its source or address, or else by its words. Each is cut into runs of
words, and the articles are searched for all the runs at once.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, repeat
from typing import Any

from protestwire.readers.identity import host
from protestwire.store.database import Cursor
from protestwire.store.forgetting import choosing
from protestwire.store.forgetting.copies import Kind, LooseText, loose_texts
from protestwire.text.copies import FEWEST_WORDS, words_of
from protestwire.workflows.forgetting.selection import Selection, name_key, outlet_key

# Fewer words are nobody's.
SHORTEST_RUN = 3
MOST_RUNS_PER_PART = 40
# Of a text's runs. A rejected record has its markup and its other fields too.
SHARE_OF_A_COPY = {"labels": 0.6, "coded": 0.5, "orphan": 0.6, "reject": 0.25}

_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|[nrt/])")
_ADDRESS = re.compile(r"https?://[^\s\",<>\\]+")
_DAY = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d")
_FIELD_END = re.compile(r'[",;\t\n<>|]')


# The number of its words, and their hash.
Run = tuple[int, int]


@dataclass
class Traces:
    # By kind. For labels, the numbers of single sentences.
    keys: dict[Kind, list[Any]] = field(default_factory=lambda: defaultdict(list))
    # The keys of the sources and names by which any was chosen.
    met: set[str] = field(default_factory=set)


def find_traces(cursor: Cursor, selection: Selection) -> Traces:
    """Reads the loose texts twice, so that only their runs are held in memory."""
    wanted = {run for text in loose_texts(cursor) for runs in _runs(text) for run in runs}
    lost = _among(choosing.lost_texts(cursor), wanted)
    # Words that a reprint has as well are that reprint's.
    only_lost = lost - _among(choosing.related_texts(cursor), lost)
    going = {name_key(name) for row in choosing.names_of_the_going(cursor) for name in row if name}

    def is_copy(runs: Sequence[Run], share: float) -> bool:
        is_found = sum(run in lost for run in runs) >= share * len(runs)
        return is_found and not only_lost.isdisjoint(runs)

    traces = Traces()
    for text in loose_texts(cursor):
        sources, names, day = _describe(text)
        # Days alone choose news, and not a training set that happens to be of those days.
        may_be_named = text.kind == "reject" or bool(selection.sources or selection.articles)
        if is_named := may_be_named and selection.covers(sources, names, day):
            traces.met |= {outlet_key(one) for one in (*sources, *map(host, names)) if one}
            traces.met |= set(map(name_key, names))
        parts = _runs(text)
        # One sentence that is nearly the same may be another outlet's, of another town.
        share = 1 if text.kind != "reject" and len(parts) == 1 else SHARE_OF_A_COPY[text.kind]
        is_named = is_named or not going.isdisjoint(map(name_key, names))
        if is_named or is_copy(list(chain(*parts)), share):
            traces.keys[text.kind] += text.key if text.kind == "labels" else [text.key]
        elif text.kind == "labels":
            numbered = zip(text.key, parts, strict=True)
            traces.keys["labels"] += [n for n, runs in numbered if runs[1:] and is_copy(runs, 1)]
    return traces


def _describe(text: LooseText) -> tuple[list[str | None], Sequence[str], date | None]:
    """What may be its source, its names, and its day. A reject's fields were never told apart."""
    if text.kind != "reject":
        return [text.source], text.names, text.day
    raw, day = _unescaped(text.parts[0]), None
    with suppress(ValueError):
        day = date.fromisoformat(next(iter(_DAY.findall(raw)), ""))
    return [text.source, *_FIELD_END.split(raw)], _ADDRESS.findall(raw)[:1], day


def _unescaped(raw: str) -> str:
    return _ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), raw)


def _runs(text: LooseText) -> list[list[Run]]:
    """For each part, runs that cover it. Of a very long one, an even sample."""
    parts = []
    for words in (words_of(_unescaped(part)) for part in text.parts):
        size = min(len(words), FEWEST_WORDS)
        step = max(size, len(words) // MOST_RUNS_PER_PART)
        starts = {*range(0, len(words) - size, step), len(words) - size}
        parts.append([(size, hash(tuple(words[at : at + size]))) for at in starts])
    return [[run for run in runs if run[0] >= SHORTEST_RUN] for runs in parts]


def _among(texts: Iterable[str], wanted: set[Run]) -> set[Run]:
    """The wanted runs that the texts have. With none wanted, no text is read."""
    sizes = {size for size, _ in wanted}
    found: set[Run] = set()
    for words in map(words_of, texts if wanted else ()):
        for size in sizes:
            runs = zip(*(words[start:] for start in range(size)), strict=False)
            found |= wanted.intersection(zip(repeat(size), map(hash, runs)))
    return found
