"""`scopes`."""

from typing import Any

import click

from protestwire.cli.output import print_table, program, say
from protestwire.cli.study.event_filters import filtering_without_scope
from protestwire.settings import Settings


@click.group(invoke_without_command=True)
@click.pass_context
def scopes(context: click.Context) -> None:
    """List, save or use scopes: named filters that say which events a study is about."""
    from protestwire.store.database import open_database
    from protestwire.workflows.study.scopes import listed

    if not context.invoked_subcommand:
        with open_database(context.obj) as database, database.transaction() as cursor:
            saved = listed(cursor)
        rows = ((one.name, "in use" * one.is_in_use, one.filters.described) for one in saved)
        print_table(["scope", "", "filters"], rows)


@scopes.command()
@click.argument("name")
@filtering_without_scope
@click.option("--force", is_flag=True, help="Replace a scope of this name.")
@click.pass_obj
def save(settings: Settings, /, name: str, force: bool, **given: Any) -> None:
    """Save the filters as the scope NAME."""
    from protestwire.exports.typed_filters import parse_filters
    from protestwire.stages.registry import user_name
    from protestwire.store.database import open_database
    from protestwire.workflows.study import scopes as saving

    filters = parse_filters(given)
    with open_database(settings) as database, database.transaction() as cursor:
        scope = saving.save(cursor, name, filters, user_name(), force=force)
    say(f"Saved {scope}.")
    if not scope.is_in_use:
        say(f"Give --scope {scope.name}, or run `{program()} scopes use {scope.name}`.")


@scopes.command()
@click.argument("name")
@click.pass_obj
def use(settings: Settings, name: str) -> None:
    """Apply the scope NAME, for everybody, wherever no other is named. `all` applies none."""
    from protestwire.store.database import open_database
    from protestwire.workflows.study import scopes as saving

    with open_database(settings) as database, database.transaction() as cursor:
        scope = saving.use(cursor, name)
    chosen = f"only the scope {scope}" if scope else "all events"
    say(f"Pages, counts, exports and releases now have {chosen}.")


@scopes.command()
@click.argument("name")
@click.pass_obj
def remove(settings: Settings, name: str) -> None:
    """Remove the scope NAME."""
    from protestwire.store.database import open_database
    from protestwire.workflows.study import scopes as saving

    with open_database(settings) as database, database.transaction() as cursor:
        saving.remove(cursor, name)
    say(f"Removed {name}.")
