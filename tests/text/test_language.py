import gzip
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire.text.language import identify_language

FOREIGN = {
    "fr": "Des milliers de personnes ont manifesté samedi contre la réforme des retraites.",
    "de": "Tausende Menschen haben am Samstag gegen die geplante Rentenreform demonstriert.",
    "es": "Los maestros están en huelga desde el lunes.",
    "pt": "Os professores estão em greve desde segunda-feira.",
    "it": "La polizia ha disperso i manifestanti a Torino.",
    "tr": "Binlerce kişi cumartesi günü emeklilik reformunu protesto etti.",
    "ru": "Полиция разогнала демонстрантов в Казани.",
    "ar": "فرقت الشرطة المتظاهرين في تونس.",
    "he": "אלפי אנשים הפגינו בשבת נגד הרפורמה.",
    "hi": "शिक्षक सोमवार से हड़ताल पर हैं।",
    "zh": "警方驱散了示威者。",
    "ja": "土曜日、数千人が年金改革に抗議してデモを行った。",
}
REPORT = "Dockers blocked the port on Monday, and their union said that the strike would go on."
RESULTS = "\n".join(
    ["Atlético de Valdemora 2 Unión Deportiva Las Salinas 1", "Real Peñalba 0 Los Álamos 3"] * 20
)
PLAYERS = "José María de la Peña, Íñigo Muñoz, Álvaro del Río, Jesús Ibáñez, Andrés Núñez\n" * 9
ENGLISH = [
    REPORT,
    "João Conceição and Antônio Magalhães lead a march in São Gonçalo.",
    "Şükrü Öztürk meets Gülşen Çağlayan in Diyarbakır.",
    "Riots in Kuala Terengganu, Bukit Gantang and Batang Ai.",
    f"Results of the matches that were played on Sunday:\n{RESULTS}",
    f"The coach has named these players for the tour.\n{PLAYERS}",
    f"{REPORT} “{FOREIGN['fr']}” a leaflet said.",
    f"{REPORT}\n\n{FOREIGN['ru']}\n\n{FOREIGN['zh']}\n\n{FOREIGN['hi']}",
]


@pytest.mark.parametrize("declared", [None, "en"])
@pytest.mark.parametrize(("language", "text"), FOREIGN.items())
def test_one_sentence_shows_another_language(language, text, declared):
    assert identify_language(text, declared) == language


@pytest.mark.parametrize("language", ["fr", "de", "ru"])
def test_another_language_in_capitals(language):
    assert identify_language(FOREIGN[language].upper(), None) == language


@pytest.mark.parametrize("case", [str, str.upper])
@pytest.mark.parametrize("text", [*ENGLISH, RESULTS], ids=lambda text: text[:20])
def test_names_tables_and_quotations_do_not_make_english_foreign(text, case):
    found = identify_language(case(text), None)
    assert found == "en" or (found is None and (text == RESULTS or case is str.upper))


def test_a_quarter_of_english_does_not_make_a_text_english():
    assert identify_language(f"{REPORT} {FOREIGN['fr'] * 3}", None) == "fr"


@pytest.mark.parametrize("language", ["hi", "zh", "ar"])
def test_english_after_a_sentence_in_another_script(language):
    assert identify_language(f"{FOREIGN[language]} {REPORT}", None) == "en"


def test_a_language_that_the_detector_lacks_is_not_english():
    zulu = (
        "Izinkulungwane zabantu zimashe eThekwini ngoMsombuluko zikhalaza ngokunqamuka kukagesi "
        "namanzi ezindaweni eziningi zakuleli dolobha, kusho amaphoyisa namuhla ekuseni."
    )
    assert identify_language(zulu, None) is None


def test_plain_english_overrules_the_record():
    assert identify_language(REPORT, "de") == "en"


def test_an_english_notice_does_not_make_an_article_english():
    text = "This site uses cookies to improve your visit.\n" + f"{FOREIGN['de']}\n" * 8
    assert identify_language(text, None) == "de"


def test_a_long_text_is_judged_by_all_of_it():
    opening = f"{FOREIGN['fr']} " * 100
    assert identify_language(opening + f"{REPORT} " * 11_000, None) == "en"


@pytest.mark.parametrize(
    ("declared", "code"),
    [
        *[(name, "en") for name in ("en-GB", "EN_us", "eng", "ENGLISH", "Anglais", "Englisch")],
        *[(name, "de") for name in ("Deutsch", "ger", "deu", "German (Austria)")],
        ("FRENCH; FRANÇAIS", "fr"),
        ("French, English", "en"),
        ("Русский", "ru"),
        ("zh-Hant-TW", "zh"),
        ("iw", "he"),
        ("tgl", "tl"),
        ("Cebuano", "ceb"),
        *[(junk, None) for junk in (None, "", "und", "mul", "nan", "N/A", "xx", "default", "7")],
    ],
)
def test_the_record_settles_a_doubtful_text(declared, code):
    assert identify_language("12:30", declared) == code


@given(st.text(st.characters()), st.none() | st.text(st.characters()))
def test_any_string_gives_a_code_or_nothing(text, declared):
    code = identify_language(text, declared)
    assert code is None or re.fullmatch("[a-z]{2,3}", code)


def test_real_english_items_are_almost_never_foreign(outside_data):
    with gzip.open(outside_data / "news/current-events/2011.jsonl.gz") as file:
        codes = [identify_language(json.loads(line)["text"], None) for line in file]
    assert sum(code not in ("en", None) for code in codes) <= len(codes) / 5000
    assert codes.count("en") >= 0.99 * len(codes)
