import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire.events.sizes import Size, size_in


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("600", 600, 600),
        ("2000", 2_000, 2_000),
        ("About 600", 540, 660),
        ("About\xa0 600", 540, 660),
        ("An estimated 10 000", 9_000, 11_000),
        ("300-odd", 270, 330),
        ("Nearly 1,000", 900, 1_000),
        ("Up to 800", 400, 800),
        ("More than 200", 200, 300),
        ("At least forty", 40, 60),
        ("Between 2,000 and 3,000", 2_000, 3_000),
        ("20-30,000", 20_000, 30_000),
        ("Two to three thousand", 2_000, 3_000),
        ("50 to 600", 50, 600),
        ("Two hundred and fifty", 250, 250),
        ("A dozen", 12, 12),
        ("Several hundred", 200, 999),
        ("Half a million", 500_000, 500_000),
        ("A quarter of a million", 250_000, 250_000),
        ("1.5 million", 1_500_000, 1_500_000),
        ("Two lakh", 200_000, 200_000),
        ("1,50,000", 150_000, 150_000),
        ("20 crore", 200_000_000, 200_000_000),
    ],
)
def test_figures(text, low, high):
    assert size_in(f"{text} dockers walked out.") == Size(text, low, high)


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("dozens", 24, 99),
        ("scores", 40, 199),
        ("hundreds", 200, 999),
        ("thousands", 2_000, 9_999),
        ("tens of thousands", 20_000, 99_999),
        ("hundreds of thousands", 200_000, 999_999),
        ("lakhs", 200_000, 999_999),
        ("millions", 2_000_000, 9_999_999),
    ],
)
def test_vague_figures(text, low, high):
    assert size_in(f"In 2013 {text} of people marched.") == Size(text, low, high)
    assert size_in(f"On Monday {text} marched.") == Size(text, low, high)


@pytest.mark.parametrize(
    ("sentence", "text"),
    [
        ("A 5,000-strong crowd filled the square.", "5,000"),
        ("She spoke to a crowd of 300.", "300"),
        ("Police put the turnout at 8,000.", "8,000"),
        ("Three gunmen killed 12 people.", "Three"),
        ("Two died when 400 villagers clashed with 900 police.", "400"),
        ("Police arrested 20 of the marchers after 300 students blocked the road.", "300"),
        ("The rally drew approx. 400 people.", "approx. 400"),
        ("Police fired tear gas at 500 protesters.", "500"),
        ("Some 70 lifeguards went on strike.", "Some 70"),
        ("600 of the 900 workers walked out.", "600"),
        ("The rally was attended by thousands.", "thousands"),
        ("2,000 police officers protested over pay.", "2,000"),
    ],
)
def test_participants(sentence, text):
    assert size_in(sentence).text == text


@pytest.mark.parametrize(
    "sentence",
    [
        "Organisers said 20,000 people marched, but police said 5,000.",
        "Police put the crowd at 5,000, while organisers claimed 20,000.",
        "Between 5,000 (police) and 20,000 people (organisers) marched.",
    ],
)
def test_rival_estimates(sentence):
    size = size_in(sentence)
    assert (size.low, size.high) == (5_000, 20_000)
    assert size.text in sentence


@pytest.mark.parametrize(
    "sentence",
    [
        "At least 30 protesters were killed.",
        "The blast killed at least 30 protesters.",
        "Troops shot dead 30 protesters.",
        "The riot left 40 people dead and hundreds injured.",
        "Dozens killed in attack on march",
        "Police arrested more than 200 demonstrators.",
        "Police arrested 50 of the 200 demonstrators.",
        "200 students who blocked the road were arrested.",
        "Gunmen took 40 workers hostage.",
        "Thousands fled the clashes.",
        "The strike left 3,000 passengers stranded.",
        "Some 5,000 police were deployed for the march.",
        "About 500 riot police blocked the march.",
        "300 soldiers stormed the camp.",
        "Staff protested against 4,000 job cuts.",
        "The union, which represents 9,000 nurses, went on strike.",
        "The union, which has 9,000 members, went on strike.",
        "The 9,000-strong union went on strike.",
        "They marched for $500 and Rs 2 lakh.",
        "In 1976 students marched.",
        "On March 20 protesters marched.",
        "At 10.30 protesters marched 25 km.",
        "Some 80% of teachers and 60 per cent of nurses walked out.",
        "200 tractors blocked the road and 50 shops were burnt.",
        "They gathered 50,000 signatures.",
        "Ann Lee, 50, attended the rally.",
        "Two protesters said they were tired.",
        "Five billion people marched.",
        "At noon (1100 UTC) students began a 79 - day protest.",
        "Nine people, mostly striking miners, were shot.",
    ],
)
def test_not_participants(sentence):
    assert size_in(sentence) is None


PIECES = (
    "about|between|and|to|0|7|1.5|2,000|half a|million|tens of|thousands|ſix|score|people marched"
)


@given(st.lists(st.sampled_from(PIECES.split("|")) | st.text(max_size=3)).map(" ".join))
def test_a_size_is_quoted_ordered_and_fits_32_bits(words):
    sentence = f"{words} people marched"
    size = size_in(sentence)
    assert size is None or (size.text in sentence and 1 <= size.low <= size.high < 2**31)
