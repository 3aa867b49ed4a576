from concurrent.futures import ThreadPoolExecutor

import pytest

from protestwire import lang
from protestwire.errors import ProtestwireError
from protestwire.places import gazetteer
from protestwire.places.countries import country_code_of, country_names
from protestwire.places.index import prepare
from protestwire.places.spelling import pairs
from protestwire.places.typed import meanings


def place_of(name):
    return meanings(name)[0]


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


@pytest.mark.parametrize("code", lang.codes())
def test_every_alias_has_its_place(code):
    names = lang.get(code).place_names
    tables = (names.countries, names.areas, names.towns_and_sites, names.demonyms)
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
