import codecs

import pytest

from protestwire.readers.base import ReadOptions
from protestwire.readers.charsets import decode
from protestwire.readers.remembered import fitting_options
from tests.readers.loading import load

TEXT = "Drivers struck in São Paulo on Monday and the union’s leader called it “historic”."
TABLE = f"id,text\n1,{TEXT}\n"


@pytest.mark.parametrize("named", [None, "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "content",
    [
        *(TABLE.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32")),
        codecs.BOM_UTF16_BE + TABLE.encode("utf-16-be"),
    ],
    ids=range(5),
)
def test_unicode_is_read_whatever_is_named(tmp_path, content, named):
    loaded = load(tmp_path / "a.txt", content, encoding=named)
    assert [(a.source_article_id, a.text) for a in loaded.articles] == [("1", TEXT)]
    assert not loaded.notices


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", TEXT),
        ("cp1252", "Dockers struck in Malmö."),
        ("cp1252", "Drivers in São Paulo chanted “OLÉ” on Monday."),
        ("mac-roman", TEXT),
        ("cp1251", "Тысячи людей вышли на улицы города в понедельник." * 99),
        ("cp932", "月曜日に数千人がデモを行った。" * 99),
    ],
    ids=range(6),
)
def test_a_code_page_is_found_however_late_and_is_told(tmp_path, encoding, text):
    plain = "".join(f"{n},{'Nothing happened. ' * 200}\n" for n in range(30))
    loaded = load(tmp_path / "a.csv", f"id,text\n{plain}x,{text}\n".encode(encoding))
    assert loaded.texts[-1] == text
    assert encoding in loaded.notices[0]


def test_a_named_code_page_is_obeyed(tmp_path):
    loaded = load(tmp_path / "a.csv", "text\nIn Łódź.\n".encode("cp852"), encoding="cp852")
    assert (loaded.texts, loaded.notices) == (["In Łódź."], [])


@pytest.mark.parametrize(("saved_as", "kept"), [("utf-8-sig", None), ("cp1252", "cp1252")])
def test_a_file_saved_again_as_unicode_sheds_its_code_page(tmp_path, saved_as, kept):
    (path := tmp_path / "a.csv").write_text(TABLE, saved_as)
    former = ReadOptions(encoding="cp1252")
    assert fitting_options(path, ReadOptions(), former, [], []).encoding == kept


def test_half_a_character_costs_one_record(tmp_path):
    loaded = load(tmp_path / "a.csv", b"text\nCut \xe2\x80\n" + TEXT.encode())
    assert loaded.texts == [TEXT]
    assert "don't decode" in loaded.reasons[0]


def test_declarations_and_labels_count_unless_the_bytes_are_utf8():
    page = '<meta charset="iso-8859-2"><p>Łódź'
    assert decode(page.encode("iso8859-2")) == decode(page.encode(), "latin-1") == page
    assert decode("Łódź".encode("cp1250"), "windows-1250") == "Łódź"
    assert decode(TEXT.encode("cp1252"), "no-such-label") == TEXT
