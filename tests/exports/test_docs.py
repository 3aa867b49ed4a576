import re
import shlex
from contextlib import closing
from pathlib import Path

import psycopg2

from protestwire.settings import Settings
from protestwire.store.database import Database
from tests.exports.samples import invoke
from tests.support import query

DOCS = Path(__file__).parents[2] / "docs"


def test_every_example_of_the_analysis_page_runs_for_an_analyst(filled, role, monkeypatch, capsys):
    url = invoke("analyst", role).stdout.strip()
    monkeypatch.setenv("PROTESTWIRE_DATABASE_URL", url)
    examples = re.findall(r"^```(\w*)\n(.*?)^```", (DOCS / "analysis.md").read_text(), re.M | re.S)
    assert {language for language, _ in examples} == {"sql", "sh", "python"}
    names = {}
    with closing(psycopg2.connect(url)) as connection:
        for language, code in examples:
            if language == "sql":
                assert query(Database({}, connection, Settings.from_environment()), code), code
            elif language == "sh":
                for line in code.splitlines():
                    invoke(*shlex.split(line)[1:])
            else:
                exec(code, names)
                assert re.search("India|nurses|NA ", capsys.readouterr().out), code


def test_every_export_of_the_analysis_page_runs(filled):
    page = (DOCS / "analysis.md").read_text()
    commands = re.findall(r"^    protestwire (export [^|\n]+)", page, re.M)
    assert commands
    for declaration in re.findall(r"^    protestwire (variables add .+)", page, re.M):
        invoke(*shlex.split(declaration))
    for command in commands:
        assert "Wrote" in invoke(*shlex.split(command)).stderr
