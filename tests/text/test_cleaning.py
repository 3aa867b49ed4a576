import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire.text.cleaning import clean_body


@pytest.mark.parametrize(
    ("given_text", "expected"),
    [
        ("Strikers\x00 marched", "Strikers marched"),
        ("One.\r\n\r\nTwo.\r", "One.\n\nTwo."),
        ("Pay &amp; hours &mdash; see ?a=1&copy=2", "Pay & hours — see ?a=1&copy=2"),
        ("<p>One <b>day</b>.</p><script>x()</script><p>Two.</p>", "One day.\n\nTwo."),
        ("<div>" * 3000 + "Deep.</div>", "Deep."),
        ("Under <5% here,<br>over >50%.\n\nNext.", "Under <5% here,\n\nover >50%.\n\nNext."),
        ("Turnout was <5% and costs >$2m.", "Turnout was <5% and costs >$2m."),
        ("Cut off \ud83d", "Cut off \ufffd"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_cleaning(given_text, expected):
    assert clean_body(given_text) == expected


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_becomes_storable(text):
    assert b"\x00" not in clean_body(text).encode()
