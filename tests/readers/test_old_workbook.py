import io
import random
from contextlib import suppress
from datetime import date

import pytest
import xlwt

from protestwire.readers.base import UnreadableFileError
from tests.readers.loading import fields, load

TEXT = "Café staff in Marenth struck on Monday."


def workbook(*rows):
    book = xlwt.Workbook()
    for name in ("News", "Drafts"):
        sheet = book.add_sheet(name)
        sheet.visibility = int(name == "Drafts")
        for number, row in enumerate([["Clippings"], ["id", "date", "text"], *rows]):
            for place, cell in enumerate(row):
                shown = "mmm yy" if cell == date(2021, 5, 1) else "dd/mm/yy"
                style = xlwt.easyxf(num_format_str=shown if isinstance(cell, date) else "General")
                sheet.write(number, place, cell, style)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize("name", ["a.xls", "download"])
def test_an_xls_file_is_read_as_an_xlsx_is(tmp_path, name):
    rows = [17, date(2021, 4, 3), TEXT], [18, date(2021, 5, 1), "a" * 32_767], [19]
    loaded = load(tmp_path / name, workbook(*rows))
    first, second = loaded.articles
    assert (first.source_article_id, *fields(first)) == ("17", None, None, "2021-04-03", TEXT)
    assert (second.published_as_written, second.is_partial) == ("2021-05", True)
    assert loaded.reasons == ["the record has no text"]
    assert loaded.notices[0] == "hidden sheets are not read: Drafts"


def test_a_page_named_xls_is_not_taken_for_an_article(tmp_path):
    with pytest.raises(UnreadableFileError, match="save it as xlsx"):
        load(tmp_path / "a.xls", f"<html><table><tr><td>text<tr><td>{TEXT}</table></html>")


def test_one_string_in_many_cells_counts_against_the_limit(tmp_path):
    with pytest.raises(UnreadableFileError, match="unpacks"):
        load(tmp_path / "a.xls", workbook(*[["a" * 32_000] * 40] * 50))


def test_damage_gives_a_reason_and_no_traceback(tmp_path):
    whole, chance = workbook([17, date(2021, 4, 3), TEXT]), random.Random(0)
    for _ in range(150):
        content = bytearray(whole[: chance.choice([len(whole), chance.randrange(8, len(whole))])])
        for _ in range(5):
            content[chance.randrange(len(content))] = chance.randrange(256)
        with suppress(UnreadableFileError):
            assert all(load(tmp_path / "a.xls", bytes(content)).reasons)
