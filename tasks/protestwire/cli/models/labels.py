"""`labels`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from protestwire.cli import options
from protestwire.cli.output import print_table, program, say
from protestwire.schema.labels import SPLITS
from protestwire.settings import Settings
from protestwire.text.display import count

if TYPE_CHECKING:
    from protestwire.workflows.labels.importing import Imported

SPLIT = click.Choice(SPLITS)


@click.group()
def labels() -> None:
    """Keep labelled sentences in the database."""


@labels.command("import")
@click.argument("files", type=options.FILE, nargs=-1, required=True)
@click.option("--origin", metavar="NAME", help="What to file them under.  [default: the file name]")
@click.option(
    "--labeller", metavar="NAME", help="For rows that name none.  [default: your login name]"
)
@click.option("--split", type=SPLIT, help="For rows that name none.  [default: 80/10/10]")
@click.option("--source", metavar="NAME", help="The outlet, for rows that name none.")
@click.option("--country", metavar="NAME", help="For rows that name none.")
@click.option(
    "--replace",
    "remove_absent",
    is_flag=True,
    help="Remove the labels of this --origin and labeller that the files no longer have.",
)
@options.encoding
@click.pass_obj
def import_command(settings: Settings, /, files: tuple[Path, ...], **given: Any) -> None:
    """Store the labels of FILES, all or none. Import a corrected file again to correct them.

    Each file is JSON Lines, CSV or xlsx with `sentence` and `label`, and may have `kind`, `split`,
    `article_id` or `url`, `position` or `sent_num`, `source`, `country` and `labeller`.
    """
    from protestwire.store.database import open_database
    from protestwire.workflows.labels.importing import import_labels

    with open_database(settings) as database:
        result = import_labels(database, files, **given)
    columns = result.added, result.changed, result.known, result.withheld
    rows = [[split, *(f"{column[split]:,}" for column in columns)] for split in SPLITS]
    rows.append(["all", *(f"{column.total():,}" for column in columns)])
    print_table(["split", "added", "changed", "already known", "of which withheld"], rows)
    _explain(result, given["remove_absent"])


def _explain(result: "Imported", has_removed: bool) -> None:
    if rows := result.withheld_rows:
        say(
            f"\nWithheld: {count(len(rows), 'label')}, stored but kept from training and scoring, "
            "because another split has the sentence or a reprint."
        )
        say(f"The first is {rows[0]}. `is_withheld` marks them in the view sentence_labels.")
    if result.newly_withheld:
        sentences = count(result.newly_withheld, "stored sentence")
        say(f"\nWithheld from now on: {sentences}, found to have a reprint in another split.")
    if rows := result.moved_rows:
        say(
            f"\nNot in the split asked for: {count(len(rows), 'label')}. An article has one split, "
            "and keeps it once stored."
        )
        say(f"The first is {rows[0]}.")
    if result.absent:
        absent = f"{count(result.absent, 'label')} of this origin and labeller that the files lack"
        say(
            f"\nRemoved: {absent}."
            if has_removed
            else f"\nKept: {absent}. --replace with --origin removes them."
        )


@labels.command("list")
@click.pass_obj
def list_command(settings: Settings) -> None:
    """Count the labels by origin, labeller and split."""
    from protestwire.store.database import open_database
    from protestwire.store.labels import labels as stored

    with open_database(settings) as database, database.transaction() as cursor:
        counts, totals = stored.counts(cursor), stored.totals(cursor)
    if not counts:
        say(f"No labels yet. Add some with: {program()} labels import FILE")
        return
    print_table(["origin", "labeller", "split", "labels", "events", "withheld"], counts)
    say("\nIn use for training and scoring:")
    print_table(["split", "sentences", "events", "articles", "disputed"], totals)


@labels.command()
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.  [default: JSON Lines]")
@click.option("--origin", metavar="NAME", help="Only the labels of this origin.")
@click.option("--split", type=SPLIT, help="Only this split.")
@click.pass_obj
def export(settings: Settings, as_csv: bool, origin: str | None, split: str | None) -> None:
    """Print every label, in a form that `labels import` reads back."""
    import csv

    from protestwire.readers.labelled.label_rows import escaped
    from protestwire.store.database import open_database
    from protestwire.store.labels import labels as stored
    from protestwire.workflows.labels.importing import labels_to_export

    with open_database(settings) as database, database.transaction() as cursor:
        rows = labels_to_export(cursor, origin, split)
    if as_csv:
        # With this line end, the module also quotes a lone carriage return.
        writer = csv.writer(sys.stdout, lineterminator="\r\n")
        writer.writerow(stored.EXPORTED_COLUMNS)
        writer.writerows([escaped(c) if isinstance(c, str) else c for c in row] for row in rows)
    else:
        for row in rows:
            print(json.dumps(dict(zip(stored.EXPORTED_COLUMNS, row, strict=True))))


@labels.command()
@click.argument("origin")
@click.pass_obj
def remove(settings: Settings, origin: str) -> None:
    """Remove the labels of ORIGIN, as `labels list` names it."""
    from protestwire.store.database import open_database
    from protestwire.workflows.labels.importing import remove_labels

    with open_database(settings) as database:
        removed = remove_labels(database, origin)
    by_split = ", ".join(f"{removed[split]:,} {split}" for split in SPLITS if removed[split])
    say(f"Removed {count(removed.total(), 'label')} of {origin}: {by_split}.")
    if removed["test"]:
        say("The test set may have changed, and earlier scores then do not compare with new ones.")
