"""Exports with few fields, or that were edited, joined or saved by another program."""

import pytest

from tests.readers.vendors.test_nexis_uni import as_docx

BODY = [
    "Dockers blocked the inland port on Monday, and asked for higher pay.",
    "Police said that they made no arrests.",
]
TOP = ("Dockers strike", "Harbour Post")
FACTS = (*TOP, "2021-03-07", "\n\n".join(BODY))
TITLE, SOURCE = TOP
DAY, RULE = "7 March 2021", "_" * 60
ACCESSION = "Document HARB000020210307eh3700001"
CITED = [f"Publication title: {SOURCE}", f"Publication date: {DAY}"]
FULL_TEXT = [f"Full text: {BODY[0]}", BODY[1]]
CODES = [f"HD {TITLE}", f"PD {DAY}", f"SN {SOURCE}", f"LP {BODY[0]}", f"TD {BODY[1]}"]

ARTICLES = {
    "uni": [*TOP, DAY, "Body", *BODY, "End of Document"],
    "uni in capitals": [*TOP, DAY, "BODY", *BODY, "END OF DOCUMENT"],
    "uni without heading": [*TOP, DAY, *BODY, "End of Document"],
    "uni with line breaks": ["\n".join([*TOP, DAY]), "Body", *BODY, "End of Document"],
    "nexis without labels": ["1 of 2 DOCUMENTS", SOURCE, DAY, TITLE, *BODY],
    "nexis in small letters": [
        *("1 of 2 Documents", SOURCE, DAY, TITLE, "Byline: Pat", "Length: 9 words"),
        *(*BODY, "Load-Date: May 1, 2021"),
    ],
    "factiva": [TITLE, "By Pat Example", "9 words", DAY, SOURCE, "English", *BODY, ACCESSION],
    "factiva without language": [TITLE, "9 words", DAY, SOURCE, *BODY, "Document HARB0001"],
    "factiva without count": [TITLE, DAY, SOURCE, *BODY, ACCESSION],
    "factiva with line breaks": [TITLE, f"9 words\n{DAY}\n{SOURCE}\nEnglish", *BODY, ACCESSION],
    "factiva codes": CODES,
}
PROQUEST = {
    "text last": [RULE, f"Title: {TITLE}", *CITED, *FULL_TEXT],
    "dashes": ["-" * 40, TITLE, *FULL_TEXT, *CITED],
    "openers": ["Document 2 of 2", TITLE, *FULL_TEXT, *CITED],
    "no rules": [TITLE, *FULL_TEXT, *CITED, "ProQuest document ID: 7", "Database: News"],
    "citation": [RULE, TITLE, f"Publication info: {SOURCE} ; Pune [Pune]{DAY}: 3.", *FULL_TEXT],
}
NOTICES = [
    "Error: the document could not be retrieved.",
    "This article is no longer available, for reasons of copyright.",
]


def as_rtf(lines):
    return r"{\rtf1\ansi " + r"\par ".join(lines).replace("\n", r"\line ") + "}"


def as_html(lines):
    return "<html><body><p>" + "<p>".join(lines).replace("\n", "<br>") + "</body></html>"


@pytest.mark.parametrize("save", [as_docx, as_rtf, as_html, "\n\n".join])
@pytest.mark.parametrize("layout", ARTICLES)
def test_few_fields_are_enough(load, layout, save):
    assert load(save(ARTICLES[layout] * 2)).facts == [FACTS, FACTS]


@pytest.mark.parametrize("save", ["\n".join, "\n\n".join, as_html])
@pytest.mark.parametrize("layout", PROQUEST)
def test_proquest_with_few_fields(load, layout, save):
    assert load(save(PROQUEST[layout] * 2)).facts == [FACTS, FACTS]


@pytest.mark.parametrize("layout", ["uni", "nexis in small letters", "factiva"])
def test_text_without_blank_lines_and_named_as_a_table(load, layout):
    result = load("\n".join(ARTICLES[layout] * 2), "export.csv")
    assert [(*facts[:3], facts[3].split()) for facts in result.facts] == [
        (*FACTS[:3], FACTS[3].split())
    ] * 2


@pytest.mark.parametrize("layout", ["uni", "factiva"])
def test_a_lost_end_marker_merges_no_articles(load, layout):
    assert load(as_rtf(ARTICLES[layout][:-1] + ARTICLES[layout])).facts == [FACTS, FACTS]


def test_nexis_uni_without_dates(load):
    lines = [line for line in ARTICLES["uni"] if line != DAY]
    assert load(as_docx(lines * 2)).facts == [(*TOP, "None", FACTS[3])] * 2


@pytest.mark.parametrize("notice", NOTICES)
@pytest.mark.parametrize(
    ("article", "above"),
    [(ARTICLES["uni"], []), (ARTICLES["factiva"], []), (PROQUEST["text last"], [RULE])],
    ids=["uni", "factiva", "proquest"],
)
def test_a_notice_of_any_vendor_costs_one_article(load, article, above, notice):
    result = load("\n\n".join([*article, *above, notice, *article]))
    assert result.facts == [FACTS, FACTS]
    assert [(bad.record, notice in bad.reason) for bad in result.rejected] == [(2, True)]


def test_joined_rtf_files_are_all_read(load):
    assert load(as_rtf(ARTICLES["factiva"]) * 2).facts == [FACTS, FACTS]


def test_joined_xml_files_are_all_read(load):
    content = (
        '<?xml version="1.0"?><ppsarticleResultSet count="1"><ppsarticle>'
        f"<headline>{TITLE}</headline><sourceName>{SOURCE}</sourceName>"
        f"<publicationDate>2021-03-07</publicationDate><leadParagraph>{BODY[0]}</leadParagraph>"
        f"<tailParagraphs>{BODY[1]}</tailParagraphs></ppsarticle></ppsarticleResultSet>"
    )
    result = load(content * 2)
    assert (result.facts, result.notices) == ([FACTS, FACTS], [])


ROWS = "".join(f"<tr><td>{code[:2]}</td><td>{code[3:]}</td></tr>" for code in CODES)


@pytest.mark.parametrize(
    "article",
    [
        f"<table>{ROWS}</table>",
        f'<div class="article enArticle"><table>{ROWS}</table></div>',
        f'<div class="article enArticle"><span class="enHeadline">{TITLE}</span><div>{DAY}</div>'
        f"<div>{SOURCE}</div><p>{BODY[0]}</p><p>{BODY[1]}</p><p>{ACCESSION}</p></div>",
    ],
    ids=["table", "table in an article", "paragraphs"],
)
def test_factiva_html_with_few_classes(load, article):
    assert load(f"<html><body>{article * 2}</body></html>").facts == [FACTS, FACTS]
