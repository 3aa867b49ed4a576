"""The `protestwire` command. Commands import what they need late, so that --help is instant."""

import io
import logging
import os
import signal
import sys

import click

from protestwire.cli import (
    airflow,
    analysts,
    backfill,
    database,
    events,
    forget,
    pipeline,
    places,
    sources,
    threshold,
)
from protestwire.cli.models import (
    classify,
    distil,
    evaluate,
    labels,
    registry,
    train,
    train_coder,
)
from protestwire.cli.study import (
    compare,
    estimates,
    export,
    panel,
    release,
    report,
    scopes,
    variables,
)
from protestwire.errors import ProtestwireError
from protestwire.settings import Settings, keras_variables
from protestwire.text.display import printable


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="protestwire")
@click.pass_context
def cli(context: click.Context) -> None:
    """Find protest-event sentences in scraped news and load them into PostgreSQL."""
    context.obj = Settings.from_environment()
    os.environ.update(keras_variables(context.obj.device))  # noqa: TID251


for command in (
    airflow.demo,
    airflow.up,
    airflow.airflow_command,
    backfill.backfill,
    sources.sources,
    sources.collect,
    pipeline.inspect,
    pipeline.run,
    pipeline.retry,
    pipeline.reclassify,
    forget.forget,
    threshold.threshold,
    events.events,
    places.outlets,
    places.places,
    scopes.scopes,
    variables.variables,
    export.export,
    release.release,
    panel.panel,
    estimates.sample,
    estimates.estimate,
    report.report,
    database.sql,
    database.status,
    database.database_command,
    analysts.analyst,
    classify.classify,
    labels.labels,
    train.train,
    train_coder.train_coder,
    distil.distil,
    evaluate.evaluate,
    compare.compare,
    registry.models,
):
    cli.add_command(command)


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, since a progress bar swaps the stream while it shows.
        print(self.format(record), file=sys.stderr)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    log = logging.getLogger("protestwire")
    log.addHandler(_StandardError())
    log.setLevel(logging.INFO)
    log.propagate = False
    # Being told to stop, or losing the terminal, cleans up as Ctrl-C does.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    try:
        cli()
    except (ProtestwireError, OSError, UnicodeError) as error:
        sys.exit(printable(f"Error: {error}"))
