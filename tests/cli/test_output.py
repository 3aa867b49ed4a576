import io
from contextlib import redirect_stdout

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.cli.output import MOST_CELLS_TO_WRAP, print_table
from protestwire.cli.progress import progress, status_line

MARKUP = "[/bold] [link=x]a[/link] :smile: \\[red]"
CELLS = st.text("a [/]:東😀é\u0301", max_size=90)


def lines(*arguments):
    with redirect_stdout(io.StringIO()) as printed:
        print_table(*arguments)
    return printed.getvalue().splitlines()


@pytest.mark.parametrize("width", [None, 200])
def test_text_stays_text_and_columns_line_up(width):
    assert lines(["[b]", "n", ""], [("東京\n\x1b", "007", None), ("", 1.5, MARKUP)], width) == [
        "[b]     n",
        "------  ---  " + "-" * len(MARKUP),
        "東京 \ufffd  007",
        f"        1.5  {MARKUP}",
    ]


def test_only_the_widest_column_is_wrapped():
    assert lines(["n", "text"], [("1 2", "word " * 10)], 40)[2:] == [
        "1 2  word word word word word word word",
        "     word word word",
    ]


def test_a_pipe_and_a_large_result_get_each_row_on_one_line():
    text = "word " * 99 + "end"
    assert lines(["text"], [(text,)])[2:] == [text]
    assert lines(["text"], [(text,)] * MOST_CELLS_TO_WRAP, 40)[2:] == [text] * MOST_CELLS_TO_WRAP


@settings(max_examples=50)
@given(st.lists(CELLS, min_size=1, max_size=6), st.integers(1, 99))
def test_wrapping_loses_nothing(row, width):
    printed = "".join(lines([""] * len(row), [row], width)).replace("-", "")
    assert sorted(printed.replace(" ", "")) == sorted("".join(row).replace(" ", ""))


@pytest.mark.parametrize("is_terminal", ["0", "1"])
def test_progress_shows_text_as_it_is(capsys, monkeypatch, is_terminal):
    monkeypatch.setenv("TTY_COMPATIBLE", is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "200")
    with progress() as report:
        report(MARKUP, 1, 2)
    assert MARKUP in capsys.readouterr().err
    with status_line() as show:
        show(MARKUP)
    assert MARKUP in capsys.readouterr().err
