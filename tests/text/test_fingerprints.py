from hypothesis import given
from hypothesis import strategies as st

from protestwire.text.stories.fingerprints import MOST_KEYS, MOST_OPENING_KEYS, fingerprint, keys
from tests.wire_copy import ABOUT_US, NURSES, STORY


def test_stored_keys_do_not_change():
    assert keys(fingerprint(NURSES)) == [
        -1674323079744047833,
        -412854031701414568,
        1422457948515565038,
    ]


def test_typography_datelines_and_notices_are_left_out():
    text = "MARENTH, March 9 (AFP) — “It’s 1,200\nmetres,” two said. All rights reserved."
    assert fingerprint(text).words == ["it", "s", "1200", "metres", "2", "said"]
    assert fingerprint(text).place == "marenth"


def test_words_of_other_scripts_stay_whole():
    assert fingerprint("किसानों ने विरोध किया। 工人罢工").words == [
        *["किसानों", "ने", "विरोध", "किया"],
        *"工人罢工",
    ]


def test_a_long_footer_does_not_take_every_key():
    footer = " ".join(f"{ABOUT_US} Branch {number} opens early." for number in range(300))
    assert set(keys(fingerprint(STORY))) & set(keys(fingerprint(f"{STORY}\n\n{footer}")))


@given(st.text() | st.text("aA1.,\n (İΣ。-:"))
def test_any_text_has_few_keys(text):
    found = fingerprint(text)
    assert len(keys(found)) <= MOST_KEYS + MOST_OPENING_KEYS + 1
    assert all(len(sentence.words) == len(sentence.written) for sentence in found.sentences)
