import html
import json

import pytest

from protestwire.readers import vendors
from protestwire.readers.columns import Columns
from protestwire.readers.files.opening import InputFile

QUOTES = {
    "nexis": "1 of 2 DOCUMENTS\n\nPost\n\nMarch 7, 2011\n\nStrike\n\nLENGTH: 2 words\n\nThey left.",
    "uni": "Strike\nPost\nMarch 7, 2011\nLength: 2 words\nBody\nThey left.\nEnd of Document",
    "factiva": "Strike\n\n2 words\n7 March 2021\nPost\n\nOut\n\nDocument HARB000020210307eh3700001",
    "proquest": "_" * 60 + "\n\nStrike\n\nFull text: They left.\n\nProQuest document ID: 7001",
}
PROSE = "Researchers download news from Nexis, Factiva and ProQuest.\n\nA file looks so:\n\n"
HOLDERS = {
    "table.csv": lambda quote: f'text\n"\n{quote}\n"\n',
    "table.txt": lambda quote: f'title,text\nStrike,"\n{quote}\n"\n',
    "lines": lambda quote: json.dumps({"text": quote}),
    "feed": lambda quote: f"<rss><item><description>\n{quote}\n</description></item></rss>",
    "page": lambda quote: (
        f"<html><head><title>Factiva</title></head><body><pre>\n{quote}\n"
        + html.escape('<div class="article enArticle"><!-- <DOC NUMBER=1> -->')
    ),
    "prose.txt": lambda quote: PROSE + quote,
}


def is_claimed(path, content):
    path.write_bytes(content)
    return any(each.recognises(InputFile(path, Columns(), None)) for each in vendors.FORMATS)


@pytest.mark.parametrize("vendor", QUOTES)
@pytest.mark.parametrize("name", HOLDERS)
def test_a_file_that_quotes_an_export_is_not_one(tmp_path, name, vendor):
    assert is_claimed(tmp_path / "export", QUOTES[vendor].encode())
    assert not is_claimed(tmp_path / name, HOLDERS[name](QUOTES[vendor]).encode())


@pytest.mark.parametrize("content", [b"", b"\n\n", b"PK\x03\x04", b"<", bytes(range(256))])
def test_scraps_are_not_claimed(tmp_path, content):
    assert not is_claimed(tmp_path / "scrap", content)
