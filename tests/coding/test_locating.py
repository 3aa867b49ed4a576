"""In these texts [brackets] are the event's `where` spans, and {braces} other names of places."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire.coding.article import EventArticle
from protestwire.coding.locating.event_places import ArticlePlaces
from protestwire.coding.locating.homes import learned
from protestwire.lang.words import word_set
from protestwire.places.own import OwnPlace, by_name
from protestwire.places.spelling import key_of
from protestwire.schema.coded import PredictedEvent, PredictedText, Span
from protestwire.schema.outlets import Outlet
from protestwire.schema.places import Place

CASES = pytest.mark.parametrize("case", [str, str.lower, str.upper])


def located(*marked, source=None, url=None, outlet=None, own=(), told_in=0):
    sentences, spans = [], {"[": [], "{": []}
    for position, text in enumerate(marked):
        for nth, match in enumerate(re.finditer(r"([\[{])(.*?)[\]}]", text)):
            start = match.start() - 2 * nth
            spans[match[1]].append(Span(position, start, start + len(match[2]), "where"))
        sentences.append(re.sub(r"[][{}]", "", text))
    labels = {"status": {"new": 1.0}, "kind": {"demonstration": 1.0}}
    event = PredictedEvent({told_in: 1.0}, labels, tuple(spans["["]))
    article = EventArticle("a", None, source, url, None, sentences, "en", outlet)
    predicted = PredictedText((event,), tuple(spans["{"]))
    return ArticlePlaces(article, predicted, by_name(own)).of_event(event)


def shown(found):
    """Such as `pune IN; region borno state NG; CN`."""

    def one(place):
        name = f"region {place.region}" if place.precision == "region" else place.name or ""
        return f"{key_of(name)} {place.country_code}".strip()

    return "; ".join(sorted(one(each.place) if each.place else "nowhere" for each in found))


@CASES
@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Dockers rallied in [Long Beach], [CA].", "long beach US"),
        ("Protests spread across [China].", "CN"),
        ("Crowds in [Warsaw] and [Prague] booed the {Soviet Union}.", "prague CZ; warsaw PL"),
        ("Clerks marched in [Lyon], [Paris] and [Nice].", "lyon FR; nice FR; paris FR"),
        ("Clerks marched in [Lyon, Paris and Nice].", "lyon FR; nice FR; paris FR"),
        ("Clerks marched in [Berlin], [Paris] and [Ottawa].", "berlin DE; ottawa CA; paris FR"),
        ("Clerks struck in [Lahore] and [Hyderabad], [Pakistan].", "hyderabad PK; lahore PK"),
        ("Bombs went off in [Baghdad] and [Diyala] province.", "baghdad IQ; region diyala IQ"),
        ("Clerks struck in [Owo], [Ondo], [Nigeria].", "owo NG"),
        ("Farmers blocked a road at [Hinganghat] in [Wardha] district.", "hinganghat IN"),
        ("A bomb exploded in [Kandahar], southern [Afghanistan].", "kandahar AF"),
        ("A bomb exploded in [Afghanistan]'s [Helmand province].", "region helmand AF"),
        ("A bomb exploded in [Kandahar] province.", "region kandahar AF"),
        ("A bomb exploded in [Khandahar], [Afghanistan].", "kandahar AF"),
        ("A bomb exploded in the [Afghan capital].", "kabul AF"),
        ("Thai farmers marched through [the capital].", "bangkok TH"),
        ("Clerks marched in the capital of [Peru].", "lima PE"),
        ("Clerks marched in [Basra], [Iraq].", "basrah IQ"),
        ("Clashes broke out in the Lebanese city of [Tripoli].", "tripoli LB"),
        ("American tourists watched a march in [Paris].", "paris FR"),
        ("Teachers struck in [Oklahoma] and [Quebec].", "region oklahoma US; region quebec CA"),
        ("Teachers struck in [Buffalo], [New York].", "buffalo US"),
        ("Teachers struck in [West Delhi].", "delhi IN"),
        ("In [Columbus], [New York] and [Reno].", "columbus US; new york city US; reno US"),
        ("Teachers struck in [New York].", "new york city US"),
        ("A bomb exploded in [Samara], [Iraq].", "samarra IQ"),
        ("In [Nigeria], gunmen raided [Figueres].", "NG"),
        ("Weavers struck in [Tamil Nadu].", "region tamil nadu IN"),
        ("Brewers struck in [Bavaria].", "region bavaria DE"),
        ("Students in [Rome] marched against the war in {Iraq}.", "rome IT"),
        ("Thousands gathered in [Tahrir Square].", "cairo EG"),
        ("Iraqi students gathered in [Tahrir Square].", "baghdad IQ"),
        ("Shops shut in the [Marenth] area of [Lahore].", "lahore PK"),
        ("Clerks marched in [Brooklyn], [New York].", "new york city US"),
        ("Georgian students rallied across [Georgia].", "GE"),
        ("American teachers rallied across [Georgia].", "region georgia US"),
        ("Teachers rallied in [Washington].", "washington US"),
        ("Teachers rallied in [Washington] state.", "region washington US"),
        ("Teachers rallied in [Seattle], [Washington].", "seattle US"),
        ("Teachers rallied in [Washington, D.C.] on Monday.", "washington US"),
        ("Teachers rallied in [Hong Kong].", "hong kong HK"),
        ("Teachers rallied in [Northern Ireland].", "region northern ireland GB"),
        ("Teachers rallied across [Britain].", "GB"),
        ("Teachers rallied in [Gaza].", "region gaza strip PS"),
        ("Teachers rallied in the [West Bank] city of [Hebron].", "hebron PS"),
        ("Teachers rallied in [Indian-administered Kashmir].", "region jammu and kashmir IN"),
        ("Teachers rallied in [Bombay] and [Kiev].", "kyiv UA; mumbai IN"),
        ("Teachers rallied in [Sao Paulo].", "sao paulo BR"),
        ("Teachers rallied in [al-Fallujah].", "fallujah IQ"),
    ],
)
def test_an_events_names_become_its_places(sentence, expected, case):
    assert shown(located(case(sentence))) == expected


@CASES
@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Gunmen raided [Marenth] village in [Borno State].", "region borno state NG"),
        ("Gunmen raided a farm in [Marenth], [Kenya].", "KE"),
        ("Gunmen raided the Syrian town of [Marenth].", "SY"),
        ("Farmers rallied in [Marenth] near [Nashik].", "region maharashtra IN"),
        ("{NAIROBI} (Reuters) - Farmers rallied in [Marenth].", "KE"),
        ("{PUNE} (PTI) - Farmers rallied in [Marenth], 40 km from here.", "IN"),
        ("Dockers rallied in [Marenth].", "nowhere"),
    ],
)
def test_an_unlisted_town_keeps_its_name_and_takes_no_neighbours(sentence, expected, case):
    found = located(case(sentence))
    assert (shown(found), found[0].as_written) == (expected, case("Marenth"))


def test_unlisted_towns_in_a_list_are_each_a_place():
    found = located("Dockers rallied in [Mombasa], [Marenth] and [Ellervale].")
    assert [(one.as_written, one.place.name) for one in found] == [
        ("Mombasa", "Mombasa"),
        ("Marenth", None),
        ("Ellervale", None),
    ]


@pytest.mark.parametrize("name", ["Georgia", "Congo", "Korea"])
def test_a_name_of_two_countries_is_not_guessed(name):
    [found] = located(f"Miners struck across [{name}].")
    assert (found.place, found.as_written) == (None, name)


def test_the_district_is_the_gazetteers_or_else_the_texts():
    [town] = located("Nurses rallied in [Spokane].")
    [village] = located("Farmers rallied at [Marenth] village in [Wardha] district.")
    assert town.place.district == "Spokane County"
    assert (village.place.precision, village.place.district) == ("region", "Wardha")


@CASES
@pytest.mark.parametrize(
    ("sentences", "region"),
    [
        (["Nurses rallied in [Paris]."], "Île-de-France"),
        (["Nurses rallied in [Paris], [Texas]."], "Texas"),
        (["Nurses rallied in [Paris], Texas."], "Texas"),
        (["Nurses rallied in [Portland], [Ore.]"], "Oregon"),
        (["Nurses rallied in [Portland], [Maine]."], "Maine"),
        (["Nurses rallied in [Long Beach], [NY]."], "New York"),
        (["Nurses rallied in [Hyderabad]."], "Telangana"),
        (["Nurses rallied in [Hyderabad].", "Talks are in {Karachi}."], "Sindh"),
        (["KARACHI, May 2 (AFP) - Nurses rallied in [Hyderabad]."], "Sindh"),
        (["Nurses rallied in [Portland].", "The {Maine} Senate meets in {Augusta}."], "Maine"),
    ],
)
def test_the_article_settles_namesakes(sentences, region, case):
    [found] = located(*map(case, sentences))
    assert (found.place.region, found.place.precision) == (region, "city")


@pytest.mark.parametrize(
    "home",
    [
        {"url": "https://news.example.pk/a"},
        {"source": "example.com.pk"},
        {"source": "Dawn"},
        {"source": "The Karachi Example"},
        {"source": "example.in", "outlet": Outlet("example.in", "PK", is_country_set=True)},
    ],
)
def test_the_outlet_settles_namesakes_but_not_foreign_news(home):
    assert shown(located("Nurses rallied in [Hyderabad].", **home)) == "hyderabad PK"
    assert shown(located("Nurses rallied in [Lyon].", **home)) == "lyon FR"
    assert shown(located("{Peru}'s strike grew.", "{Lima} waits.", **home)).endswith("PE")


def test_the_outlet_and_the_article_settle_a_small_namesake_together():
    url, first = "https://post.example.edu/", "Pupils marched in [Athens]."
    assert located(first, "The {Ohio} Senate votes in May.", url=url)[0].place.region == "Ohio"
    assert shown(located(first, "Greek police stood by.", url=url)) == "athens GR"


@CASES
@pytest.mark.parametrize(
    ("sentence", "expected", "basis"),
    [
        ("[PUNE]: Nurses staged a sit-in on Monday.", "pune IN", "dateline"),
        ("{PUNE}: Nurses staged a sit-in here on Monday.", "pune IN", "dateline"),
        ("{PUNE}: Shops shut in the [Marenth] locality of the city.", "pune IN", "dateline"),
        ("May 2, 2020 ({ACCRA}) - Nurses marched on Monday.", "accra GH", "dateline"),
        ("Nurses strike 09:30 IST [MADURAI]: They sat down.", "madurai IN", "dateline"),
        ("[LONDON], [Ontario] (AP) — Nurses struck.", "london CA", "dateline"),
        ("[NAIROBI] (AFP) - Nurses rallied in [Mombasa].", "mombasa KE", "text"),
        ("[NAIROBI] (AFP) - Nurses began a nationwide strike.", "KE", "dateline"),
        ("Thai police broke up a march.", "TH", "article"),
        ("UPDATE: Nurses went on strike here.", "nowhere", None),
    ],
)
def test_the_basis_says_what_filled_a_gap(sentence, expected, basis, case):
    found = located(case(sentence))
    assert (shown(found), found[0].basis) == (expected, basis)


def test_an_outlets_home_places_what_nothing_else_does():
    [country] = located("Nurses struck.", outlet=Outlet("Post", "KE"))
    [town] = located("Nurses marched through the city.", source="The Leeds Example")
    assert (shown([country]), country.basis) == ("KE", "outlet")
    assert (shown([town]), town.basis) == ("leeds GB", "outlet")
    agency = Outlet("Dawn", None, is_country_set=True)
    assert shown(located("Nurses struck.", source="Dawn", outlet=agency)) == "nowhere"


@CASES
def test_a_person_is_no_place(case):
    texts = "Pupils rallied for [Houston].", "Mr Houston and {Jordan} Example, 41, were sacked."
    assert shown(located(*map(case, texts))) == "nowhere"
    assert shown(located(case("Pat Example of [Leeds], 54, led a march."))) == "leeds GB"


def test_an_articles_only_town_places_an_event_that_names_none():
    texts = "Cleaners marched for sick pay.", "The firm has been in {Leeds} for a decade."
    (found,) = located(*texts)
    assert (found.place.name, found.basis) == ("Leeds", "article")
    assert located(*texts, "Its owner lives in {Bristol}.")[0].place.name is None


def test_a_region_inside_another_name_is_evidence():
    texts = "Pupils marched in [Paris].", "The Texas Education Agency said nothing."
    assert located(*texts, outlet=Outlet("Post", "US"))[0].place.region == "Texas"
    assert shown(located("Students at Iowa State rallied.", "Iowa State said nothing.")) == "US"


def test_a_users_town_is_found_by_any_of_its_names():
    town = OwnPlace(Place("KE", None, "Marenth", None, 0.5, 35.1, "city"), ("Old Marenthi",))
    for name in ("MARENTH", "Old Marenthi"):
        assert located(f"Farmers rallied in [{name}].", own=[town])[0].place == town.place


def sample(*openings, source="The Example"):
    return [EventArticle("a", None, source, None, None, [text], "en") for text in openings]


@CASES
def test_an_outlet_is_learned_from_enough_articles_that_agree(case):
    towns = ["Seattle", "Portland", "Sacramento", "Chicago", "San Diego"]
    home = [case(f"The council of {town} met.") for town in towns]
    abroad = [case(f"Prices rose in {country}.") for country in ("Peru", "Japan", "Mali", "Iran")]
    unknown = Outlet("The Example")
    expected = Outlet("The Example", "US", "America/Los_Angeles")
    assert learned(unknown, sample(*home, abroad[0])) == expected
    assert learned(unknown, sample(*home[:4])) == unknown
    assert learned(unknown, sample(*home, *abroad)) == unknown


def test_a_papers_day_is_its_own_whatever_it_reports():
    found = learned(Outlet("a.co.uk"), sample(*["Rain fell in Mumbai."] * 5, source="a.co.uk"))
    assert (found.country_code, found.time_zone) == ("IN", "Europe/London")


PIECES = sorted(
    word_set("""
        in and of near , : 's - (AP) here district village [the_capital] [Paris] [Texas] [CA] {Thai}
        [Georgia] [province] [Marenth] [Ondo] [Owo] [,] [al-] [Lyon_and_Nice] {Hong_Kong} 09:30_IST
    """)
)
NOISE = st.text(st.characters(exclude_characters="[]{}\n"), max_size=4)
TEXTS = st.lists(st.sampled_from(PIECES) | NOISE | NOISE.map("[x{}]".format), max_size=12)


@given(st.lists(TEXTS.map(" ".join), min_size=1, max_size=3), NOISE)
def test_any_spans_give_distinct_places_with_a_basis(sentences, source):
    found = located(*sentences, source=source, url=source)
    assert len({(one.place, one.as_written) for one in found}) == len(found) > 0
    assert all((one.place is None) == (one.basis is None) for one in found)
    assert all(0 <= sign <= 1 + 1e-9 for one in found for sign in one.signs.values())
