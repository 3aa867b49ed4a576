"""What `inspect` found, and how it is shown."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from protestwire.readers.base import Article
from protestwire.readers.columns import NAMEABLE
from protestwire.text.display import count, printable

LISTED = 10
OPENING, ENDING = 240, 80


@dataclass
class InspectedFile:
    """`columns` maps a field to the column taken for it. With an `error`, a run would fail."""

    name: str
    format: str | None = None
    columns: dict[str, str] = field(default_factory=dict)
    unused_columns: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None


@dataclass
class Rejects:
    """The records with one reason, and where the first is."""

    reason: str
    file: str
    record: int
    records: int = 0


@dataclass(repr=False)
class Inspection:
    """`articles` counts records: a load also finds those that repeat one another."""

    files: list[InspectedFile] = field(default_factory=list)
    articles: int = 0
    partial: int = 0
    undated: int = 0
    rejected: int = 0
    first_day: date | None = None
    last_day: date | None = None
    languages: Counter[str | None] = field(default_factory=Counter)
    sources: Counter[str | None] = field(default_factory=Counter)
    samples: list[Article] = field(default_factory=list)
    rejects: dict[str, Rejects] = field(default_factory=dict)

    def __repr__(self) -> str:
        return printable("\n".join(_lines(self)))


def _lines(found: Inspection) -> Iterator[str]:
    failing = [file for file in found.files if file.error]
    yield f"Files:     {len(found.files):,}, of which {len(failing):,} would fail"
    alike: dict[str, list[InspectedFile]] = {}
    for file in found.files:
        alike.setdefault(repr((file.format, file.columns)), []).append(file)
    for first, *others in sorted(alike.values(), key=len, reverse=True)[:LISTED]:
        more = f" and {len(others):,} more" if others else ""
        yield f"Format:    {first.format or 'unknown'}: {first.name}{more}"
        if first.columns or first.unused_columns:
            taken = (f"{name} = {first.columns.get(name, '(none)')}" for name in NAMEABLE)
            yield f"Columns:   {'; '.join(taken)}"
        if first.unused_columns:
            yield f"           unused: {', '.join(first.unused_columns)[:300]}"
    if len(alike) > LISTED:
        yield f"Format:    {len(alike) - LISTED:,} others, or with other columns"
    yield (
        f"Records:   {count(found.articles, 'article')}, {found.rejected:,} rejected"
        + (f"; {count(found.partial, 'partial text')}" if found.partial else "")
    )
    if found.articles:
        span = f"{found.first_day} to {found.last_day}" if found.first_day else "none"
        yield f"Dates:     {span}" + (f"; {found.undated:,} undated" if found.undated else "")
        yield f"Languages: {_commonest(found.languages)}"
        yield f"Sources:   {_commonest(found.sources)}"
    for one in sorted(found.rejects.values(), key=lambda one: -one.records)[:LISTED]:
        place = f"{one.file}, record {one.record}"
        yield f"Rejected:  {one.records:,}, as {one.reason} (first: {place})"
    yield from [f"Warning:   {f.name}: {one}" for f in found.files for one in f.warnings][:LISTED]
    yield from [f"Fails:     {file.name}: {file.error}" for file in failing][:LISTED]
    for sample in found.samples:
        text = " ".join(sample.text.split())
        if len(text) > OPENING + ENDING:
            text = f"{text[:OPENING]} [...] {text[-ENDING:]}"
        about = sample.title or "no title", sample.source or "no source", sample.published_on
        yield f"\n{about[0][:OPENING]} | {about[1]} | {about[2] or 'undated'}\n    {text}"


def _commonest(counted: Counter[str | None]) -> str:
    listed = (f"{number:,} {name or 'unknown'}" for name, number in counted.most_common(LISTED))
    return ", ".join(listed) + (f", and {len(counted) - LISTED:,} more" * (len(counted) > LISTED))
