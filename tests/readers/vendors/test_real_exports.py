import re

import pytest

from protestwire.readers.base import UnreadableFileError

LEFTOVER = re.compile(
    r"^(?:(?:LOAD-DATE|LENGTH|BYLINE|LANGUAGE|PUBLICATION-TYPE|CAPTION|Publication title):"
    r"|(?:Body|Classification|End of Document|Search Summary|Document \w{25})$|Copyright \d{4})",
    re.IGNORECASE | re.MULTILINE,
)


@pytest.mark.parametrize(
    ("name", "articles", "rejected", "notices"),
    [
        ("nexis/sample.DOCX", 10, 0, 0),
        ("nexis/sample.TXT", 10, 0, 0),
        ("nexis/Files (75).DOCX", 75, 0, 0),
        ("nexis/test2.txt", 1, 0, 0),
        ("nexis/afp_2013-03-12_0501.html", 74, 0, 0),
        ("nexis/sun_2000-11-01_0001.html", 32, 0, 0),
        ("nexis/lexisnexis_test_en.html", 2, 0, 1),
        ("nexis/lexisnexis_test_copyright_error.html", 1, 1, 0),
        ("factiva/Factiva.rtf", 7, 0, 0),
        ("factiva/factiva_test.html", 2, 0, 0),
        ("factiva/factivia.htm", 9, 0, 0),
        ("factiva/reut21578-factiva.xml", 19, 0, 1),
        ("proquest/spectator_first40.txt", 40, 0, 1),
    ],
)
def test_real_exports(load, outside_data, name, articles, rejected, notices):
    result = load(outside_data / "formats" / name)
    assert len({found.article_id for found in result.articles}) == len(result.articles) == articles
    assert (len(result.rejected), len(result.notices)) == (rejected, notices)
    for found in result.articles:
        assert found.source
        assert found.title or "copyright_error" in name
        assert found.published_on or re.fullmatch(r"\w+ \d{4}", found.published_as_written)
        assert not LEFTOVER.search(found.text)
        assert not re.search(r"[^\n]\n[^\n]|’ s\b", found.text)


def test_a_real_empty_export(load, outside_data):
    with pytest.raises(UnreadableFileError, match="holds no articles"):
        load(outside_data / "formats/nexis/no-articles.DOCX")
