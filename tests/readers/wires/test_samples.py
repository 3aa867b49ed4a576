import re

import pytest

from tests.readers.loading import load

# Articles, rejected records, and the first article's source and day.
SAMPLES = {
    "newswire/LISTING_22_Sports_story_in_NewsML-G2NITF.xml": (1, 0, "xmlteam.com", "2016-10-19"),
    "newswire/LISTING_2_NewsML-G2_Text_Document.xml": (1, 0, "Acme News", "2016-11-21"),
    "newswire/aap.xml": (1, 0, "Australian Associated Press", "2013-10-20"),
    "newswire/afp.xml": (1, 0, "AFP", "2014-08-29"),
    "newswire/ap-nitf.xml": (1, 0, "The Associated Press", "2015-12-10"),
    "newswire/nitf-fishing.xml": (1, 0, "nitf.org", "2002-02-26"),
    "newswire/reuters-newsml-g2.xml": (1, 0, "Reuters", "2017-01-31"),
    "newswire/reut2-021.sgm": (460, 118, "Reuters", "1987-10-19"),
    "feeds/HuffPostCanada.xml": (2, 0, "huffingtonpost.ca", "2017-10-17"),
    "feeds/TechCrunch.xml": (20, 0, "techcrunch.com", "2011-11-02"),
    "feeds/TypePadNews.xml": (10, 0, "everything.typepad.com", "2013-02-22"),
    "warc/example-iana.org-chunked.warc": (1, 0, "iana.org", "None"),
    "warc/example.warc.gz": (1, 1, "example.com", "None"),
    "warc/issue-514.warc": (1, 1, "wiki.archiveteam.org", None),
}
LEFTOVERS = re.compile(r"</\w+>|&\w+;|\b(?:Reuter|REUTER)$|\(Reporting by|\n[a-z/]+$")


@pytest.mark.parametrize("name", SAMPLES)
def test_real_files(outside_data, name):
    articles, rejected, source, day = SAMPLES[name]
    loaded = load(outside_data / "formats" / name)
    assert len({article.article_id for article in loaded.articles}) == articles
    assert (len(loaded.rejected), loaded.notices, loaded.is_cut_short) == (rejected, [], False)
    assert loaded.articles[0].source.startswith(source)
    assert day in (None, str(loaded.articles[0].published_on))
    for article in loaded.articles:
        assert article.title and not LEFTOVERS.search(article.text)
        assert article.published_on or name.startswith("warc")
