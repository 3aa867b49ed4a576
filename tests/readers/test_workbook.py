import re
import zipfile
from datetime import date, datetime

import openpyxl
import pytest

from protestwire.readers.base import UnreadableFileError
from protestwire.readers.labelled.sentences import read_labelled
from tests.readers.loading import load

HEADER = ["ID", "Published", "Text"]
ROWS = [[17, datetime(2021, 4, 7, 23, 30), "Dockers struck."], [18.0, date(2021, 4, 3), "More."]]
TEXTS = ["Dockers struck.", "More."]
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "news.xlsx"


def save(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def edit(path, name, pattern, replacement):
    with zipfile.ZipFile(path) as archive:
        parts = {part: archive.read(part).decode() for part in archive.namelist()}
    parts[name], count = re.subn(pattern, replacement, parts.get(name, ""), count=1)
    assert count
    with zipfile.ZipFile(path, "w") as archive:
        for part, content in parts.items():
            archive.writestr(part, content)
    return path


def test_a_sheet_as_people_keep_it(path):
    rows = [["Protest news"], [], HEADER, ROWS[0], [None, " "], HEADER, [*ROWS[1], "a note"]]
    save(path, news=[[None, *row] for row in rows])
    loaded = load(edit(path, SHEET, r'<dimension ref="[^"]*"', '<dimension ref="A1:B2"'))
    found = [(a.record, a.source_article_id, a.published_on, a.text) for a in loaded.articles]
    assert found == [(4, "17", date(2021, 4, 7), TEXTS[0]), (7, "18", date(2021, 4, 3), TEXTS[1])]
    assert not (loaded.rejected or loaded.notices)


def test_every_sheet_of_news_is_read(path):
    codebook = [["variable", "meaning"], ["text", "the article"], ["date", "its day"]]
    loaded = load(save(path, codes=codebook, a=[HEADER, ROWS[0]], empty=[], b=[HEADER, ROWS[1]]))
    assert [(a.record, a.text) for a in loaded.articles] == [(2, TEXTS[0]), (4, TEXTS[1])]
    assert loaded.notices[0].endswith(": codes") and "row plus 2" in loaded.notices[1]


def test_formulas_escapes_and_errors(path):
    save(path, news=[["text"], ['="a"'], ["One._x000D_\nTwo."], ["#NAME?"]])
    cached = '<c r="A2" t="str"><f>"a"</f><v>Cached.</v></c>'
    loaded = load(edit(path, SHEET, '<c r="A2".*?</c>', cached))
    assert loaded.texts == ["Cached.", "One.\nTwo."]
    assert [record.record for record in loaded.rejected] == [4]


def test_shared_strings_as_excel_writes_them(path):
    save(path, news=[["text"], [1]])
    strings = """<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">
    <si><t>text</t></si><si><r><t>Café </t></r><r><t>shut.</t></r><rPh><t>x</t></rPh></si></sst>"""
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    override = f'<Override PartName="/xl/strings.xml" ContentType="{kind}"/><Override'
    edit(path, "xl/strings.xml", "", strings)
    edit(path, "[Content_Types].xml", "<Override", override)
    for index, cell in enumerate(["A1", "A2"]):
        edit(path, SHEET, f'<c r="{cell}".*?</c>', f'<c r="{cell}" t="s"><v>{index}</v></c>')
    assert load(path).texts == ["Café shut."]


def test_a_month_is_not_taken_for_its_first_day(path):
    book = openpyxl.load_workbook(save(path, news=[HEADER, [1, date(2021, 4, 1), "A."]]))
    book.active["B2"].number_format = "mmm-yy"
    book.save(path)
    (article,) = load(path).articles
    assert (article.published_on, article.published_as_written) == (None, "2021-04")


def test_text_that_excel_cut_gets_a_warning(path):
    loaded = load(save(path, news=[["text"], ["a" * 32_767], ["a" * 32_765 + "."]]))
    assert [article.is_partial for article in loaded.articles] == [True, False]
    assert "only a part of 1 text" in loaded.notices[0]


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        (">Text<", ">Blurb<", "no text column.*ID, Published, Blurb"),
        (">ID<", ">Text<", "two columns are named Text"),
        ("</sheetData>", "", "damaged workbook"),
        ("<worksheet", '<!DOCTYPE w [<!ENTITY a "ha">]><worksheet', "declares XML entities"),
        ('<row r="3"', '<row r="99999999999"', "more than Excel's"),
    ],
)
def test_unreadable_workbooks(path, pattern, replacement, message):
    save(path, news=[HEADER, *ROWS])
    with zipfile.ZipFile(path) as archive:
        name = next(n for n in archive.namelist() if pattern in archive.read(n).decode())
    with pytest.raises(UnreadableFileError, match=message):
        load(edit(path, name, pattern, replacement))


def test_labelled_sentences(path):
    save(path, labels=[["Sentence", "Label"], ["They struck.", 1], ["It rained.", False]])
    assert [sentence.is_event for sentence in read_labelled(path)] == [True, False]
