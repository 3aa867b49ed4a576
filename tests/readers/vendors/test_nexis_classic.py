import gzip
import html
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.readers.base import UnreadableFileError

BODY = [
    "NEW DELHI: About 300 dockers blocked the gates of the inland port on Monday, and said that"
    " they would stay until their wages for February and March were paid.",
    "Q: Will you stay?",
    "UPDATE: March 3, 2011",
    "LANGUAGE: English",
    "Police made no arrests.",
]
FACTS = ("DUP: Dockers strike; Port shut", "Harbour Post", "2011-03-07", "\n\n".join(BODY))
COVER = "Download Request: Selected Items: 1-{}\nTime Of Request: Friday, May 6, 2016\n\n"
ERROR = "We are sorry but there is an error in this document and it is not possible to display it."
TRAILER = [
    "GRAPHIC: The gates at noon",
    "LOAD-DATE: April 9, 2012",
    "LANGUAGE: ENGLISH",
    "SUBJECT: STRIKES (90%)",
    "Copyright 2011 Harbour Post\nAll Rights Reserved",
]


def blocks(number=1, body=BODY, trailer=TRAILER):
    return [
        f"{number} of 250 DOCUMENTS".center(78),
        "Harbour Post".center(78),
        "March 7, 2011 Monday".center(78) + "\n" + "Late Edition".center(78),
        "DUP: Dockers strike;\nPort shut",
        "BYLINE: Pat Example",
        "LENGTH: 44 words",
        "DATELINE: NEW DELHI",
        *(textwrap.fill(paragraph, 79, break_on_hyphens=False) for paragraph in body),
        *trailer,
    ]


def text(*articles):
    return "\n\n".join(block for article in articles for block in article) + "\n"


def page(*articles, count):
    def markup(article):
        lines = (html.escape(block).replace("\n", "<BR>") for block in article)
        return (
            "<!-- Hide XML section from browser\n<DOC NUMBER=1>\n<DOCFULL> -->"
            + "".join(f"<DIV><P><SPAN>{line}</SPAN></P></DIV>" for line in lines)
            + "<!-- Hide XML section from browser\n</DOCFULL>\n</DOC> -->"
        )

    head = f'<HTML><HEAD><META TOPIC="null" DOCUMENTS="{count}" /></HEAD><BODY><P>Terms: port</P>'
    return head + "".join(map(markup, articles)) + "</BODY></HTML>"


def rtf(*articles):
    lines = (block.replace("\n", r"\line ") for article in articles for block in article)
    return r"{\rtf1\ansi " + r"\par ".join(lines) + "}"


TWO = blocks(1), blocks(2)


@pytest.mark.parametrize(
    "content",
    [
        text(*TWO),
        COVER.format(2) + text(*TWO),
        "\ufeff" + text(*TWO).replace("\n", "\r\n"),
        gzip.compress(text(*TWO).encode()),
        (COVER.format(1) + text(blocks())) * 2,
        COVER.format(2) + "1. Dockers strike, Harbour Post\n\n" * 3000 + text(*TWO),
        page(*TWO, count=2),
        rtf(*TWO),
    ],
    ids=["text", "cover", "windows", "gzip", "joined", "contents", "html", "rtf"],
)
def test_every_delivery_gives_the_same_articles(load, content):
    result = load(content)
    assert result.facts == [FACTS, FACTS]
    assert [(article.record, article.language) for article in result.articles] == [
        (1, "en"),
        (2, "en"),
    ]
    assert result.notices == result.rejected == []


