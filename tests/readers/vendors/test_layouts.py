"""The vendors' rarer layouts, in each kind of file. All texts are fictional."""

import textwrap
from contextlib import suppress
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.readers.base import UnreadableFileError
from tests.readers.printing import pdf
from tests.readers.vendors.test_nexis_uni import as_docx
from tests.readers.vendors.test_sparse_exports import BODY, FACTS, SOURCE, TITLE, as_html, as_rtf

DAY, COUNTER, LENGTH = "March 7, 2021", "1 of 2 DOCUMENTS", "LENGTH: 20 words"
RIGHTS = "Copyright 2021 Harbour Post"
END = ["LOAD-DATE: May 1, 2021", "LANGUAGE: ENGLISH", f"{RIGHTS}\nAll Rights Reserved"]
NOTICE = "No part of this service may be copied or passed on without the written leave of its owner"
NEXIS = {
    "fields below": [SOURCE, DAY, TITLE, *BODY, "SECTION: News", LENGTH, "BYLINE: Pat", *END],
    "fields around": [SOURCE, DAY, TITLE, "SECTION: News", *BODY, LENGTH, *END],
    "fields last": [SOURCE, DAY, TITLE, *BODY, END[0], LENGTH, END[2]],
    "notice": [SOURCE, NOTICE, DAY, TITLE, LENGTH, *BODY, *END],
    "short notice": [SOURCE, "Text may be delayed by 24 hours", DAY, TITLE, LENGTH, *BODY, *END],
    "rights as notice": [SOURCE, RIGHTS, DAY, TITLE, LENGTH, *BODY, *END],
    "notice right below": [f"{SOURCE}\nDistributed by Example Wire", DAY, TITLE, LENGTH, *BODY],
    "headline above date": [SOURCE, TITLE, DAY, LENGTH, *BODY, *END],
    "headline first": [TITLE, SOURCE, DAY, LENGTH, *BODY, *END],
    "aggregator": ["Example Blogs", SOURCE, DAY, TITLE, LENGTH, *BODY, *END],
    "oldest": [
        f"{RIGHTS}\n{SOURCE}",
        DAY,
        LENGTH,
        f"HEADLINE: {TITLE}",
        "BODY:",
        *BODY,
        END[0],
    ],
}
CITATION = f"{SOURCE} ; Pune [Pune]. 07 Mar 2021: A.1."
CITED = [f"Publication title: {SOURCE}; Pune", f"Publication date: {DAY}"]
ID = ["ProQuest document ID: 7001", "Database: News"]
LINK = "ProQuest document link"
TEXT = [f"Full text: {BODY[0]}", BODY[1]]
PROQUEST = {
    "labels": [TITLE, "Author: Pat", f"Publication info: {CITATION}", LINK, *TEXT, *CITED, *ID],
    "no indexing": [TITLE, "Author: Pat", f"Publication info: {CITATION}", LINK, *TEXT],
    "cells": [
        TITLE,
        "Full text:",
        *BODY,
        "Subject:",
        "Ports",
        "Publication title:",
        SOURCE,
        CITED[1],
        *ID,
    ],
    "no id": [TITLE, "Author: Pat", *TEXT, *CITED],
    "headings": [TITLE, f"Pat . {CITATION}", LINK, "FULL TEXT", *BODY, "DETAILS", *CITED, *ID],
    "headings alone": [TITLE, CITATION, LINK, "ABSTRACT", "It is shut.", "FULL TEXT", *BODY],
}
RECORD = "Record Number: 17F0A1B2C3D4"
NEWSBANK = {
    "new": [TITLE, f"{DAY} | {SOURCE}", "Author/Byline: Pat | Page: 3", "20 Words", *BODY, RIGHTS],
    "cited": [
        *(TITLE, f"{SOURCE} - {DAY}", "Readability: 9 grade level", *BODY, "Citation (apa Style)"),
        f"Pat. ({DAY}). {TITLE}. {SOURCE}, p. 3. Available from NewsBank: Access World News.",
    ],
    "old": [
        *(TITLE, f"{SOURCE} - Sunday, {DAY}", "Author: Pat", *BODY, "Caption: The gates"),
        *("Edition: Final\nPage: A3", "Index Terms: ports", RECORD, RIGHTS),
    ],
    "no byline": [TITLE, f"{SOURCE} - {DAY}", *BODY, "Section: News", RECORD],
    "stacked": [TITLE, SOURCE, DAY, "Author: Pat", *BODY, RECORD, RIGHTS],
    "date first": [TITLE, DAY, SOURCE, "Author/Byline: Pat", "20", "Words", *BODY],
    "oldest": [SOURCE, DAY, "Section: News", TITLE, "Author: Pat", *BODY, RIGHTS, RECORD],
    "mailed": [f"Paper: {SOURCE}\nTitle: {TITLE}\nDate: {DAY}", *BODY, "Page: A3", RIGHTS],
}
SAVES = pytest.mark.parametrize("save", ["\n\n".join, as_html, as_rtf, pdf])


