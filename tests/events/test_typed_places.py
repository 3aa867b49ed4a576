import pytest

from protestwire.errors import ProtestwireError
from protestwire.events.places.typed import meanings, unlisted_town, written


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
