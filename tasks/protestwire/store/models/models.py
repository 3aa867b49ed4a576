"""The registry's models and their files."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, fields
from datetime import datetime
from itertools import count

from psycopg2.extras import Json

from protestwire.store.database import Cursor, one_row


@dataclass(frozen=True)
class NewModel:
    name: str
    version: str
    task: str
    spec: str
    checksum: str
    data_fingerprint: str | None
    seed: int | None
    training_sentences: int | None
    validation_scores: dict[str, float] | None
    continued_from: str | None
    foundation_sentences: int
    is_candidate: bool
    registered_by: str


@dataclass(frozen=True)
class Model(NewModel):
    registered_at: datetime
    state: str
    reason: str | None


@dataclass(frozen=True)
class ModelFile:
    file: str
    size: int
    sha256: str


_SELECT = f"""SELECT {", ".join(field.name for field in fields(Model))}
              FROM models JOIN model_states USING (name, version)"""


def find(cursor: Cursor, name_or_version: str) -> Model | None:
    cursor.execute(
        f"{_SELECT} WHERE %(asked)s IN (name, version) ORDER BY version = %(asked)s DESC LIMIT 1",
        {"asked": name_or_version},
    )
    return Model(*one_row(cursor)) if cursor.rowcount else None


def newest_first(cursor: Cursor) -> list[Model]:
    cursor.execute(f"{_SELECT} ORDER BY registered_at DESC")
    return [Model(*row) for row in cursor]


def wait_for_other_registrations(cursor: Cursor) -> None:
    cursor.execute("SELECT pg_advisory_xact_lock(hashtext('protestwire registration'))")


def add(cursor: Cursor, model: NewModel) -> None:
    row = asdict(model)
    row["validation_scores"] = Json(model.validation_scores) if model.validation_scores else None
    cursor.execute(f"INSERT INTO models ({', '.join(row)}) VALUES %s", [tuple(row.values())])


def make_candidate(cursor: Cursor, version: str) -> None:
    cursor.execute("UPDATE models SET is_candidate = true WHERE version = %s", [version])


def remove(cursor: Cursor, version: str) -> None:
    cursor.execute("DELETE FROM models WHERE version = %s", [version])


def add_file(cursor: Cursor, version: str, file: ModelFile, pieces: Iterable[bytes]) -> None:
    cursor.execute(
        "INSERT INTO model_files VALUES (%s, %s, %s, %s)",
        [version, file.file, file.size, file.sha256],
    )
    for position, piece in enumerate(pieces):
        cursor.execute(
            "INSERT INTO model_chunks VALUES (%s, %s, %s, %s)",
            [version, file.file, position, piece],
        )


def files(cursor: Cursor, version: str) -> list[ModelFile]:
    cursor.execute(
        "SELECT file, size, sha256 FROM model_files WHERE version = %s ORDER BY 1", [version]
    )
    return [ModelFile(*row) for row in cursor]


def chunks(cursor: Cursor, version: str, file: str) -> Iterator[bytes]:
    """A query for each, since the driver holds a whole result in memory."""
    for position in count():
        cursor.execute(
            "SELECT content FROM model_chunks WHERE version = %s AND file = %s AND position = %s",
            [version, file, position],
        )
        if not cursor.rowcount:
            return
        yield bytes(one_row(cursor)[0])
