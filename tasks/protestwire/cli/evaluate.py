"""`evaluate`."""

import json
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from protestwire.cli import options
from protestwire.cli.destinations import check_destinations, is_same_file
from protestwire.cli.output import print_table, program, say, tell
from protestwire.errors import ProtestwireError
from protestwire.models.labels import SPLITS, LabelledSentence

if TYPE_CHECKING:
    from protestwire.reports.report import Report
    from protestwire.store.database import Database

MOST_GROUPS = 20
OUTPUT = click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path)
STANDARD_OUTPUT = Path("-")


@click.command()
@click.argument("labels", type=options.FILE, nargs=-1)
@options.model
@options.screen
@click.option("--split", type=click.Choice(SPLITS), help="Score this split alone.")
@click.option(
    "--by",
    type=click.Choice(["source", "country"], case_sensitive=False),
    multiple=True,
    help="Break the scores down by this.  [default: whichever the labels have]",
)
@click.option("--against", metavar="NAME", help="Compare with this model, by a paired bootstrap.")
@click.option("--json", "json_path", type=OUTPUT, help="Write the figures here; - prints them.")
@click.option("--html", "html_path", type=OUTPUT, help="Write a report with charts and errors.")
@options.encoding
def evaluate(
    labels: tuple[Path, ...],
    model_name: str | None,
    split: str | None,
    by: tuple[str, ...],
    against: str | None,
    json_path: Path | None,
    html_path: Path | None,
    encoding: str | None,
) -> None:
    """Score a model on labelled sentences.

    Without files, on the test split of the labels in the database.
    """
    from protestwire.stages.registry import locate_model
    from protestwire.store.database import open_database

    if html_path == STANDARD_OUTPUT:
        raise click.BadParameter("Name a file.", param_hint="--html")
    outputs = [path for path in (json_path, html_path) if path and path != STANDARD_OUTPUT]
    check_destinations(outputs, labels)
    _refuse_to_replace_labels(outputs, encoding)
    with nullcontext() if labels else open_database() as database:
        folder = locate_model(model_name, database)
        other = locate_model(against, database) if against else None
        if database:
            labelled = _from_database(database, split or "test")
            origin = f"the {split or 'test'} split of the database's labels"
        else:
            labelled = _from_files(labels, split, encoding)
            origin = ", ".join(path.name for path in labels) + (
                f" ({split} split)" if split else ""
            )
    check_destinations(outputs, [*folder.iterdir(), *(other.iterdir() if other else ())])
    for field in by:
        if not any(getattr(row, field) for row in labelled):
            raise ProtestwireError(f"No label has a {field}. Add that column, or leave out --by.")

    from protestwire.reports.report import make_report

    report = make_report(folder, labelled, by or None, other)
    document = json.dumps({"labels": origin, **report.as_json()}, indent=2, allow_nan=False)
    if json_path == STANDARD_OUTPUT:
        click.echo(document)
    else:
        _print_tables(report)
        if json_path:
            json_path.write_text(document + "\n", encoding="utf-8")
    _print_warnings(report)
    if html_path:
        from protestwire.reports.page import render

        html_path.write_text(render(report, origin), encoding="utf-8")
    for path in outputs:
        tell(f"Wrote {path}")


def print_evaluation(folder: Path, labelled: Sequence[LabelledSentence]) -> None:
    from protestwire.reports.report import make_report

    report = make_report(folder, labelled)
    _print_tables(report)
    _print_warnings(report)


def _print_tables(report: "Report") -> None:
    from protestwire.reports.tables import summary, tables

    say(f"{report.model} on {summary(report.evaluation)}")
    for table in tables(report, MOST_GROUPS):
        say(f"\n{table.title}")
        print_table(table.headers, table.rows)
        if table.note:
            say(table.note)


def _print_warnings(report: "Report") -> None:
    for warning in report.warnings:
        tell(f"Warning: {warning}")


def _refuse_to_replace_labels(outputs: Sequence[Path], encoding: str | None) -> None:
    """`evaluate --json labels.jsonl` is easily typed, taking --json for a switch."""
    from protestwire.readers.sentences import read_labelled

    for path in outputs:
        try:
            holds_labels = bool(read_labelled(path, encoding))
        except ProtestwireError:
            continue
        if holds_labels:
            raise ProtestwireError(
                f"{path} holds labels, which would be lost. "
                "After --json and --html, name the file to write."
            )


def _from_files(
    paths: Sequence[Path], split: str | None, encoding: str | None
) -> list[LabelledSentence]:
    from protestwire.readers.sentences import read_labelled_files

    for index, path in enumerate(paths):
        if any(is_same_file(path, earlier) for earlier in paths[:index]):
            raise ProtestwireError(f"{path} is given twice, so it would count twice.")
    # ProtestNews has a file for each country, and no column that says so.
    rows = read_labelled_files(paths, encoding, file_is_source=len(paths) > 1)
    labelled = [row for row in rows if split in (None, row.split)]
    if not labelled:
        names, verb = ", ".join(map(str, paths)), "have" if len(paths) > 1 else "has"
        where = f" in the {split} split" if split else ""
        raise ProtestwireError(f"{names} {verb} no sentences to score{where}.")
    return labelled


def _from_database(database: "Database", split: str) -> list[LabelledSentence]:
    from protestwire.stages import labels

    with database.transaction() as cursor:
        labelled = labels.in_use(cursor, (split,))
    if not labelled:
        raise ProtestwireError(
            f"The database has no labels in the {split} split. Give a file of labelled sentences, "
            f"or add some with: {program()} labels import FILE --split {split}"
        )
    return labelled
