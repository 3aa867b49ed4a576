import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire import lang
from protestwire.coding.datelines import dateline_in


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    ("opening", "names", "day"),
    [
        ("NEW DELHI, March 4 (Reuters) - ", "NEW DELHI", "March 4"),
        ("Johannesburg - ", "Johannesburg", ""),
        ("LONDON, Ontario (AP) — ", "LONDON; Ontario", ""),
        ("MANILA, Philippines—", "MANILA; Philippines", ""),
        ("PORT-AU-PRINCE, Dec. 18: ", "PORT-AU-PRINCE", "Dec. 18"),
        ("October 2nd, 2021 (WAU) – ", "WAU", "October 2nd, 2021"),
        ("Lisbon, 08 Jan 2024 (Tejo).- ", "Lisbon", "08 Jan 2024"),
        ("Abakaliki, Friday, Jan. 5, 2018 (FNA) ", "Abakaliki", "Friday, Jan. 5, 2018"),
        ("BLOEMFONTEIN Jan 2 Veld - ", "BLOEMFONTEIN; Veld", "Jan 2"),
        ("Targu Jiu, Feb 12 /Carpat/ - ", "Targu Jiu", "Feb 12"),
        ("June 23, 2009 00:00 IST Tirupur: ", "Tirupur", "June 23, 2009"),
    ],
)
def test_a_datelines_parts(opening, names, day, case):
    text = case(f"{opening}Nurses struck.")
    found = dateline_in([text], lang.default())
    assert ("; ".join(found.names), found.date_words or "") == (case(names), case(day))
    assert text[found.end :].strip() == case("Nurses struck.")


def test_a_dateline_may_follow_a_headline_and_end_in_a_full_stop():
    found = dateline_in(["Pay: a row", "PURI, May 21.", "— Nurses struck."], lang.default())
    assert (found.names, found.date_words, found.sentence) == (("PURI",), "May 21", 1)


@pytest.mark.parametrize(
    "sentence",
    [
        "The nurses' union (KNU) struck.",
        "A spokesman for the police in Lagos said: nothing.",
        "On May 3, 200 nurses - most of them women - struck.",
        "May 3: nurses struck.",
        "",
    ],
)
def test_what_is_no_dateline(sentence):
    assert dateline_in([sentence], lang.default()) is None


@given(st.lists(st.text("May 3,.-:(/)é", max_size=30), max_size=4))
def test_a_datelines_words_are_the_texts_own(sentences):
    found = dateline_in(sentences, lang.default())
    assert not found or all(name in sentences[found.sentence] for name in found.names)
