import json

import pytest

from tests.readers.loading import fields, load

URL = "https://www.news.example/dockers"
TEXT = "Dockers struck on Monday.\n\nPolice stayed away."
HTML = """<figure><img src="a"><figcaption>A crane.</figcaption></figure>
<p>Dockers <a href="a">struck</a> on\nMonday.</p><ul><li><a href="b">Nurses march</a></li></ul>
<p>Police stayed away.</p><p>The post Dockers appeared first on Tessel News.</p>"""
NAMESPACES = """xmlns:content="http://purl.org/rss/1.0/modules/content/"
xmlns:media="http://search.yahoo.com/mrss/" xmlns:dc="http://purl.org/dc/elements/1.1/"
xmlns:feedburner="http://rssnamespace.org/feedburner/ext/1.0" """
CONTENT = f"<content:encoded><![CDATA[{HTML}]]></content:encoded>"


def item(more=CONTENT, link=URL, title="Pay &amp; hours"):
    return f"""<item><title>{title}</title><link>{link}</link><description>In short.</description>
    <pubDate>Wed, 07 Apr 2021 01:30:00 +0530</pubDate>{more}</item>"""


def rss(*items):
    return f"""<rss version="2.0" {NAMESPACES}><channel><title>Tessel News: all</title>
    <link>https://news.example/</link>{"".join(items)}</channel></rss>"""


SAME_ENTRY = {
    "rss": rss(item()),
    "sloppy": '\n<?xml version="1.0"?>' + rss(item(title="Pay &&nbsp;hours")),
    "caption": rss(
        item("<media:description>" + "A crane. " * 20 + f"</media:description>{CONTENT}")
    ),
    "redirected": rss(
        item(f"{CONTENT}<feedburner:origLink>{URL}</feedburner:origLink>", "http://r.example/1")
    ),
    "rss-1": f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" {NAMESPACES}
        xmlns="http://purl.org/rss/1.0/"><channel><title>T</title><items/></channel>
        <item rdf:about="{URL}"><title>Pay &amp; hours</title><link>{URL}</link>
        <dc:date>2021-04-07T01:30:00+05:30</dc:date>{CONTENT}</item></rdf:RDF>""",
    "atom": f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>T</title><entry><id>tag:1</id>
        <title type="html">Pay &amp;amp; &lt;b>hours&lt;/b></title><link href="{URL}"/>
        <updated>2021-05-01T00:00:00Z</updated><published>2021-04-07T23:30:00-08:00</published>
        <content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">
        {HTML.replace('"a"><fig', '"a"/><fig')}</div></content></entry></feed>""",
}


@pytest.mark.parametrize("name", SAME_ENTRY)
def test_an_entry_is_the_same_article_as_its_scraped_page(tmp_path, name):
    loaded = load(tmp_path / name, SAME_ENTRY[name])
    (article,) = loaded.articles
    (scraped,) = load(tmp_path / "a.json", json.dumps({"url": URL, "text": "Other."})).articles
    assert fields(article) == ("Pay & hours", "news.example", "2021-04-07", TEXT)
    assert article.article_id == scraped.article_id
    assert not (loaded.notices or loaded.is_cut_short)


def test_summaries_are_counted_and_empty_entries_rejected(tmp_path):
    empty = "<item><title>Headline alone</title></item>"
    loaded = load(tmp_path / "a.rss", rss(item(), item("", URL + "2"), empty))
    assert loaded.texts == [TEXT, "In short."]
    assert loaded.notices == ["1 of its 3 entries hold only a summary of the article"]
    assert loaded.reasons == ["the entry has no text"]
    assert [article.is_partial for article in loaded.articles] == [False, True]


@pytest.mark.parametrize(
    ("ending", "is_partial"),
    [
        ("<p>Police stayed [&#8230;]</p><p>The post A appeared first on B.</p>", True),
        ('<p><a href="a">Continue reading <span>Pay</span> &rarr;</a></p>', True),
        ('<p>Police left. <a href="a">Read more</a></p>', True),
        ('<p>Read more: <a href="b">Nurses march</a></p>', False),
        (f"<p>{'The port is old. ' * 70}It was...</p>", False),
        ("<p>Pupils say that they read more.</p>", False),
    ],
)
def test_an_excerpt_in_place_of_the_content_is_partial(tmp_path, ending, is_partial):
    content = f"<content:encoded><![CDATA[<p>Dockers struck.</p>{ending}]]></content:encoded>"
    (article,) = load(tmp_path / "a.rss", rss(item(content))).articles
    assert article.is_partial == is_partial


def test_entries_that_share_a_link_stay_apart(tmp_path):
    entries = [item(link=f"{URL}#{n}", title=f"Update {n}") for n in range(2)]
    entries += [item(link=URL, title=f"Bulletin {n}") for n in range(2)]
    assert len({a.article_id for a in load(tmp_path / "a.rss", rss(*entries)).articles}) == 4


def test_an_entry_without_a_link_takes_the_feeds_host(tmp_path):
    entry = item('<guid isPermaLink="false">17</guid>', link="")
    (article,) = load(tmp_path / "a.rss", rss(entry)).articles
    assert (article.source, article.source_article_id) == ("news.example", "17")


def test_a_cut_feed_gives_its_whole_entries(tmp_path):
    loaded = load(tmp_path / "a.rss", rss(item(), item(link=URL + "2"))[:-90])
    assert (loaded.texts, loaded.is_cut_short) == ([TEXT], True)


def test_an_empty_feed_says_so(tmp_path):
    assert load(tmp_path / "a.rss", rss()).notices == ["it holds no articles"]


@pytest.mark.parametrize("gap", ["", "\n"])
def test_entities_are_not_expanded(tmp_path, gap):
    (tmp_path / "other").write_text("private")
    entities = ['<!ENTITY a "laugh">', f'<!ENTITY b SYSTEM "{tmp_path}/other">']
    doctype = gap.join(['<?xml version="1.0"?>', "<!DOCTYPE rss [", *entities, "]>"])
    entry = "<item><description>Said &a; and &b; today.</description></item>"
    (text,) = load(tmp_path / "a.rss", doctype + rss(entry)).texts
    assert "today" in text and "laugh" not in text and "private" not in text
