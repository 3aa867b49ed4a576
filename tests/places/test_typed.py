import pytest

from protestwire.errors import ProtestwireError
from protestwire.places.own import OwnPlace, by_name
from protestwire.places.typed import meanings, unlisted_town, written


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("paris, tx", "Paris, Texas, United States"),
        (" Paris , Texas, USA ", "Paris, Texas, United States"),
        ("KE", "Kenya"),
        ("Korea, Republic of", "South Korea"),
        ("Texas", "Texas, United States"),
    ],
)
def test_a_typed_place_is_found_and_reads_back(text, first):
    place = meanings(text)[0]
    assert written(place) == first and place in meanings(first)


def test_a_name_may_mean_several_places_or_none():
    assert len({place.country_code for place in meanings("Georgia")}) == 2
    assert meanings("Paris, Kenya") == meanings(",") == []


def test_a_town_that_is_not_listed_needs_a_country_and_sound_coordinates():
    town = unlisted_town("Marenth, Kenya", "-1.5; 36")
    assert (written(town), town.latitude, town.longitude) == ("Marenth, Kenya", -1.5, 36)
    for text, coordinates in [("Marenth", "1, 2"), ("A, Kenya", "91, 0"), ("A, Kenya", "nan, 1")]:
        with pytest.raises(ProtestwireError):
            unlisted_town(text, coordinates)


def test_own_towns_are_found_by_any_name_and_their_namesakes_stay_apart():
    north = unlisted_town("Marenth, Turkana, Kenya", "3.1, 35.6")
    south = unlisted_town("Marenth, Kwale, Kenya", "-4.2, 39.4")
    own = by_name([OwnPlace(north, ("Lyon",)), OwnPlace(south)])
    assert meanings("marenth", own) == [north, south]
    assert meanings(written(south), own) == [south]
    assert meanings("Lyon", own) == [north, *meanings("Lyon")]
    assert not north.agrees_with(south)
    assert north.agrees_with(unlisted_town("Marenth, Kenya", "3.11, 35.6"))
