"""A large file, read by several workers.

One leads: it stores the whole file in one transaction, as it would alone. Helpers claim blocks
ahead of it and leave their articles in the database. The leader waits for none, and reads a block
itself if that is late, so helpers may start, stop or die at any time.
"""

import hashlib
import json
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property, partial
from pathlib import Path

from protestwire.errors import TransientError, first_line
from protestwire.readers.articles import read_blocks
from protestwire.readers.base import Article, ReadOptions, Rejected, UnreadableFileError
from protestwire.readers.columns import Columns
from protestwire.readers.files.blocks import Block, Converted, Converter, in_turn
from protestwire.readers.files.growing import state_of
from protestwire.readers.files.opening import InputFile
from protestwire.readers.formats import is_streamed
from protestwire.stages.sharing.helpers import helper, spare_cores
from protestwire.store.database import Cursor, Database
from protestwire.store.runs import shared_blocks
from protestwire.store.runs.runs import as_json
from protestwire.store.runs.shared_blocks import SharedFile

# A few seconds' work, which is worth a process.
BYTES_PER_HELPER = 4_000_000
# The leader could not store the articles of more.
MOST_HELPERS = 7
# The leader goes on so far before it gives up on a helper's block.
BLOCKS_OF_PATIENCE = 24


def helpers_for(size: int) -> int:
    return min(size // BYTES_PER_HELPER, MOST_HELPERS)


@dataclass(frozen=True)
class SharedReading:
    run_id: int
    position: int
    path: Path
    # The file's size and time when its checksum was taken.
    state: tuple[int, int] | None
    checksum: str
    options: ReadOptions

    @contextmanager
    def led(self, database: Database, *, starts_helpers: bool) -> Iterator[Converter]:
        wanted = helpers_for(self.state[0] if self.state else 0)
        if not wanted or not self._is_streamed():
            yield in_turn
            return
        with database.for_another_thread() as own, ExitStack() as helpers:
            for _ in range(min(wanted, spare_cores()) if starts_helpers else 0):
                helpers.enter_context(helper(database, _help, self))
            yield partial(self._lead, own)

    def help(self, database: Database) -> None:
        if not self._is_streamed():
            return
        for number, converted in self._claimed(database):
            if state_of(self.path) != self.state:
                return
            with database.transaction() as cursor:
                shared_blocks.put(cursor, self._file, number, _as_text(converted))

    def _is_streamed(self) -> bool:
        with suppress(Exception):
            columns = Columns.from_options(self.options)
            return is_streamed(InputFile(self.path, columns, self.options.encoding))
        return False

    def _claimed(self, database: Database) -> Iterator[tuple[int, Converted]]:
        # The leader meets the same error, and knows what it means for the file.
        with suppress(Exception):
            for number, block in enumerate(read_blocks(self.path, self.options)):
                with database.transaction() as cursor:
                    if not shared_blocks.is_wanted(cursor, self._file):
                        return
                    is_ours = shared_blocks.claim(cursor, self._file, number)
                if is_ours:
                    yield number, block()

    def _lead(self, database: Database, blocks: Iterator[Block]) -> Iterator[Converted]:
        waiting: deque[tuple[int, Block | Converted]] = deque()

        def ready(patience: int) -> Iterator[Converted]:
            while waiting:
                number, block = waiting[0]
                if not isinstance(block, list):
                    with _transaction(database) as cursor:
                        text = shared_blocks.get(cursor, self._file, number)
                    if text is None and len(waiting) <= patience:
                        return
                    block = block() if text is None else _from_text(text)
                waiting.popleft()
                yield block

        try:
            for number, block in enumerate(blocks):
                with _transaction(database) as cursor:
                    is_ours = shared_blocks.claim(cursor, self._file, number)
                waiting.append((number, block() if is_ours else block))
                yield from ready(BLOCKS_OF_PATIENCE)
        except UnreadableFileError:
            # The earlier blocks may be sound, or hold an earlier error.
            yield from ready(0)
            raise
        yield from ready(0)

    @cached_property
    def _file(self) -> SharedFile:
        reading = f"{self.checksum} {as_json(self.options)} {self.path.suffixes!a}"
        return SharedFile(self.run_id, self.position, hashlib.sha256(reading.encode()).hexdigest())


def _help(database: Database, reading: SharedReading, report: Callable[[int, int], None]) -> None:
    reading.help(database)


@contextmanager
def _transaction(database: Database) -> Iterator[Cursor]:
    """In the middle of reading, where any other error is taken for the file's fault."""
    try:
        with database.transaction() as cursor:
            yield cursor
    except Exception as error:
        raise TransientError(
            f"The database failed ({first_line(error)}). Check the server and run again: "
            "finished work is kept."
        ) from error


def _as_text(converted: Converted) -> str:
    return json.dumps([vars(record) for record in converted], default=date.isoformat)


def _from_text(text: str) -> Converted:
    converted: Converted = []
    for fields in json.loads(text):
        if day := fields.get("published_on"):
            fields["published_on"] = date.fromisoformat(day)
        converted.append(Rejected(**fields) if "reason" in fields else Article(**fields))
    return converted
