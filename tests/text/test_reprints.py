import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire.text.stories.fingerprints import fingerprint, keys
from protestwire.text.stories.reprints import is_reprint
from tests.wire_copy import ABOUT_US, DOCKERS, FARMERS, NURSES, OUR_HISTORY, STORY, paragraphs

MARKET = (
    "The Marenth share index closed {} points higher at {} in quiet trading, dealers said. "
    "Turnover was {} million shares, with banks and shipping lines the most active. "
    "Dealers said the market was waiting for a lead from abroad and expected little change. "
    "The crown was steady against the dollar."
)


def match(one, other, same_day=True):
    a, b = fingerprint(one), fingerprint(other)
    verdict = is_reprint(a, b, same_day=same_day)
    assert verdict == is_reprint(b, a, same_day=same_day)
    assert not verdict or set(keys(a)) & set(keys(b))
    return verdict


COPIES = {
    "headline": f"Port shut as pay talks fail\n{STORY}",
    "credit": f"By Pat Example\n\nMARENTH (Reuters) - {STORY}\n\n(Reporting by Sam Sample)",
    "words": STORY.replace("urged", "asked").replace("blocked", "shut").replace("said", "stated"),
    "dropped": paragraphs(0, 1, 3, 5, 6, 7),
    "added": f"{paragraphs(0, 1, 2)}\n\n{FARMERS}\n\n{paragraphs(3, 4, 5, 6, 7)}",
    "cut": paragraphs(0, 1, 2, 3),
    "reordered": paragraphs(1, 0, 4, 5, 2, 3, 7, 6),
    "quotes": STORY.replace("'", "’").replace('"', "”"),
    "wrapped": textwrap.fill(STORY, 60),
    "capitals": STORY.upper(),
    "footer": f"{STORY}\n\n{ABOUT_US}",
    "cut with a footer": f"{paragraphs(0, 1, 2, 3, 4)}\n\n{ABOUT_US}",
    "updated": STORY.replace("Twelve", "Fourteen"),
}


@pytest.mark.parametrize("edit", COPIES)
def test_edited_copies_are_reprints(edit):
    assert match(STORY, COPIES[edit], same_day=False)


@pytest.mark.parametrize("layout", ["{0}\n\n{1}", "{1}\n\n{0}", "{1} {0} {1}"])
@pytest.mark.parametrize("boilerplate", [ABOUT_US, OUR_HISTORY, STORY], ids=range(3))
def test_stories_that_share_boilerplate_are_not(layout, boilerplate):
    assert not match(layout.format(NURSES, boilerplate), layout.format(FARMERS, boilerplate))


def test_a_footer_does_not_turn_similar_briefs_into_reprints():
    one = "Nurses at Lakeland General walk out for 2 days over staffing."
    other = "Nurses at Lakeland General vote to walk out for 2 days over staffing."
    assert not match(f"{one}\n\n{ABOUT_US}", f"{other}\n\n{ABOUT_US}", same_day=False)


def test_a_story_is_not_a_reprint_of_its_footer():
    assert not match(ABOUT_US, f"{NURSES}\n\n{ABOUT_US}")


def test_a_follow_up_that_repeats_the_background_is_not():
    lead = "The union called off its blockade of Marenth when the port doubled its offer."
    assert not match(STORY, f"{lead}\n\n{paragraphs(2, 3, 4, 5, 6, 7)}")


@pytest.mark.parametrize("same_day", [True, False])
def test_a_template_with_other_facts_is_not(same_day):
    report = MARKET.format(4, "1,210", 31)
    assert match(report, f"{report} Reuter", same_day)
    assert not match(report, MARKET.format(9, "1,219", 28), same_day)
    assert not match(STORY, STORY.replace("Marenth", "Tessel"), same_day)
    assert not match(STORY, STORY.replace("Monday", "Friday"), same_day)


def test_a_brief_must_be_of_the_same_day_and_say_the_same():
    assert match(NURSES, f"LAKELAND (AP) — {NURSES}")
    assert not match(NURSES, NURSES, same_day=False)
    assert not match(paragraphs(0, 1), paragraphs(0, 1), same_day=False)
    assert not match(NURSES, NURSES.replace("Nurses", "Porters"))
    assert not match(NURSES, NURSES.replace("walked", "never walked"))
    assert not match(f"PUNE: {NURSES}", f"DELHI: {NURSES}")


def test_a_notice_in_place_of_a_story_matches_nothing():
    notice = "Subscribe now to continue reading."
    assert not match(notice, notice)


def test_a_script_without_spaces():
    sentences = ["".join(chr(0x4E00 + 30 * n + i) for i in range(30)) + "。" for n in range(8)]
    assert match("".join(sentences[:6]), "".join(sentences[:4]))
    assert not match("".join(sentences[:6]), "".join(sentences[7:] + sentences[1:6]))


def test_the_longest_texts():
    text = " ".join(f"{DOCKERS[n % 8]} Berth {n} was shut." for n in range(9000))[:1_000_000]
    assert match(text, text.replace("Berth 5 was shut.", ""))


pieces = st.sampled_from([*DOCKERS, NURSES, FARMERS, ABOUT_US, "By Pat Example"]) | st.text()


@given(st.lists(pieces), st.lists(pieces), st.booleans())
def test_the_verdict_is_symmetric(one, other, same_day):
    a, b = fingerprint("\n".join(one)), fingerprint("\n".join(other))
    assert is_reprint(a, b, same_day=same_day) == is_reprint(b, a, same_day=same_day)