def typed(blocks):
    """As LexisNexis does it: 80 columns, and names, dates and notices centred."""
    flush = (TITLE, *BODY)
    return "\n\n".join(
        "\n".join(
            line if block in flush or ":" in block else line.center(80).rstrip()
            for part in block.split("\n")
            for line in textwrap.wrap(part, 79)
        )
        for block in blocks
    )


@pytest.mark.parametrize("save", [typed, as_rtf, pdf])
@pytest.mark.parametrize("counter", [[COUNTER], []])
@pytest.mark.parametrize("layout", NEXIS)
def test_nexis(load, layout, counter, save):
    result = load(save([*counter, *NEXIS[layout]] * 3))
    assert (result.facts, result.rejected) == ([FACTS] * 3, [])


def test_nexis_with_fields_below_a_long_text(load):
    (found,) = load(typed([COUNTER, SOURCE, DAY, TITLE, *BODY * 20, LENGTH, *END])).facts
    assert found == (*FACTS[:3], "\n\n".join(BODY * 20))


def test_nexis_with_one_counter_lost_and_a_notice_under_the_date(load):
    article = [SOURCE, DAY, NOTICE, TITLE, LENGTH, *BODY, *END]
    assert load(typed([COUNTER, *article, *article])).facts == [FACTS] * 2


@pytest.mark.parametrize("above", [[], [BODY[0]], [BODY[0], RIGHTS]])
def test_a_listing_in_the_text_starts_no_article(load, above):
    listing = [*above, "Town Hall", "March 9, 2021", "LENGTH: 90 minutes", BODY[1], *BODY]
    (found,) = load(typed([SOURCE, DAY, TITLE, LENGTH, *listing, *END])).articles
    assert found.text == "\n\n".join(listing)


def test_a_headline_right_under_the_centred_name(load):
    content = f"{typed([COUNTER, SOURCE])}\n{typed([TITLE, DAY, LENGTH, *BODY, *END])}"
    assert load(content).facts == [FACTS]


def test_a_nexis_citation_is_rejected(load):
    result = load(typed([COUNTER, SOURCE, DAY, TITLE, "And a second deck", LENGTH, *END]))
    assert ["no full text" in bad.reason for bad in result.rejected] == [True]


def test_nexis_uni_with_a_notice_under_the_source(load):
    article = [TITLE, SOURCE, NOTICE, DAY, "Body", *BODY, "End of Document"]
    assert load(as_docx(["Job Number: 1", "Documents (2)", *article * 2])).facts == [FACTS] * 2


@SAVES
@pytest.mark.parametrize("layout", PROQUEST)
def test_proquest_between_a_banner_and_a_footer(load, layout, save):
    banner = ["These documents are for your own use.", "Email 1 of 1"]
    result = load(save([*banner, *PROQUEST[layout] * 3, "Database copyright 2024 ProQuest LLC."]))
    assert (result.facts, result.rejected, result.notices) == ([FACTS] * 3, [], [])


@pytest.mark.parametrize("layout", ["labels", "cells", "headings"])
def test_a_proquest_citation_costs_no_other_article(load, layout):
    whole = PROQUEST[layout]
    cited = [line for line in whole if line not in BODY and "full text" not in line.lower()]
    result = load(as_html([*cited, *whole, *cited]))
    assert (result.facts, [bad.record for bad in result.rejected]) == ([FACTS], [1, 3])


