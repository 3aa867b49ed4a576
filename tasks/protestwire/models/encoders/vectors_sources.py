"""Word vectors from word2vec files and spaCy pipelines, the most frequent word first."""

import importlib.util
import itertools
import re
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from protestwire import settings
from protestwire.downloads import conda_package
from protestwire.errors import ProtestwireError, first_line

DEFAULT_SOURCE, DEFAULT_VERSION = "en_core_web_lg", "3.8.0"
ADVICE = (
    "Give a word2vec file (binary or text; named .gz if gzipped), "
    f"a spaCy pipeline with vectors (a folder or an installed package), or {DEFAULT_SOURCE}."
)
LONGEST_LINE = 1_000_000

# Each spelling's row, in order of frequency, and the table of rows.
Vectors = tuple[dict[str, int], NDArray[Any]]

_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\d+\s+\d+\s*")
_TEXT_ROW = re.compile(rb"\S+(?:\s+(?:[-+.,\de]+|nan|-?inf)){2,}\s*", re.IGNORECASE)


def read_vectors(source: str, limit: int) -> Vectors:
    """The first `limit` spellings of a file, a folder, an installed package or the default."""
    try:
        path = _locate(source)
        return _read_spacy(path, limit) if path.is_dir() else _read_word2vec(path, limit)
    except (OSError, ValueError, EOFError, KeyError, MemoryError, zlib.error) as error:
        raise ProtestwireError(
            f"Cannot read word vectors from {source}: {first_line(error)}. {ADVICE}"
        ) from error


def _locate(source: str) -> Path:
    path = Path(source).expanduser()
    if path.exists():
        return path
    if source == DEFAULT_SOURCE:
        package = conda_package(
            f"spacy-model-{source}={DEFAULT_VERSION}",
            settings.machine().cache / f"{source}-{DEFAULT_VERSION}",
            data_only=True,
        )
        return package / "site-packages" / source
    # Found and not imported, so that none of the package's code runs.
    installed = importlib.util.find_spec(source) if source.isidentifier() else None
    if installed and installed.submodule_search_locations:
        return Path(installed.submodule_search_locations[0])
    raise FileNotFoundError("there is no such file, folder or package")


def _read_word2vec(path: Path, limit: int) -> Vectors:
    from gensim import utils
    from gensim.models import KeyedVectors

    # Absolute, because gensim would take "s3:..." for an address.
    name = str(path.absolute())
    with utils.open(name, "rb") as stream:
        first, second = stream.readline(LONGEST_LINE), stream.readline(LONGEST_LINE)
    has_header = _HEADER.fullmatch(first) is not None
    is_text = _TEXT_ROW.fullmatch(second if has_header else first) is not None
    if not has_header and not is_text:
        raise ValueError("it is not in word2vec's format")
    loaded = KeyedVectors.load_word2vec_format(
        name,
        binary=not is_text,
        no_header=not has_header,
        limit=limit,
        encoding="utf-8-sig",
        # The word2vec program cuts long words in the middle of a character.
        unicode_errors="replace",
    )
    return loaded.key_to_index, loaded.vectors


def _read_spacy(folder: Path, limit: int) -> Vectors:
    from spacy.vocab import Vocab

    patterns = ("key2row", "vocab/key2row", "*/vocab/key2row")
    found = [path.parent for pattern in patterns for path in sorted(folder.glob(pattern))]
    if not found:
        raise ValueError("it holds no spaCy vocabulary")
    if len(found) > 1:
        raise ValueError("it holds several spaCy pipelines")
    vocabulary = Vocab().from_disk(found[0], exclude=["lookups"])
    # It is the keys that go by frequency. The rows of en_core_web_lg are in no order.
    frequent = itertools.islice(vocabulary.vectors.key2row.items(), limit)
    rows = {vocabulary.strings[key]: row for key, row in frequent}
    return rows, np.asarray(vocabulary.vectors.data)