@pytest.mark.parametrize(
    ("opener", "written", "length", "trailer"),
    [
        ("Dokument 1 von 10", "Montag 7. März 2011", "LÄNGE: 9 Wörter", "UPDATE: 9. Mai 2011"),
        ("Document 1 de 10", "Lundi 7 mars 2011", "LONGUEUR: 9 mots", "LANGUE: FRENCH; FRANÇAIS"),
        ("1 of 10 DOCUMENTS", "7 maart 2011 maandag", "LENGTH: 9 woorden", "TAAL: NEDERLANDS"),
        ("Documento 1 de 10", "7 de marzo de 2011", "LONGITUD: 9 palabras", "IDIOMA: ESPAÑOL"),
    ],
)
def test_other_interface_languages(load, opener, written, length, trailer):
    result = load(text([opener, "Kurier", written, "Streik", length, "Der Hafen ruht.", trailer]))
    assert result.facts == [("Streik", "Kurier", "2011-03-07", "Der Hafen ruht.")]
    assert result.notices == []


def test_the_oldest_layout_labels_headline_and_body(load):
    article = [
        "1 of 1 DOCUMENT",
        "Copyright 1994 Harbour Newspapers\nHarbour Post",
        "March 7, 1994, Monday",
        "LENGTH: 9 words",
        "HEADLINE: Dockers strike",
        "BODY:\n   Dockers left the port at\nnoon.\n   Police looked on.",
        "LOAD-DATE: March 9, 1994",
    ]
    body = "Dockers left the port at noon.\n\nPolice looked on."
    assert load(text(article)).facts == [("Dockers strike", "Harbour Post", "1994-03-07", body)]


@pytest.mark.parametrize("written", ["March 2013", "Spring 2013", None])
def test_the_load_date_never_stands_in_for_the_day(load, written):
    article = blocks()
    article[2:3] = [written] if written else []
    (found,) = load(text(article)).articles
    assert (found.published_on, found.published_as_written) == (None, written)
    assert (found.title, found.source, found.text) == (FACTS[0], FACTS[1], FACTS[3])


@pytest.mark.parametrize(
    "content",
    [
        text(blocks(1), ["2 of 250 DOCUMENTS", ERROR], blocks(3)),
        text(blocks(1), [ERROR], blocks(3)),
        text(blocks(1), blocks(2, body=[ERROR]), blocks(3)),
        page(blocks(1), [ERROR], blocks(3), count=3),
    ],
    ids=["numbered", "bare", "under a header", "html"],
)
def test_an_error_notice_costs_one_article(load, content):
    result = load(content)
    assert result.facts == [FACTS, FACTS]
    assert [(bad.record, "We are sorry" in bad.reason) for bad in result.rejected] == [(2, True)]


@pytest.mark.parametrize("content", [COVER.format(3) + text(*TWO), page(*TWO, count=3)])
def test_a_count_that_differs_is_pointed_out(load, content):
    assert load(content).notices == ["it announces 3 articles but holds 2"]


@pytest.mark.parametrize(
    "content", [text(blocks(1), blocks(2, trailer=[])), page(*TWO, count=2)[:-300]]
)
def test_a_missing_end_is_pointed_out(load, content):
    result = load(content)
    assert len(result.articles) == 2
    assert ["cut short" in notice for notice in result.notices] == [True]


@pytest.mark.parametrize("content", [COVER.format(2), page(count=0)])
def test_a_cover_alone_holds_no_articles(load, content):
    with pytest.raises(UnreadableFileError, match="holds no articles"):
        load(content)


@pytest.mark.parametrize("deliver", [text, lambda *articles: page(*articles, count=2)])
def test_an_export_in_a_code_page_is_read(load, deliver):
    content = deliver(blocks(1), blocks(2, body=["The café shut."])).encode("cp1252")
    result = load(content)
    assert result.articles[1].text == "The café shut."


WORDS = st.sampled_from(["dockers", "Monday", "PUNE:", "sit-in", "300", "said.", '"We', "on,"])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(WORDS, min_size=1, max_size=50).map(" ".join), min_size=1, max_size=5))
def test_wrapped_paragraphs_come_back_as_they_were(load, body):
    assert load(text(blocks(body=body))).articles[0].text == "\n\n".join(body)
