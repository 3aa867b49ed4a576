"""`events import` and `events imported`."""

from pathlib import Path

import click

from protestwire.cli import options
from protestwire.cli.output import print_table, program, say
from protestwire.schema.labels import SPLITS
from protestwire.settings import Settings
from protestwire.text.display import count


@click.command("import")
@click.argument("files", metavar="FILE...", type=options.FILE, nargs=-1, required=True)
@click.option("--origin", metavar="NAME", help="What to file them under.  [default: the file name]")
@click.option(
    "--split", type=click.Choice(SPLITS), help="For texts that name none.  [default: 80/10/10]"
)
@click.option("--replace", is_flag=True, help="Remove the origin's texts that the files lack.")
@click.pass_obj
def import_command(
    settings: Settings,
    files: tuple[Path, ...],
    origin: str | None,
    split: str | None,
    replace: bool,
) -> None:
    """Store texts whose `events` you coded, all or none, to train and test coders.

    They add nothing to the table of events. Import a corrected file again to correct them.
    """
    from protestwire.store.database import open_database
    from protestwire.workflows.coder.importing import import_texts

    with open_database(settings) as database:
        result = import_texts(database, files, origin, split, replace)
    columns = result.added, result.changed, result.known
    rows = [[split, *(f"{column[split]:,}" for column in columns)] for split in SPLITS]
    rows.append(["all", *(f"{column.total():,}" for column in columns)])
    print_table(["split", "texts added", "changed", "already known"], rows)
    if names := result.unlearnable:
        say(
            f"\nAn event teaches nothing without its `sentences`. They are missing in "
            f"{count(len(names), 'train text')}; the first is {names[0]}. Add them, or import "
            "the file with --split test."
        )
    if result.absent:
        absent = f"{count(result.absent, 'text')} of this origin that the files lack"
        say(f"\nRemoved: {absent}." if replace else f"\nKept: {absent}. --replace removes them.")


@click.command()
@click.option("--remove", "origin", metavar="ORIGIN", help="Remove the texts of this origin.")
@click.pass_obj
def imported(settings: Settings, origin: str | None) -> None:
    """Count the imported texts by origin and split."""
    from protestwire.store.database import open_database
    from protestwire.store.labels import coded_texts
    from protestwire.workflows.coder.importing import remove_texts

    with open_database(settings) as database:
        if origin is not None:
            say(f"Removed {count(remove_texts(database, origin), 'text')} of {origin}.")
            return
        with database.transaction() as cursor:
            counts = coded_texts.counts(cursor)
    if counts:
        print_table(["origin", "split", "texts", "events"], counts)
    else:
        say(f"No coded texts yet. Add some with: {program()} events import FILE")
