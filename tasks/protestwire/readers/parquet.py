from collections.abc import Iterator

from protestwire.readers.base import Record
from protestwire.readers.opening import InputFile


def recognises(file: InputFile) -> bool:
    return False


def read(file: InputFile) -> Iterator[Record]:
    raise NotImplementedError
