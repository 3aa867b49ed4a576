import pytest

from protestwire.errors import ProtestwireError
from protestwire.places.own import OwnPlace, finder_of
from protestwire.readers.gazetteers import read_towns
from protestwire.schema.places import Place

HEADER = "name,country,latitude,longitude\n"


def read(tmp_path, text):
    (tmp_path / "towns.csv").write_text(text, encoding="utf-8")
    return read_towns(tmp_path / "towns.csv")


def test_a_table_as_a_spreadsheet_saves_it(tmp_path):
    text = (
        "\ufeffMy towns;;;;;\n\nVillage;Country;State;Lat;Long;Other names\n"
        "Marenth;Nigeria;borno;11,5;1,325E+01;Marenthi, Old Marenth\n;;;;;\n"
        "Ellery;NA;;22.5° S;17 E;\nEllery;NA;;22.5° S;17 E;\n"
    )
    marenth = Place("NG", "Borno State", "Marenth", None, 11.5, 13.25, "city")
    assert read(tmp_path, text) == [
        OwnPlace(marenth, ("Marenthi", "Old Marenth")),
        OwnPlace(Place("NA", None, "Ellery", None, -22.5, 17, "city")),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER, "holds no towns"),
        ("a,b\n1,2\n", "call the column of towns `name`"),
        (HEADER + ",KE,1,2\n", "record 2: it has no `name`"),
        (HEADER + "Marenth,Ruritania,1,2\n", "`country` .* not 'Ruritania'"),
        (HEADER + "Marenth,KE,135,2\n", "`latitude` is decimal degrees"),
        (HEADER + "Marenth,KE,1,\n", "`longitude` is decimal degrees"),
        (HEADER + "Marenth,KE,0,0\n", "in the sea"),
        (HEADER + "Marenth,KE,1,2\nMarenth,KE,3,4\n", "record 3: Marenth is also record 2"),
    ],
)
def test_a_bad_row_is_named(tmp_path, text, message):
    with pytest.raises(ProtestwireError, match=message):
        read(tmp_path, text)


def test_texts_that_may_name_a_town(tmp_path):
    is_named_in = finder_of(read(tmp_path, HEADER + "Ma'rénth,KE,1,2\nPort Ellery,KE,1,2\n"))
    assert all(map(is_named_in, ["In MA’RENTH.", "Ma'renth's mill", "Port-Ellery"]))
    assert not is_named_in("The port is shut.")
