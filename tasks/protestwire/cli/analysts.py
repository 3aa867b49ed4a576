"""`analyst`."""

import secrets

import click

from protestwire.cli.output import program, say, tell
from protestwire.settings import Settings


@click.command()
@click.argument("name")
@click.option("--remove", is_flag=True, help="Take the role away.")
@click.pass_obj
def analyst(settings: Settings, name: str, remove: bool) -> None:
    """Make NAME a database role that can only read, and print its URL.

    Run it again for a new password.
    """
    from protestwire.store import analysts
    from protestwire.store.database import open_database

    analysts.check_name(name)
    is_embedded = not settings.database_url
    with open_database(settings) as database:
        if remove:
            is_gone = analysts.remove(database, name)
            kept = f"{name} can no longer read this database. The role stays: it is used elsewhere."
            tell(f"Removed {name}." if is_gone else kept)
            return
        password = None if is_embedded else secrets.token_urlsafe(24)
        admission = analysts.admit(database, name, password)
        say(analysts.url(database, name, password))
    if is_embedded:
        tell(f"This URL works for your own account, while `{program()} database` runs.")
    else:
        former = "" if admission.is_new else " The former one no longer works, in any database."
        tell(f"The password is shown only now.{former}")
        for right in admission.taken_from_all:
            tell(f"Other roles now need a grant of their own to {right} in this database.")
    for right in admission.still_held:
        tell(f"Warning: {name} may still {right}. Only the database's owner can revoke that.")
