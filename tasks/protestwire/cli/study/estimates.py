"""`sample` and `estimate`."""

from typing import TYPE_CHECKING, Any

import click

from protestwire.cli.output import print_table, program, say, tell
from protestwire.cli.study.event_filters import filtering
from protestwire.cli.study.export import table_format, target_of
from protestwire.settings import Settings
from protestwire.text.display import count

if TYPE_CHECKING:
    from protestwire.workflows.estimates.sampling import Drawn

MOST_ROWS = 200


@click.command()
@click.option(
    "--size",
    type=int,
    help="Articles to draw.  [default: 400; of later news, at the rate of the earlier]",
)
@click.option("--more", type=int, metavar="NUMBER", help="Lengthen the samples that there are.")
@click.option("--anew", is_flag=True, help="Start again, from all articles and today's events.")
@click.option("--seed", type=int, help="To draw the same articles again.  [default: random]")
@click.pass_obj
def sample(
    settings: Settings, size: int | None, more: int | None, anew: bool, seed: int | None
) -> None:
    """Draw a random sample of articles to check, for `estimate`.

    It is drawn from the articles that no earlier sample covers, so no check is lost.
    """
    from protestwire.stages.registry import user_name
    from protestwire.store.database import open_database
    from protestwire.workflows.estimates import sampling

    if more is not None and (size, anew, seed) != (None, False, None):
        raise click.UsageError("--more takes no other option.")
    with open_database(settings) as database, database.transaction() as cursor:
        if more is None:
            drawn = sampling.draw(cursor, user_name(), size, anew=anew, seed=seed)
        else:
            drawn = sampling.extend(cursor, more)
    _say_drawn(drawn)


def _say_drawn(drawn: "Drawn") -> None:
    if drawn.added:
        say(f"Drew {count(drawn.added, 'article')}.")
    elif all(len(one.queue) == one.size for one in drawn.samples):
        say("Drew nothing: every article is in a queue already.")
    else:
        say("Drew nothing: the samples cover every article. To lengthen them, give --more NUMBER.")
    print_table([name for name, _ in drawn.COLUMNS], drawn.rows)
    say(f"Check them on the page Samples (`{program()} up`), then run `{program()} estimate`.")


def _groupings(context: click.Context, option: click.Parameter, typed: tuple[str, ...]) -> Any:
    from protestwire.store.estimates.shares import FRAMED_GROUPINGS

    names = [name for one in typed for name in one.lower().replace(",", " ").split()]
    return [click.Choice(FRAMED_GROUPINGS).convert(name, option, context) for name in names]


@click.command()
@click.argument("file", required=False)
@click.option(
    "--by",
    metavar="NAME",
    multiple=True,
    callback=_groupings,
    help="Such as country, region, kind, form, issue, month or year. Repeat it for several.",
)
@filtering
@click.option(
    "--sample",
    "sample_id",
    type=int,
    metavar="NUMBER",
    help="Use this sample and those that it carries on.  [default: the newest]",
)
@click.option("--dsl", is_flag=True, help="Write a row for each article, for R's package dsl.")
@table_format
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@click.pass_obj
def estimate(
    settings: Settings,
    /,
    file: str | None,
    by: list[str],
    sample_id: int | None,
    dsl: bool,
    format_name: str | None,
    force: bool,
    **given: Any,
) -> None:
    """Raw and corrected counts of events, with 95% intervals, from a checked `sample`.

    They are printed, or written to FILE, or to standard output for -.
    """
    from protestwire.exports.typed_filters import parse_filters
    from protestwire.store.database import Cursor, open_database
    from protestwire.store.views.exports import snapshot
    from protestwire.workflows.estimates.estimating import estimates
    from protestwire.workflows.estimates.regression import articles_for_regression
    from protestwire.workflows.study.scopes import scoped
    from protestwire.workflows.study.table_files import Noted, TableFile

    if dsl and (file is None or by):
        raise click.UsageError("--dsl needs a FILE, and takes no --by: its rows are articles.")
    filters = parse_filters(given)
    if file is None and not format_name:
        with open_database(settings) as database, snapshot(database) as cursor:
            found = estimates(cursor, by, scoped(cursor, filters), sample_id)
        shown = found.for_people(MOST_ROWS)
        print_table(shown.headers, shown.rows)
        say("\n".join(["", *filter(None, [shown.note, *found.notes])]))
        return

    def table(cursor: Cursor) -> Noted:
        if dsl:
            return articles_for_regression(cursor, scoped(cursor, filters), sample_id)
        found = estimates(cursor, by, scoped(cursor, filters), sample_id)
        return found.table, found.notes

    file = "-" if file is None else file
    asked = TableFile(target_of(file), format_name, force)
    with open_database(settings) as database:
        rows = asked.write(database, table, tell)
    tell(f"Wrote {count(rows, 'row')}{'' if file == '-' else f' to {file}'}.")
