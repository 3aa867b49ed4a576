"""Options stay with a path, for as long as they fit what it holds."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from protestwire.readers import dates, identity
from protestwire.readers.base import Article, ReadOptions, UnreadableFileError
from protestwire.readers.columns import Columns
from protestwire.readers.files.opening import InputFile
from protestwire.readers.soundness import Reading


def fitting_options(
    path: Path,
    asked: ReadOptions,
    remembered: ReadOptions,
    former_dates: Sequence[str],
    former_urls: Collection[str],
) -> ReadOptions:
    """What is asked for now, over those of the former content's options that suit the new."""
    if remembered.date_order:
        # The former content may have shown that the option was wrong.
        order = dates.order_of_column(former_dates, remembered.date_order, "")
        remembered = replace(remembered, date_order=order)
    options = replace(remembered, **asked.given())
    doubtful = sorted(remembered.given().keys() - asked.given().keys())
    former_sites = set(filter(None, map(identity.host, former_urls)))
    for dropped in _choices(doubtful):
        tried = _without(options, dropped)
        with suppress(UnreadableFileError):
            reading = Reading(path, tried)
            records = reading.records()
            sites = {identity.host(one.url or "") for one in records if isinstance(one, Article)}
            if reading.fault or ("date_column" in dropped and not reading.dated):
                continue
            if "encoding" in doubtful and _is_plainly_unicode(path, tried):
                tried = replace(tried, encoding=None)
            is_other_outlet = former_sites and any(sites) and former_sites.isdisjoint(sites)
            return replace(tried, source=asked.source) if is_other_outlet else tried
    return options


def as_flags(options: ReadOptions, names: Collection[str]) -> str:
    given = options.given()
    return " ".join(f"--{name.replace('_', '-')} {given[name]}" for name in given if name in names)


def _is_plainly_unicode(path: Path, options: ReadOptions) -> bool:
    """ASCII says nothing of the content that will follow it."""
    file = InputFile(path, Columns(), options.encoding)
    return file.encoding != options.encoding and not file.head.isascii()


def _choices(doubtful: list[str]) -> Iterator[list[str]]:
    if not doubtful:
        return
    yield []
    # These two never keep a file from being read.
    suspects = [name for name in doubtful if name not in ("source", "date_order")]
    yield from ([name] for name in suspects)
    if len(suspects) > 1:
        yield suspects


def _without(options: ReadOptions, names: Collection[str]) -> ReadOptions:
    return ReadOptions(**{name: one for name, one in options.given().items() if name not in names})
