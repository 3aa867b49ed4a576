"""ProQuest's XML: the records of TDM Studio, and those of its Historical Newspapers."""

import re
from collections.abc import Iterator

from protestwire.readers.base import Record, Story
from protestwire.readers.files.opening import InputFile
from protestwire.readers.markup import Element
from protestwire.readers.vendors.proquest.proquest import address_of, text_of_paragraphs, title_of
from protestwire.readers.vendors.xml_items import read_items
from protestwire.readers.wires.body import of_element
from protestwire.readers.wires.document import Document
from protestwire.readers.wires.tree import first, first_date

_RECORDS = ("RECORD", "Record")
_OWN_TAGS = {"GOID", "TitleAtt", "PubFrosting", "NumericPubDate", "AlphaPubDate"}
# As in "Harbour Post (1923-Current file)": ProQuest cuts a newspaper into runs of years.
_YEARS = re.compile(r" \(\d{4} ?- ?(?:\d{4}|Current [Ff]ile)?\)$")


def recognises(file: InputFile) -> bool:
    """People join the files, with or without an element around them."""
    names = [tag["name"] for tag in Document(file).tags]
    return any(name in _RECORDS for name in names[:2]) and not _OWN_TAGS.isdisjoint(names)


def read(file: InputFile) -> Iterator[Record]:
    return read_items(file, _RECORDS, _story)


def _story(record: int, item: Element) -> Story:
    # The hidden text is what OCR made of a scanned page.
    paths = (".//TextInfo/Text", ".//FullText", ".//HiddenText", "Text", ".//PreformattedData")
    bodies = (of_element(text) for path in paths for text in item.iterfind(path))
    own_id = first(item, ".//GOID", "RecordID")
    source = first(item, ".//PubFrosting/Title", ".//Publication/Title", ".//SortTitle")
    return Story(
        record,
        text=text_of_paragraphs(next(filter(None, bodies), [])),
        title=title_of(first(item, ".//TitleAtt/Title", "RecordTitle", "Obj/Title") or ""),
        date=_date(item),
        source=source and _YEARS.sub("", source),
        url=address_of(own_id),
        id=own_id,
        language=first(item, ".//Language/RawLang", ".//ISOExpansion", ".//LanguageCode"),
    )


def _date(item: Element) -> str | None:
    """The numeric date of a monthly is the first of the month, on which it need not have come."""
    written = first(item, "Obj/AlphaDate", ".//AlphaPubDate") or ""
    if re.fullmatch(r"[^\d]*\d{4}", written):
        return written
    numeric = ("Obj/NumericDate", ".//NumericPubDate", ".//NumericDate")
    return first_date(item, *numeric) or written
