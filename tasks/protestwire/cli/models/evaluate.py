"""`evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from protestwire.cli import options
from protestwire.cli.output import print_table, say, tell
from protestwire.errors import writing
from protestwire.schema.labels import SPLITS
from protestwire.settings import Settings

if TYPE_CHECKING:
    from protestwire.reports.evaluation import EvaluationReport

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
@click.option("--keep-seen", is_flag=True, help="Also score sentences that a model has learnt.")
@click.option("--json", "json_path", type=OUTPUT, help="Write the figures here; - prints them.")
@click.option("--html", "html_path", type=OUTPUT, help="Write a report with charts and errors.")
@options.encoding
@click.pass_obj
def evaluate(
    settings: Settings,
    labels: tuple[Path, ...],
    model_name: str | None,
    split: str | None,
    by: tuple[str, ...],
    against: str | None,
    keep_seen: bool,
    json_path: Path | None,
    html_path: Path | None,
    encoding: str | None,
) -> None:
    """Score a model on labelled sentences.

    Without files, on the test split of the labels in the database.
    """
    from protestwire.workflows.models.scoring import prepare

    if html_path == STANDARD_OUTPUT:
        raise click.BadParameter("Name a file.", param_hint="--html")
    outputs = [path for path in (json_path, html_path) if path and path != STANDARD_OUTPUT]
    scoring = prepare(settings, labels, model_name, against, split, by, encoding, outputs)
    report = scoring.report(settings, keep_seen)
    if json_path == STANDARD_OUTPUT:
        click.echo(scoring.as_json(report))
        _print_warnings(report)
    else:
        print_evaluation(report)
        if json_path:
            with writing(json_path):
                json_path.write_text(scoring.as_json(report) + "\n", encoding="utf-8")
    if html_path:
        from protestwire.reports.page import render

        with writing(html_path):
            html_path.write_text(render(report, scoring.origin), encoding="utf-8")
    for path in outputs:
        tell(f"Wrote {path}")


def print_evaluation(report: "EvaluationReport") -> None:
    from protestwire.reports.tables import summary, tables

    say(f"{report.model} on {summary(report.evaluation)}")
    for table in tables(report, MOST_GROUPS):
        say(f"\n{table.title}")
        print_table(table.headers, table.rows)
        if table.note:
            say(table.note)
    _print_warnings(report)


def _print_warnings(report: "EvaluationReport") -> None:
    for warning in report.evaluation.warnings:
        tell(f"Warning: {warning}")
