import gzip

import pytest

from protestwire.readers.base import LONGEST_RECORD
from protestwire.readers.wires import document
from tests.readers.loading import fields, load

TITLE = "Dockers strike"
FIRST, SECOND = "Dockers struck at the café quay on Monday.", "Police stayed away."
TEXT = f"{FIRST}\n\n{SECOND}"
PARAGRAPHS = f"<p>{FIRST}</p>\n<p>{SECOND}</p>"


def nitf(content=PARAGRAPHS, number=1):
    return f"""<nitf xmlns="http://iptc.org/std/NITF/2006-10-18/"><head><docdata>
    <doc-id id-string="{number}"/><date.release norm="00000000T000000"/>
    <date.issue norm="20210407T013000+0530"/><doc.copyright holder="Tessel Wire"/></docdata></head>
    <body><body.head><hedline><hl1>{TITLE}</hl1></hedline><byline>By Pat Example</byline>
    <abstract>In short.</abstract></body.head><body.content>
    <media><media-caption>A crane.</media-caption></media>{content}</body.content>
    <body.end><tagline>Sam helped.</tagline></body.end></body></nitf>"""


def component(content, headline=TITLE, role="Main"):
    lines = f"<NewsLines><HeadLine>{headline}</HeadLine></NewsLines>" if headline else ""
    return f"""<NewsComponent><Role FormalName="{role}"/>{lines}<ContentItem>
    <MediaType FormalName="Text"/><DataContent>{content}</DataContent></ContentItem>
    </NewsComponent>"""


def newsml(components, revision=1):
    return f"""<NewsML><NewsItem><Identification><NewsIdentifier><ProviderId>t.example</ProviderId>
    <DateId>20210407</DateId><NewsItemId>A1</NewsItemId><RevisionId>{revision}</RevisionId>
    </NewsIdentifier></Identification><NewsManagement>
    <FirstCreated>20210407T013000+0530</FirstCreated></NewsManagement><NewsComponent>
    <AdministrativeMetadata><Provider><Party FormalName="Tessel Wire"/></Provider>
    </AdministrativeMetadata>{components}</NewsComponent></NewsItem></NewsML>"""


def g2_item(content, kind="text", guid="a"):
    return f"""<n:newsItem guid="{guid}"><n:itemMeta><n:itemClass qcode="ninat:{kind}"/>
    <n:provider><n:name>Tessel Wire</n:name></n:provider>
    <n:versionCreated>2021-05-01T00:00:00Z</n:versionCreated>
    <n:firstCreated>2021-04-07T01:30:00+05:30</n:firstCreated></n:itemMeta>
    <n:contentMeta><n:headline>{TITLE}</n:headline></n:contentMeta>
    <n:contentSet>{content}</n:contentSet></n:newsItem>"""


def g2(*items):
    return f"""<n:newsMessage xmlns:n="http://iptc.org/std/nar/2006-10-01/"><n:itemSet>
    {"".join(items)}</n:itemSet></n:newsMessage>"""


def sgml(number, text):
    return f"""<REUTERS NEWID="{number}">\n<DATE> 7-APR-1987 23:37:46.03</DATE>
<UNKNOWN>&#5;&#22;f2882&#31;reute</UNKNOWN>\n{text}\n</REUTERS>\n"""


XHTML = f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{PARAGRAPHS}</body></html>'
TYPED = f"""(Adds detail)\n    By Pat Example\n    Dockers struck at the café\nquay on Monday.
    {SECOND}\n\n (Reporting by Pat Example; Editing by\nSam Sample)"""
SGML_BODY = """<TEXT>&#2;<TITLE>ACME &lt;AC> STRUCK</TITLE><DATELINE>  TESSEL, April 7 - </DATELINE>
<BODY>Dockers struck\nin Zürich.\n    Police stayed away.\n Reuter\n&#3;</BODY></TEXT>"""
DECLARED = '<?xml version="1.0" encoding="{}"?>\n' + nitf()

SAME_STORY = {
    "nitf": nitf(),
    "windows": "\ufeff" + nitf().replace("\n", "\r\n"),
    "latin-1": DECLARED.format("ISO-8859-1").encode("latin-1"),
    "utf-16": DECLARED.format("UTF-16").encode("utf-16"),
    "not-utf-16": DECLARED.format("UTF-16"),
    "gzipped": gzip.compress(nitf().encode()),
    "wrapped": f"<archive><!-- <nitf> -->{nitf()}</archive>",
    "html-entity": nitf().replace("é", "&eacute;"),
    "sign-offs": nitf(PARAGRAPHS + "<p>ab/cd</p><p>___</p><p>(c) Tessel Wire 2021</p>"),
    "repeated-lead": nitf(
        f'<block class="lead_paragraph"><p>{FIRST}</p></block>'
        f'<block class="full_text"><p>LEAD: {FIRST}</p>{PARAGRAPHS}</block>'
    ),
    "newsml-nitf": newsml(component(nitf())),
    "newsml-xhtml": newsml(component(XHTML) + component("<p>A crane.</p>", None, "Caption")),
    "newsml-escaped": newsml(component(f"<![CDATA[{PARAGRAPHS}<!-- </NewsItem>-->]]>")),
    "g2-nitf": g2(g2_item(f"<n:inlineXML>{nitf()}</n:inlineXML>")),
    "g2-xhtml": g2(g2_item(f"<n:inlineXML>{XHTML}</n:inlineXML>")),
    "g2-one-paragraph": g2(g2_item(f"<n:inlineXML><p>{TYPED}</p></n:inlineXML>")),
    "g2-typed": g2(g2_item(f"<n:inlineData>{TYPED}</n:inlineData>")),
}


