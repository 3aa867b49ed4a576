from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire.errors import ProtestwireError
from protestwire.events.entities import Entity
from protestwire.events.places import (
    ArticlePlaces,
    aliases,
    country_code_of,
    country_names,
    gazetteer,
    prepare,
)
from protestwire.events.places.spelling import key_of, pairs, word_set


def article(*sentences, title=None, source=None, url=None):
    return ArticlePlaces(sentences, title, source, url, dict.fromkeys(range(len(sentences)), ()))


def shown(place):
    """Such as `pune IN`, `region borno state NG` or `CN`."""
    if place is None:
        return None
    if place.precision == "region":
        return f"region {key_of(place.region)} {place.country_code}"
    return f"{key_of(place.name or '')} {place.country_code}".strip()


def place_of(name):
    [place] = article(f"Nurses rallied in {name}.").of_sentence(0)
    return place


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("PUNE: Nurses staged a sit-in here on Monday.", "pune IN"),
        ("Dockers rallied in Long Beach, CA.", "long beach US"),
        ("Protests spread across China.", "CN"),
        ("Crowds in Warsaw and Prague protested against the Soviet Union.", "warsaw PL; prague CZ"),
        ("Clerks marched in Lyon, Paris and Nice.", "lyon FR; paris FR; nice FR"),
        ("Clerks rallied against Japan in Beijing and Shanghai.", "beijing CN; shanghai CN"),
        ("Clerks struck in Lahore and Hyderabad, Pakistan.", "lahore PK; hyderabad PK"),
        ("A bomb exploded in Kandahar, southern Afghanistan.", "kandahar AF"),
        ("A bomb exploded in Afghanistan's Helmand province.", "region helmand AF"),
        ("A bomb exploded in Kandahar province.", "region kandahar AF"),
        ("A bomb exploded in the Afghan capital.", "kabul AF"),
        ("Thai farmers marched through the capital.", "bangkok TH"),
        ("Clerks marched in the capital of Peru.", "lima PE"),
        ("Gunmen raided Marenth village in Borno State.", "region borno state NG"),
        ("Gunmen raided a farm in Marenth, Kenya.", "KE"),
        ("Gunmen raided the Syrian town of Marenth.", "SY"),
        ("Clashes broke out in the Lebanese city of Tripoli.", "tripoli LB"),
        ("Farmers marched from Nashik to Mumbai.", "nashik IN"),
        ("A bomb exploded in Marenth, 170 km north of Baghdad.", "IQ"),
        ("A bomb exploded 5 km north of Baghdad.", "baghdad IQ"),
        ("American tourists watched a march in Paris.", "paris FR"),
        ("Weavers struck in Tamil Nadu.", "region tamil nadu IN"),
        ("Brewers struck in Bavaria.", "region bavaria DE"),
        ("Students rallied outside the US embassy in Manila.", "manila PH"),
        ("Students in Rome marched against the war in Iraq.", "rome IT"),
        ("Students in Oslo marched in solidarity with Gaza.", "oslo NO"),
        ("The riot in Goma was over, she told reporters in Geneva.", "goma CD"),
        ("Thousands gathered in Tahrir Square.", "cairo EG"),
        ("Iraqi students gathered in Tahrir Square.", "baghdad IQ"),
        ("Georgian students rallied across Georgia.", "GE"),
        ("American teachers rallied across Georgia.", "region georgia US"),
        ("Teachers rallied in Washington.", "washington US"),
        ("Teachers rallied in Washington state.", "region washington US"),
        ("Teachers rallied in Seattle, Washington.", "seattle US"),
        ("Teachers rallied in Washington, D.C. on Monday.", "washington US"),
        ("Teachers rallied in Hong Kong.", "hong kong HK"),
        ("Teachers rallied in Northern Ireland.", "region northern ireland GB"),
        ("Teachers rallied across Britain.", "GB"),
        ("Teachers rallied in Gaza.", "region gaza strip PS"),
        ("Teachers rallied in the West Bank city of Hebron.", "hebron PS"),
        ("Teachers rallied in Indian-administered Kashmir.", "region jammu and kashmir IN"),
        ("Teachers rallied in Chechnya.", "region chechnya RU"),
        ("Teachers rallied in eastern Congo.", "CD"),
        ("Teachers rallied in Bombay and Kiev.", "mumbai IN; kyiv UA"),
        ("Teachers rallied in Burma.", "MM"),
        ("Teachers rallied in Sao Paulo.", "sao paulo BR"),
        ("Teachers rallied in al-Fallujah.", "fallujah IQ"),
        ("TEACHERS RALLY IN NAIROBI OVER PAY", "nairobi KE"),
    ],
)
def test_where_a_sentence_puts_its_event(sentence, expected):
    assert "; ".join(map(shown, article(sentence).of_sentence(0))) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "Dockers rallied in Marenth and Port Ellery.",
        "Police said the Union would march in March.",
        "Reading from a list, Mobile staff went on strike.",
        "Clerks protested at the New York Times.",
        "Pat Houston and Sam Jordan led the march.",
        "Students rallied outside the US embassy.",
        "Students marched against the war in Iraq.",
        "Students marched in solidarity with Gaza.",
        "Washington condemned the attack.",
        "Students fasted in protest of the Iraq War.",
        "A US Marine joined the march.",
        "The strike was over, she told reporters in Geneva.",
        "Students marched here and in the capital.",
        "Kenyan nurses rallied in Ledbury.",
    ],
)
def test_names_that_are_not_the_scene(sentence):
    assert article(sentence).of_sentence(0) == []


