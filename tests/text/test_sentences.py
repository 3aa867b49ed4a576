import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.sentence_boundaries import sentence_f1
from protestwire import lang
from protestwire.text.sentences import LONGEST_SENTENCE, MOST_PIECES, split_sentences


def sentences_of(text):
    (spans,) = split_sentences([text], lang.default())
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    "expected",
    [
        ["Nurses walked out at noon.", '"We are staying," one said.'],
        ["The rally drew approx. 400 people, incl. Pat Example Sr. and his union."],
        ["Dr. A. B. Example met Gen. Sample on Jan. 5 at No. 10.", "Both left early."],
        ["They marched across the U.S.", "The U.S. Senate took no notice."],
        ["The march began at 9 a.m. Monday and ended at noon."],
        ['"Who pays?" she asked.', "Nobody answered."],
        ["Pay rose 3.5 per cent, says Example.com in its ASP.NET report."],
        ["He said “Enough.”", "Then they left."],
        ["Crowds gathered.[1]", "Police watched."],
        ["Drivers stopped work.", "40 buses stood idle."],
    ],
)
def test_boundaries(expected):
    assert sentences_of(" ".join(expected)) == expected


@pytest.mark.parametrize("gap", ["\n\n", "\n", " \n \n\n"])
def test_a_headline_is_its_own_sentence(gap):
    expected = [
        "Dockers strike over pay",
        "About 300 dockers blocked the port on Monday.",
        "Police made no arrests.",
    ]
    assert sentences_of(gap.join(expected)) == expected


@pytest.mark.parametrize(
    "expected",
    [
        ["Clerks picketed the town hall.", "The mayor stayed away."],
        ["Clerks picketed in May.", "Councillors stayed away."],
        ["The strike began in 2019.", "It lasted a year."],
        ['She said "no more."', "Police withdrew."],
        ["They marched.", '"We will be back," one said.'],
    ],
)
def test_paragraphs_that_a_scraper_joined(expected):
    assert sentences_of("".join(expected)) == expected


@pytest.mark.parametrize("width", range(30, 90, 7))
def test_wrapped_lines_are_not_boundaries(width):
    expected = [
        "Hundreds of teachers from Port Ellery marched past Marenth City Hall on Monday to "
        "demand that Mr. Example resign as Education Minister.",
        "Police made no arrests.",
    ]
    found = sentences_of(textwrap.fill(" ".join(expected), width))
    assert [" ".join(sentence.split()) for sentence in found] == expected


@pytest.mark.parametrize("text", ["word " * 3000, "x" * 12_000, "." * 12_000, '." ' * 4000])
def test_text_without_sentences_is_cut_and_kept(text):
    found = sentences_of(text)
    assert max(map(len, found)) <= LONGEST_SENTENCE
    assert "".join("".join(found).split()) == "".join(text.split())


PIECES = st.sampled_from(["The", "U.S.", "Mr.", "ran", ".", "?", '"', "”", " ", "\n", "\n\n", "…"])


@given(st.lists(PIECES | st.text(max_size=4), max_size=40).map("".join))
def test_offsets_are_ordered_trimmed_and_lose_nothing(text):
    (spans,) = split_sentences([text], lang.default())
    pieces = [text[start:end] for start, end in spans]
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert all(end <= start for (_, end), (start, _) in pairwise(spans))
    assert "".join("".join(pieces).split()) == "".join(text.split())


@pytest.mark.parametrize(("name", "least"), [("gum", 0.90), ("pud", 0.98)])
def test_f1_on_gold_boundaries(outside_data, name, least):
    assert sentence_f1(outside_data / f"eval/boundaries-{name}-news.jsonl") >= least


@pytest.mark.parametrize("case", [str.lower, str.upper])
@pytest.mark.parametrize(
    "expected",
    [
        ["Dockers met in Hull.", "Talks failed!", "40 ships wait."],
        ["Dr. A. B. Example met Gen. Sample on Jan. 5 at No. 10.", "Both left early."],
        ["They marched in the U.S. on Monday at 9 a.m.", "The Senate took no notice."],
        ['"Who pays?" she asked.', "He said “Enough.”", "Pay rose 3.5 per cent at example.com."],
    ],
)
def test_text_in_one_case(expected, case):
    assert sentences_of(case(" ".join(expected))) == list(map(case, expected))


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_a_headline_and_wrapped_lines_in_one_case(case):
    story = (
        "About 300 dockers blocked the port of Hull early\non Monday in a row over the\nnew rota."
    )
    assert sentences_of(case(f"Dockers strike\n{story}")) == [case("Dockers strike"), case(story)]


@pytest.mark.parametrize("width", range(30, 90, 7))
def test_double_spaced_lines_are_not_boundaries(width):
    expected = [
        "Hundreds of teachers from Port Ellery marched past Marenth City Hall on Monday to "
        "demand that the minister resign and that their wages be paid in full before the winter.",
        "Police made no arrests and the crowd went home before dark.",
    ]
    found = sentences_of("\n\n".join(textwrap.wrap(" ".join(expected), width)))
    assert [" ".join(sentence.split()) for sentence in found] == expected


def test_a_blank_line_ends_a_heading_but_not_a_phrase():
    expected = ["Strike goes on", "Dockers blocked the main gate of\n\nHull docks.", "eBay shut."]
    assert len(sentences_of("They then marched through central\n\nLeeds.")) == 1
    assert sentences_of("\n\n".join(expected)) == expected


def test_a_dump_without_punctuation_is_read_in_part_and_told(caplog):
    found = sentences_of("Dockers " + "and more " * 20_000 + "marched. Police watched.")
    assert (len(found), found[-1]) == (MOST_PIECES + 1, "Police watched.")
    assert "Only the first 100,000" in caplog.text
