import io

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from protestwire.readers.base import UnreadableFileError

BODY = ["NEW DELHI: Dockers blocked the port.", "Section: the word was on every banner.", "Q: Why?"]
TITLE = "4 June 2019: dockers strike"
FACTS = (TITLE, "Harbour Post", "2019-07-01", "\n\n".join(BODY))
ERROR = "We are sorry but there is an error in this document and it is not possible to display it."
END = "\nEnd of Document"
LINK = "https://advance-lexis-com.library.example/api/document?id=urn:contentItem:AB12-00&crid=me"


def article(source=("Harbour Post",), written="July 1, 2019 Monday 9:20 AM GMT", body=BODY):
    return [
        TITLE,
        *source,
        written,
        "Late Edition",
        "\nCopyright 2019 Harbour Post All Rights Reserved",
        "Section:\xa0NEWS; Pg. 3",
        "Length:\xa020 words",
        "Byline:\xa0Pat Example",
        "Body",
        *body[:1],
        "",
        "",
        *body[1:],
        "\nGraphic",
        "The gates at noon",
        "Classification",
        "Language:\xa0ENGLISH",
        "Subject:\xa0STRIKES (90%)",
        "\nLoad-Date:\xa0August 2, 2019",
        END,
    ]


def cover(count):
    entries = [[f"{n + 1}. {TITLE}", "Client/Matter: -None-", "Narrowed by:"] for n in range(count)]
    top = ["Date and Time: 5 July 2019 09:31", "Job Number: 1", f"Documents ({count})"]
    return top + [line for entry in entries for line in entry]


def as_docx(lines, link=None):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Page 1 of 9"
    for line in lines:
        paragraph = document.add_paragraph(line)
        if line == "Narrowed by:":
            document.add_table(1, 2).rows[0].cells[0].text = "News"
        if link and line == TITLE:
            hyperlink = OxmlElement("w:hyperlink")
            target = document.part.relate_to(link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
            hyperlink.set(qn("r:id"), target)
            hyperlink.append(paragraph.runs[0].element)
            paragraph._p.append(hyperlink)
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def as_rtf(lines, link=None):
    text = r"\par ".join(lines).replace("\n", r"\line ").replace("\xa0", r"\~")
    if link:
        field = rf'{{\field{{\*\fldinst{{HYPERLINK "{link}"}}}}{{\fldrslt {TITLE}}}}}'
        text = text.replace(TITLE, field)
    return r"{\rtf1\ansi{\header Page 1 of 9\par}" + text + "}"


@pytest.mark.parametrize("save", [as_docx, as_rtf, "\n".join])
@pytest.mark.parametrize("top", [[], cover(2)], ids=["bare", "cover"])
def test_every_delivery_gives_the_same_articles(load, save, top):
    result = load(save(top + article(source=["Blog Wire", "Harbour Post"]) + article()))
    assert result.facts == [FACTS, FACTS]
    assert [found.language for found in result.articles] == ["en", "en"]
    assert result.notices == result.rejected == []


@pytest.mark.parametrize("save", [as_docx, as_rtf])
def test_the_link_gives_the_id_and_nothing_of_the_user(load, save):
    result = load(save(article(), LINK))
    assert result.facts == [FACTS]
    assert result.articles[0].source_article_id == "AB12-00"
    assert result.articles[0].url == (
        "https://advance.lexis.com/api/document?id=urn:contentItem:AB12-00"
    )


@pytest.mark.parametrize("top", [[], cover(2)], ids=["bare", "cover"])
@pytest.mark.parametrize(
    "missing", ["Section:\xa0", "Length:", "Byline:", "Body", "Late", "\nLoad"]
)
def test_a_part_may_be_missing(load, top, missing):
    lines = [line for line in article() if not line.startswith(missing)]
    assert load(as_rtf(top + lines * 2)).facts == [FACTS, FACTS]


def test_a_lost_end_marker_loses_no_article(load):
    assert load(as_rtf(article()[:-1] + article())).facts == [FACTS, FACTS]


@pytest.mark.parametrize("top", [[], cover(2)], ids=["bare", "cover"])
@pytest.mark.parametrize(
    "broken", [[ERROR], [ERROR, END], [TITLE, ERROR, END], article(body=[ERROR])]
)
@pytest.mark.parametrize("place", [1, 2])
def test_an_error_notice_costs_one_article(load, top, broken, place):
    result = load(as_rtf(top + (broken + article() if place == 1 else article() + broken)))
    assert result.facts == [FACTS]
    assert [(bad.record, "sorry" in bad.reason) for bad in result.rejected] == [(place, True)]
    assert result.notices == []


def test_a_citation_is_rejected(load):
    result = load(as_rtf(article() + article(body=[])))
    assert [(bad.record, "no full text" in bad.reason) for bad in result.rejected] == [(2, True)]


def test_a_german_export(load):
    lines = [*article(written="Montag 1. Juli 2019")[:-1], "Ende des Dokuments"]
    result = load(as_docx(lines))
    assert (result.facts, result.notices) == ([FACTS], [])


def test_a_missing_article_and_a_missing_end_are_pointed_out(load):
    result = load(as_docx(cover(3) + article() + article()[:-7]))
    assert result.facts == [FACTS, FACTS]
    assert result.notices[0] == "it announces 3 articles but holds 2"
    assert "cut short" in result.notices[1]


def test_the_list_in_a_zip_download_is_no_error(load):
    result = load(as_docx(cover(2)))
    assert result.articles == result.rejected == []
    assert "only the list" in result.notices[0]


@pytest.mark.parametrize("lines", [[], cover(0), ["Notes on Nexis", "Body", "End of Document"]])
def test_other_word_files_hold_no_articles(load, lines):
    with pytest.raises(UnreadableFileError, match="holds no articles"):
        load(as_docx(lines))


def test_a_broken_download_is_named_as_such(load):
    with pytest.raises(UnreadableFileError, match="damaged or incomplete"):
        load(as_docx(article())[:5000], "Files (1).DOCX")