@pytest.mark.parametrize("name", SAME_STORY)
def test_one_story_in_every_markup(tmp_path, name):
    loaded = load(tmp_path / name, SAME_STORY[name])
    assert list(map(fields, loaded.articles)) == [(TITLE, "Tessel Wire", "2021-04-07", TEXT)]
    assert not (loaded.rejected or loaded.notices or loaded.is_cut_short)


def test_items_without_text_are_rejected_in_their_place(tmp_path):
    text = f"<n:inlineXML>{XHTML}</n:inlineXML>"
    items = ["<n:packageItem/>", g2_item(text), g2_item(text, "picture"), g2_item(text, guid="b")]
    loaded = load(tmp_path / "a.xml", g2(*items))
    assert [article.record for article in loaded.articles] == [2, 4]
    assert "packageItem" in loaded.reasons[0] and "picture" in loaded.reasons[1]


def test_stories_of_one_newsml_item_stay_apart_and_revisions_together(tmp_path):
    stories = component(PARAGRAPHS) + component("<p>Nurses marched.</p>", "Nurses")
    loaded = load(tmp_path / "a.xml", newsml(stories) + newsml(component(PARAGRAPHS), revision=2))
    first, second, revised = loaded.articles
    assert (second.record, second.title, second.text) == (2, "Nurses", "Nurses marched.")
    assert second.article_id != first.article_id == revised.article_id


def test_reuters_21578(tmp_path):
    brief = '<TEXT TYPE="BRIEF">&#2;***<TITLE>FLASH</TITLE>Blah blah blah.&#3;</TEXT>'
    content = '<!DOCTYPE lewis SYSTEM "lewis.dtd">\n' + sgml(1, brief) + sgml(2, SGML_BODY)
    loaded = load(tmp_path / "a.sgm", content.encode("latin-1"))
    text = "TESSEL, April 7 - Dockers struck in Zürich.\n\nPolice stayed away."
    assert fields(loaded.articles[0]) == ("ACME <AC> STRUCK", "Reuters", "1987-04-07", text)
    assert loaded.reasons == ["the story is a headline with no body"]


def test_rcv1_numbers_do_not_clash_with_21578(tmp_path):
    item = f"""<newsitem itemid="2" date="1996-08-20" xml:lang="en"><title>UK: {TITLE}</title>
    <headline>{TITLE}</headline><text>{PARAGRAPHS}<p>-- Tessel newsroom +44 000</p></text>
    <copyright>(c) 1996</copyright></newsitem>"""
    (article,) = load(tmp_path / "2newsML.xml", item).articles
    (older,) = load(tmp_path / "a.sgm", sgml(2, SGML_BODY)).articles
    assert fields(article) == (TITLE, "Reuters", "1996-08-20", TEXT)
    assert article.article_id != older.article_id


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("kept", [3, 30, 150])
def test_a_cut_file_gives_its_whole_items(tmp_path, pack, kept):
    whole, last = sgml(1, SGML_BODY).encode(), sgml(2, SGML_BODY).encode()
    loaded = load(tmp_path / "a.sgm", pack(whole) + pack(last)[:kept])
    assert (len(loaded.articles), loaded.rejected, loaded.is_cut_short) == (1, [], True)


def test_a_file_cut_between_items_is_noticed(tmp_path):
    loaded = load(tmp_path / "a.xml", f"<archive>{nitf()}")
    assert (loaded.texts, loaded.is_cut_short) == ([TEXT], True)


BAD_ITEMS = {
    "not valid XML": lambda: nitf("<p>Open").encode(),
    "valid XML": lambda: nitf().removesuffix("</nitf>").encode(),
    "nested more than 256 deep": lambda: nitf("<b>" * 300 + "</b>" * 300).encode(),
    "longer than": lambda: nitf("a" * LONGEST_RECORD).encode(),
    "don't decode": lambda: nitf().encode().replace(b"<p>", b"<p>\xe2", 1),
}


@pytest.mark.parametrize("reason", BAD_ITEMS)
def test_a_bad_item_costs_one_record(tmp_path, reason):
    loaded = load(tmp_path / "a.xml", BAD_ITEMS[reason]() + nitf(number=2).encode())
    assert [(article.record, article.text) for article in loaded.articles] == [(2, TEXT)]
    assert reason in loaded.reasons[0]


def test_entities_are_not_expanded(tmp_path):
    (tmp_path / "other").write_text("private")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    doctype = f'<!DOCTYPE nitf [<!ENTITY e0 "ha">{laughs}<!ENTITY f SYSTEM "{tmp_path}/other">]>'
    loaded = load(tmp_path / "a.xml", doctype + nitf("<p>Said &e9; and &f; today.</p>"))
    assert loaded.texts == ["Said &e9; and &f; today."]


@pytest.mark.parametrize("block", [1, 50, 333])
def test_where_blocks_end_makes_no_difference(tmp_path, monkeypatch, block):
    monkeypatch.setattr(document, "_BLOCK", block)
    item = nitf(f"<!--\n</nitf>\n-->{PARAGRAPHS}").replace("<nitf ", "<nitf\n")
    assert load(tmp_path / "a.xml", item * 5).texts == [TEXT] * 5
