"""A file's records in blocks, so that several processes can make articles of them.

Finding the records is quick. Cleaning them, or taking a story out of a page, is not.
"""

from collections.abc import Callable, Iterator

from protestwire.readers.base import Article, Rejected, Row, Story

RECORDS_PER_BLOCK = 100
CHARACTERS_PER_BLOCK = 1_000_000

Converted = list[Article | Rejected]
# Calling it does the work. The result does not depend on which other blocks were called.
Block = Callable[[], Converted]
# Yields the result of each block, in their order.
Converter = Callable[[Iterator[Block]], Iterator[Converted]]


def in_turn(blocks: Iterator[Block]) -> Iterator[Converted]:
    return (block() for block in blocks)


def in_blocks(records: Iterator[Row | Story | Rejected]) -> Iterator[list[Row | Story | Rejected]]:
    """The records before an error come before it."""
    block: list[Row | Story | Rejected] = []
    size = 0
    try:
        for record in records:
            block.append(record)
            size += _size(vars(record))
            if len(block) == RECORDS_PER_BLOCK or size >= CHARACTERS_PER_BLOCK:
                yield block
                block, size = [], 0
    except Exception:
        yield block
        raise
    yield block


def _size(record: object) -> int:
    size, values = 0, [record]
    while values:
        value = values.pop()
        size += len(value) if isinstance(value, str | bytes) else 1
        if isinstance(value, dict | list):
            values += value.values() if isinstance(value, dict) else value
    return size
