"""Writes the tables of codebook.md anew, between its markers. Run it with `make codebook`."""

from pathlib import Path

from protestwire.exports.codebook import manual_tables
from protestwire.settings import Settings
from protestwire.store.database import Database, scratch_database

PAGE = Path(__file__).with_name("codebook.md")
START = "<!-- `make codebook` writes from here. -->"
END = "<!-- `make codebook` writes up to here. -->"


def current_page(database: Database) -> str:
    before, rest = PAGE.read_text(encoding="utf-8").split(START)
    _, after = rest.split(END)
    with database.transaction() as cursor:
        return f"{before}{START}\n\n{manual_tables(cursor)}\n\n{END}{after}"


if __name__ == "__main__":
    with scratch_database(Settings.from_environment()) as scratch:
        PAGE.write_text(current_page(scratch), encoding="utf-8")