def test_proquest_under_a_large_logo(load):
    logo = f'<title>ProQuest</title><img src="data:image/png;base64,{"A" * 99_000}">'
    assert load(f"<html>{logo}{as_html(PROQUEST['labels'])}").facts == [FACTS]


def tdm(text=None, day="Mar 7, 2021"):
    text = text or f"<Text>{escape(as_html(BODY))}</Text>"
    return (
        f"<RECORD><GOID>7001</GOID><Obj><TitleAtt><Title>{TITLE}</Title></TitleAtt>"
        f"<NumericDate>2021-03-07</NumericDate><AlphaDate>{day}</AlphaDate></Obj>"
        f"<TextInfo>{text}</TextInfo><DFS><PubFrosting><Title>{SOURCE}</Title></PubFrosting></DFS>"
        "</RECORD>"
    )


@pytest.mark.parametrize(
    "record",
    [
        tdm(),
        tdm(f"<Text><![CDATA[{as_html(BODY)}]]></Text>"),
        tdm(f"<HiddenText>{FACTS[3]}</HiddenText>"),
        f"<Record><RecordID>7001</RecordID><RecordTitle>{TITLE}</RecordTitle><Publication><Title>"
        f"{SOURCE} (1923-Current file)</Title></Publication><NumericPubDate>20210307"
        f"</NumericPubDate><FullText>{FACTS[3]}</FullText></Record>",
    ],
    ids=["escaped", "quoted", "ocr", "historical"],
)
def test_proquest_xml_gives_the_article_of_its_other_exports(load, record):
    (same,) = load(as_html(PROQUEST["labels"])).articles
    for content, count in [(record, 1), (record * 2, 2), (f"<all>{record * 2}</all>", 2)]:
        result = load(f'<?xml version="1.0"?>\n{content}')
        assert result.facts == [FACTS] * count
        assert result.articles[0].article_id == same.article_id


def test_proquest_xml_without_a_text_or_a_day(load):
    result = load(tdm("<Other/>") + tdm("<Text></b>") + tdm(day="Spring 2021"))
    assert [bad.record for bad in result.rejected] == [1, 2]
    assert result.articles[0].published_on is None


@SAVES
@pytest.mark.parametrize("layout", NEWSBANK)
def test_newsbank(load, layout, save):
    result = load(save(NEWSBANK[layout] * 3))
    assert (result.facts, result.rejected, result.notices) == ([FACTS] * 3, [], [])


def test_a_saved_newsbank_page(load):
    menu = ["Search", "My Folder", "Cite", "Print", "Download"]
    assert load(as_html([*menu, *NEWSBANK["new"], *menu, "© NewsBank, inc."])).facts == [FACTS]


def test_dates_in_a_newsbank_text_start_no_article(load):
    body = [BODY[0], "Strikes so far", "Pune - March 1, 2021", "Goa", "March 2, 2021", BODY[1]]
    (found,) = load("\n".join([TITLE, f"{SOURCE} - {DAY}", *body, RECORD])).articles
    assert (found.text, found.source_article_id) == ("\n\n".join(body), "17F0A1B2C3D4")


LAYOUTS = [*NEXIS.values(), *PROQUEST.values(), *NEWSBANK.values(), [tdm()]]
LINES = st.sampled_from(sorted({COUNTER, "", *(line for lines in LAYOUTS for line in lines)}))


@settings(derandomize=True, max_examples=120, deadline=None)
@given(st.sampled_from(LAYOUTS), st.lists(LINES, max_size=12), st.integers(0, 12))
def test_every_record_is_loaded_or_rejected(load, article, stray, place):
    with suppress(UnreadableFileError):
        result = load("\n\n".join([*article, *stray, *article[place:]]))
        numbers = sorted(record.record for record in result.articles + result.rejected)
        assert numbers == list(range(1, max(len(numbers), 1) + 1))
        assert all(bad.reason for bad in result.rejected)
