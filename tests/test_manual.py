import re
import shlex
from pathlib import Path

import click
import pytest

from protestwire.cli import cli
from tests.exports.samples import invoke

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.md")])
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def read(page):
    return page.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.+)", read(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def options(command):
    return {"--help"} | {name for one in command.params for name in one.opts + one.secondary_opts}


def with_subcommands(command):
    yield command
    for below in getattr(command, "commands", {}).values():
        yield from with_subcommands(below)


@every_page
def test_relative_links_resolve(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", read(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


@every_page
def test_commands_and_their_flags_exist(page):
    lines = re.findall(r"(?:^ *|`|exec cli |=\S+ )protestwire ([^`|#\n]+)", read(page), re.M)
    for line in lines:
        command, words = cli, shlex.split(line)
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        # Its arguments are Airflow's.
        if command.name != "airflow":
            assert {word for word in words if word.startswith("--")} <= options(command), line


@every_page
def test_flags_named_alone_exist(page):
    known = set().union(*map(options, with_subcommands(cli)))
    assert set(re.findall(r"`(--[a-z-]+)", read(page))) <= known


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tutorial.md", "python.md"])
def test_the_examples_run_and_print_what_is_shown(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    Path("examples").symlink_to(ROOT / "examples")
    page, printed, names = read(ROOT / "docs" / name), "", {}
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", page, re.M | re.S):
        if language == "python":
            exec(code, names)
        elif language == "text":
            assert code in printed
        else:
            for program, *words in map(shlex.split, code.splitlines()):
                if program == "export":
                    monkeypatch.setenv(*words[0].split("="))
                else:
                    printed += invoke(*words).stdout
    for row in re.findall(r"^\| (\d{4}-.*) \|$", page, re.M):
        assert row.replace(" |", "") in " ".join(printed.split())
    for written in re.findall(r"study/[\w.-]+", page):
        assert Path(written).exists()