@pytest.mark.parametrize(
    ("name", "region"),
    [
        ("Paris", "Île-de-France"),
        ("Paris, Texas", "Texas"),
        ("Portland, Ore.", "Oregon"),
        ("Portland, Maine", "Maine"),
        ("Long Beach, NY", "New York"),
        ("Union, New Jersey", "New Jersey"),
        ("Hyderabad", "Telangana"),
        ("Hyderabad, Pakistan", "Sindh"),
    ],
)
def test_a_qualifier_outweighs_population(name, region):
    place = place_of(name)
    assert (place.region, place.precision) == (region, "city")


@pytest.mark.parametrize(
    "clue",
    [
        {"url": "https://news.example.pk/a"},
        {"source": "example.com.pk"},
        {"source": "Dawn"},
        {"source": "The Karachi Example"},
        {"title": "Pakistani nurses strike"},
    ],
)
def test_the_source_and_the_title_settle_a_name(clue):
    [place] = article("Nurses rallied in Hyderabad.", **clue).of_sentence(0)
    assert place.country_code == "PK"


def test_a_town_that_is_taken_for_a_person_is_still_found():
    entities = {0: [Entity(18, 24, "PERSON")]}
    places = ArticlePlaces(["Nurses rallied in Kannur."], None, "The Hindu", None, entities)
    assert shown(places.of_sentence(0)[0]) == "kannur IN"


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ("NEW DELHI, March 4 (Reuters) - ", "new delhi IN"),
        ("Johannesburg - ", "johannesburg ZA"),
        ("LONDON, Ontario (AP) — ", "london CA"),
        ("Nurses down tools 00:00 IST MADURAI: ", "madurai IN"),
        ("UPDATE: ", None),
        ("MARENTH: ", None),
        ("Police in Lagos said: ", None),
    ],
)
def test_datelines(opening, expected):
    assert shown(article(f"{opening}Nurses went on strike.").dateline) == expected


@pytest.mark.parametrize(
    ("sentences", "expected"),
    [
        (["Nurses rallied in Mombasa.", "They blocked a road."], "mombasa KE"),
        (["NAIROBI: Pay talks failed.", "Nurses went on strike."], "nairobi KE"),
        (["NAIROBI: Pay talks failed.", "Nurses went on strike across Kenya."], "KE"),
        (["Nurses rallied in Mombasa.", "Nurses also struck in Peru."], "PE"),
        (["Thai police broke up a march."], "TH"),
        (["Students marched against the war in Iraq."], None),
        (["Washington condemned the attack."], None),
        (["Dockers rallied in Marenth."], None),
    ],
)
def test_the_guess_for_a_sentence_without_a_town(sentences, expected):
    assert shown(article(*sentences).near(len(sentences) - 1)) == expected


def test_words_of_names():
    assert article("Dockers rallied in Long Beach, CA.").words(0) == {"long", "beach", "ca"}


@pytest.mark.parametrize(
    ("one", "other", "agree"),
    [
        ("Pune", "India", True),
        ("Pune", "Maharashtra", True),
        ("Delhi", "New Delhi", True),
        ("Pune", "Mumbai", False),
        ("Pune", "Kerala", False),
        ("Kinshasa", "Brazzaville", False),
    ],
)
def test_agreement(one, other, agree):
    assert place_of(one).agrees_with(place_of(other)) is agree
    assert place_of(other).agrees_with(place_of(one)) is agree


def test_a_centre_beside_the_180th_meridian():
    assert abs(place_of("Fiji").longitude) > 177


def test_typed_countries():
    typed = ["in", "IND", " india ", "UK", "Côte d’Ivoire", "the netherlands", "Marenth", ""]
    assert list(map(country_code_of, typed)) == ["IN", "IN", "IN", "GB", "CI", "NL", None, None]
    assert country_names()["IN"] == ("India", 356)
    assert all(country_code_of(name) == code for code, (name, _) in country_names().items())


def test_every_alias_has_its_place():
    tables = (aliases.COUNTRY_ALIASES, aliases.AREAS, aliases.TOWNS_AND_SITES, aliases.DEMONYMS)
    targets = [target for table in tables for _, target in pairs(table)]
    assert [target for target in targets if not gazetteer.aliased(target)] == []


def test_any_thread_can_look_names_up():
    with ThreadPoolExecutor(3) as threads:
        places = list(threads.map(place_of, ["Accra", "Quito", "Hanoi"]))
    assert [place.country_code for place in places] == ["GH", "EC", "VN"]


def test_an_unusable_cache_is_explained(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PROTESTWIRE_CACHE", str(tmp_path / "file"))
    with pytest.raises(ProtestwireError, match="PROTESTWIRE_CACHE"):
        prepare()


PIECES = sorted(
    word_set("in and of , : 's - the capital here Paris Texas CA Thai Georgia province al-")
)
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map(" ".join)


@given(st.lists(TEXTS, min_size=1, max_size=3), TEXTS, TEXTS)
def test_a_guess_never_contradicts_the_sentence(sentences, title, source):
    places = article(*sentences, title=title, source=source, url=source)
    for index in range(len(sentences)):
        stated = places.of_sentence(index)
        assert len(set(stated)) == len(stated)
        assert not stated or stated[0].contains(places.near(index))
