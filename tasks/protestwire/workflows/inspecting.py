"""What a load would make of files. Nothing is stored, and no database is opened."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from protestwire.readers.base import Article, ReadOptions, Rejected, Row, UnreadableFileError
from protestwire.readers.bodies import body_of
from protestwire.readers.columns import NAMEABLE, WRAPPERS, Columns, Fields, Names, normalise
from protestwire.readers.files import archives
from protestwire.readers.files.finding import Location, locate, survey
from protestwire.readers.files.opening import InputFile
from protestwire.readers.formats import WEB_PAGE, name_of_format, read_records
from protestwire.readers.soundness import MOST_REASONS, Reading
from protestwire.reports.inspection import InspectedFile, Inspection, Rejects
from protestwire.schema.progress import OnProgress
from protestwire.stages.files.ingest import members_of, on_disk
from protestwire.store.runs.runs import file_name

SAMPLES = 3
ROWS_FOR_COLUMNS = 200


def inspect(
    paths: Sequence[str], options: ReadOptions, report: OnProgress = lambda *progress: None
) -> Inspection:
    found, inspection = survey(locate(paths)), Inspection()
    for done, file in enumerate(found, 1):
        for name, content in _contents(file.location):
            if isinstance(content, UnreadableFileError):
                inspection.files.append(InspectedFile(name, error=str(content)))
            else:
                _inspect_file(inspection, name, content, options)
        report("inspect", done, len(found))
    return inspection


def _contents(location: Location) -> Iterator[tuple[str, Path | UnreadableFileError]]:
    name = file_name(location)
    try:
        with on_disk(location) as path:
            if archives.is_archive(path):
                yield from ((f"{name}/{one.name}", one.content) for one in members_of(path))
            else:
                yield name, path
    except UnreadableFileError as error:
        yield name, error


def _inspect_file(total: Inspection, name: str, path: Path, options: ReadOptions) -> None:
    file, own = InspectedFile(name), Inspection()
    total.files.append(file)
    reading = Reading(path, options, file.warnings)
    # Whatever is wrong, the reading below names it.
    with suppress(Exception):
        opened = InputFile(path, Columns.from_options(options), options.encoding)
        file.format = name_of_format(opened)
        if not str(file.format).startswith(WEB_PAGE):
            _find_columns(file, opened)
    try:
        for record in reading.records():
            _add(own, _of_record(name, record))
    except UnreadableFileError as error:
        file.error = str(error)
    else:
        file.error = reading.fault
        _add(total, own)


def _find_columns(file: InspectedFile, opened: InputFile) -> None:
    columns = opened.columns
    taken: dict[str, Counter[str]] = {name: Counter() for name in NAMEABLE}
    spelt: dict[str, str] = {}
    for row in islice(read_records(opened), ROWS_FOR_COLUMNS):
        if not isinstance(row, Row):
            continue
        fields = Fields(row.fields)
        spelt |= _spellings(row)
        for name, counted in taken.items():
            counted.update(_taken_for(name, fields, columns))
        file.columns = {
            name: ", ".join(spelt.get(one, one) for one, _ in counted.most_common())
            for name, counted in taken.items()
            if counted
        }
        used = set().union(*taken.values(), columns.language)
        file.unused_columns = [name for key, name in spelt.items() if key not in used and name]


def _spellings(row: Row) -> dict[str, str]:
    """The names that `Fields` knows its values by, and how the file writes them."""
    spelt = {normalise(name): name for name in row.fields}
    for wrapper in WRAPPERS:
        inner = row.fields.get(wrapper)
        if isinstance(inner, dict):
            spelt.pop(normalise(wrapper), None)
            spelt |= {normalise(name): f"{wrapper}.{name}" for name in inner}
    return spelt


def _taken_for(field: str, fields: Fields, columns: Columns) -> Names:
    if field == "text" and (taken := body_of(fields, columns).columns):
        return taken
    others = {"text": columns.html, "url": (*columns.canonical_url, *columns.url)}
    wanted = others.get(field, getattr(columns, field))
    return tuple(name for name in wanted if fields.markup((name,)) or fields.line((name,)))[:1]


def _of_record(file: str, record: Article | Rejected) -> Inspection:
    if isinstance(record, Rejected):
        rejects = Rejects(record.reason, file, record.record, 1)
        return Inspection(rejected=1, rejects={record.reason: rejects})
    return Inspection(
        articles=1,
        partial=int(record.is_partial),
        undated=int(record.published_on is None),
        first_day=record.published_on,
        last_day=record.published_on,
        languages=Counter([record.language]),
        sources=Counter([record.source]),
        samples=[record],
    )


def _add(total: Inspection, more: Inspection) -> None:
    total.articles += more.articles
    total.partial += more.partial
    total.undated += more.undated
    total.rejected += more.rejected
    total.first_day = min(filter(None, (total.first_day, more.first_day)), default=None)
    total.last_day = max(filter(None, (total.last_day, more.last_day)), default=None)
    total.languages.update(more.languages)
    total.sources.update(more.sources)
    # Ids are hashes, so these come from anywhere in the files, and are the same each time.
    by_id = {one.article_id: one for one in (*total.samples, *more.samples)}
    total.samples = [by_id[key] for key in sorted(by_id)[:SAMPLES]]
    for reason, rejects in more.rejects.items():
        if reason in total.rejects:
            total.rejects[reason].records += rejects.records
        elif len(total.rejects) < MOST_REASONS:
            total.rejects[reason] = rejects
