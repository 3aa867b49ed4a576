import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.text.cleaning import clean_body, clean_line, clean_title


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
        ('A <a href="x" title="A. B">link</a> and <b>more</b>.\nNext', "A link and more.\nNext"),
        ("<i>Acme</i> <ACME.O> wrote to <a@example.org>", "Acme <ACME.O> wrote to <a@example.org>"),
        ("**Sa\u0303o Paulo** says f**k and s**t", "São Paulo says f**k and s**t"),
        ("&lt;p&gt;Pay &amp;amp; hours&lt;/p&gt;", "Pay & hours"),
        ("See [the list](https://example.org/a). ![](https://example.org/b)", "See the list."),
        ("SÃ£o Paulo and RÃ\xado\nGenève’s mayor", "São Paulo and Río\nGenève’s mayor"),
        ("Bogot&Atilde;&iexcl;, itâ\x80\x99s ÃƒÂ©", "Bogotá, it’s é"),
        (r"S\u00e3o \"Paulo\".\r\n\r\nIt\'s \ud83d\ude00", 'São "Paulo".\n\nIt\'s 😀'),
        (r"One.\\nCaf\xc3\xa9 <U+2019>_x000D_", "One.\nCafé ’"),
        ("\x1b[31mRed\x1b[0m \x9b1mo\ufb03ce", "Red office"),
        ("The demon-\nstrators met in Car-\ndiff.", "The demonstrators\nmet in Cardiff."),
        ("An anti-\nwar, pro-\ndemocracy, non-\nUnion", "An anti-war,\npro-democracy,\nnon-Union"),
        ("A sit-in. The sit-\nin, door-to-\ndoor", "A sit-in. The sit-in,\ndoor-to-door"),
        ("PRO-\nTEST in Eng\xad\nland, pick¬\n\nets", "PROTEST\nin England,\npickets"),
        ("A sit-\nin on the high-\nway", "A sit-in\non the highway"),
        ("Mc-\nKay of Stoke-on-\nTrent", "McKay\nof Stoke-on-Trent"),
        ("In <location>Hull</location> today", "In Hull today"),
        ("A pro- test by min- ers in Car- diff", "A protest by miners in Cardiff"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_cleaning(given_text, expected):
    assert clean_body(given_text) == expected


@given(st.text(st.characters(exclude_categories=())))
def test_any_text_becomes_storable(text):
    assert b"\x00" not in clean_body(text).encode()


@pytest.mark.parametrize(
    "text",
    [
        "Sears <S> said that x<y and a<b and c>d.",
        r"Files in C:\new\table and a yes\no vote.",
        "“NÃO”, said São Tomé’s Ångström — £5½, naïve Œuvre, Москва, 東京.",
        "Both pre- and post-war, short-\nand long-term.",
        "LEEDS-\nNurses made one demand- better pay. In 1990-\n91 they won.",
    ],
)
def test_clean_text_is_left_alone(text):
    assert clean_body(text) == text


def test_a_title_is_mended_and_an_id_is_not():
    assert clean_title("<b>CafÃ©</b>\x9b31m\nstrike") == "Café strike"
    assert clean_line(r"a\u0041<b>") == r"a\u0041<b>"


PIECES = [
    "pro-",
    "test",
    "\n",
    " ",
    "<b>",
    "</p>",
    "&amp;",
    "lt;",
    "\\",
    "n",
    "u00e9",
    "Ã",
    "©",
    ".",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join))
def test_cleaning_twice_changes_nothing(text):
    assert clean_body(clean_body(text)) == clean_body(text)


WORDS = ["Zürich’s", "“São”", "well-paid", "£5", "<5%", "R&D", "–", "İzmir.", "école", "and/or"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1).map(" ".join))
def test_prose_is_unchanged_and_comes_back_from_escapes_and_garbling(text):
    assert clean_body(text) == text
    assert clean_body(text.encode("ascii", "backslashreplace").decode()) == text
    assert clean_body(f"{text} café".encode().decode("latin-1")) == f"{text} café"
