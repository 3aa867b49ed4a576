import sys

import pytest

from protestwire import lang
from protestwire.lang.calendar import Calendar
from protestwire.places import gazetteer
from protestwire.text.sentences import split_sentences

SPANISH = """
from dataclasses import replace

from protestwire import lang
from protestwire.lang.calendar import Calendar
from protestwire.lang.words import PlaceNames, SentenceWords, word_set

LANGUAGE = replace(
    lang.default(),
    code="es",
    calendar=Calendar("es"),
    sentence_words=SentenceWords(*map(word_set, ["Sra", "núm", "", "etc", "El La"])),
    place_names=PlaceNames(countries="US: Estados Unidos"),
)
"""
TEXT = "La Sra. Ejemplo habló en la plaza. El paro sigue."


@pytest.fixture
def spanish(tmp_path, monkeypatch):
    (tmp_path / "es").mkdir()
    (tmp_path / "es" / "__init__.py").write_text(SPANISH, encoding="utf-8")
    monkeypatch.setattr(lang, "__path__", [*lang.__path__, str(tmp_path)])
    lang.codes.cache_clear()
    lang.get.cache_clear()
    yield lang.get("es")
    del sys.modules["protestwire.lang.es"]
    lang.codes.cache_clear()
    lang.get.cache_clear()


@pytest.mark.parametrize("code", [None, "tr", "base", "../en", ""])
def test_a_language_without_a_folder_is_read_as_the_default(code):
    assert lang.get(code) is lang.get("en")


@pytest.mark.parametrize("code", lang.codes())
def test_a_folder_is_named_by_its_code(code):
    assert lang.get(code).code == code


def test_a_new_folder_brings_its_own_abbreviations_and_places(spanish):
    assert [len(split_sentences([TEXT], one)[0]) for one in (spanish, lang.default())] == [2, 3]
    assert gazetteer.candidates("estados unidos", spanish)[0].place == gazetteer.country("US")
    english = gazetteer.candidates("estados unidos", lang.default())
    assert gazetteer.country("US") not in [candidate.place for candidate in english]


def test_a_calendar_knows_a_month_in_each_of_its_cases():
    numbers = Calendar("pl").month_numbers
    assert numbers["kwiecień"] == numbers["kwietnia"] == numbers["kwi"] == 4
    assert Calendar("fr").short_weekdays[0] == "lun"
