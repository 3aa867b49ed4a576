"""Every row here is invented."""

# ruff: noqa: E501

import re
from datetime import date

import openpyxl
import pytest

from protestwire.errors import ProtestwireError
from protestwire.places.typed import written
from protestwire.readers.base import ReadOptions
from protestwire.readers.lists.reading import read_list

ACLED = """\
event_id_cnty,event_date,time_precision,event_type,sub_event_type,inter1,inter2,iso,region,country,admin1,location,latitude,longitude,geo_precision
#event+code,#date+occurred,,,,,,,,,,,,,
BRA1,01 January 2020,1,Protests,Peaceful protest,6,0,76,South America,Brazil,São Paulo,São Paulo,-23.55,-46.63,1
BRA1,01 January 2020,1,Protests,Peaceful protest,6,0,76,South America,Brazil,São Paulo,São Paulo,-23.55,-46.63,1
CHN1,15 January 2020,2,Riots,Mob violence,5,7,156,East Asia,China,Hong Kong,Hong Kong - Kowloon,22.31,114.18,1
IND1,15 January 2020,1,Battles,Armed clash,State forces,Rebel group,356,South Asia,India,Assam,Dispur,26.14,91.79,3
IND2,15 January 2020,1,Violence against civilians,Attack,State forces,Civilians,356,South Asia,India,Assam,Dispur,26.14,91.79,1
IND3,15 January 2020,1,Strategic developments,Arrests,1,7,356,South Asia,India,Assam,Dispur,26.14,91.79,1
NAM1,15 January 2020,3,Protests,Peaceful protest,6,0,516,Southern Africa,Namibia,Khomas,Windhoek,,,1
"""
CROWDS = {
    "sheet": "CityTown,Location,StateTerritory,Date,EstimateText,EventType\n"
    "Portland,City Hall,ME,6/13/2020,dozens,rally\nOnline,,,6/1/2020,,rally\n"
    "San Juan,,PR,6/2/2020,,march\n,State Capitol,IN,6/2/2020,,march\n",
    "2017": "date,locality,state,location_detail,online,type,valence,lat,lon\n"
    "2020-06-13,Portland,ME,City Hall,0,rally,1,43.66,-70.26\n2020-06-01,NA,NA,NA,1,rally,1,NA,NA\n"
    "2020-06-02,San Juan,PR,NA,0,march,1,18.47,-66.11\n2020-06-02,NA,IN,NA,0,march,0,40.3,-86.1\n",
    "2025": "date\tlocality\tstate\tresolved_locality\tlat\tlon\tlocation\tevent_type\tonline\n"
    "2020-06-13\tPortland\tME\t\t\t\tCity Hall\trally\t0\n2020-06-01\tBoston\tMA\t\t\t\t\trally\t1\n"
    "2020-06-02\t\tPR\tSan Juan\t\t\t\tmarch\t0\n2020-06-02\t\tIN\t\t\t\tLondon\tmarch\t0\n",
}


@pytest.fixture
def read(tmp_path):
    def read_text(text, saved_as="utf-8", countries=(), **options):
        path = tmp_path / "list.csv"
        path.write_text(text, encoding=saved_as)
        return read_list([path], {}, countries, ReadOptions(**options))

    return read_text


def told(listed):
    return [row.left_out or (str(row.day), written(row.place)) for row in listed.rows]


def test_codes_that_were_saved_with_a_point_mean_the_same(read):
    numbered = ACLED.replace("State forces,Civilians", "1,7").replace("Brazil", "")
    assert told(read(re.sub(r"(?<=,)\d+(?=[,\n])", r"\g<0>.0", numbered))) == told(read(ACLED))


def test_an_acled_export_however_it_was_saved(read, tmp_path):
    listed = read(ACLED)
    assert listed.layouts == ("an ACLED export",)
    assert told(listed) == [
        ("2020-01-01", "São Paulo, São Paulo, Brazil"),
        "with the id of an earlier row",
        ("2020-01-15", "Hong Kong - Kowloon, Kowloon City, Hong Kong"),
        ("2020-01-15", "Assam, India"),
        "of no kind that is coded here",
        "of no kind that is coded here",
        "dated only by month or year",
    ]
    protest, _, mob, battle, *_ = listed.rows
    assert (protest.kinds, mob.kinds, battle.kinds) == (
        {"demonstration", "industrial_action"},
        {"group_clash"},
        {"armed_militancy"},
    )
    assert (mob.first, mob.last) == (date(2020, 1, 12), date(2020, 1, 18))

    header, rows = ACLED.replace(",", ";").replace(".", ",").split("\n", 1)
    european = f"My download;;\n\n{header.upper()}\n;;;\n{rows}\n"
    assert told(read(european, "utf-16")) == told(listed)
    book = openpyxl.Workbook()
    for line in ["My download", "", *ACLED.splitlines()]:
        cells = line.split(",")
        book.active.append([date(2020, 1, 1) if one[:3] == "01 " else one for one in cells])
    book.save(path := tmp_path / "list.xlsx")
    assert told(read_list([path], {}, (), ReadOptions())) == told(listed)


@pytest.mark.parametrize("generation", CROWDS)
def test_each_generation_of_the_crowd_counting_consortium(read, generation):
    listed = read(CROWDS[generation])
    assert listed.layouts == ("a Crowd Counting Consortium file",)
    assert told(listed) == [
        ("2020-06-13", "Portland, Maine, United States"),
        "online",
        ("2020-06-02", "San Juan, San Juan, Puerto Rico"),
        ("2020-06-02", "Indiana, United States"),
    ]


def test_places_without_coordinates(read):
    meant = {
        "Portland, OR": "Portland, Oregon, United States",
        "Portland ME": "Portland, Maine, United States",
        "washington, d.c.": "Washington, District of Columbia, United States",
        "New York": "New York City, New York, United States",
        "Hyderabad (Pakistan)": "Hyderabad, Sindh, Pakistan",
        "LAGOS": "Lagos, Lagos, Nigeria",
        "Unheard-of Square, Cairo, Egypt": "Cairo, Cairo, Egypt",
        "Kerala": "Kerala, India",
        "Qqville, Texas": "Texas, United States",
        "Korea, Republic of": "South Korea",
        "Qqville, Kenya": "",
    }
    listed = read("Date\tPlace\n" + "".join(f"2020-01-01\t{name}\n" for name in meant))
    assert dict(zip(meant, (written(row.place) for row in listed.rows), strict=True)) == meant
    assert listed.rows[-1].left_out == "in a place that the gazetteer lacks"

    def first(text, **options):
        return written(read(text, **options).rows[0].place)

    lone = "date,place\n2020-01-01,Birmingham\n"
    assert "England" in first(lone)
    assert "Alabama" in first(lone, countries=["US"])
    assert "Alabama" in first(lone + "2020-01-01,Chicago\n2020-01-01,Atlanta\n")
    assert "Springfield as" in read("date,place\n2020-01-01,Springfield\n").warnings[0]
    assert first("year,month,day,country\n2020,1,2,NA\n") == "Namibia"
    assert first("date,place,country\n2020-01-02,Pune,NA\n") == "Pune, Maharashtra, India"
    assert first("date,lat,lon\n2020-01-01,0.1 S,34.76\n").endswith("Kisumu County, Kenya")


def test_what_cannot_be_read_names_its_cause(read):
    doubtful = "date,place\n03/04/2021,Pune\n"
    assert read(doubtful, date_order="mdy").rows[0].day == date(2021, 3, 4)
    assert read(doubtful + "13/04/2021,Pune\n").rows[0].day == date(2021, 4, 3)
    for text, cause in {
        doubtful: "--date-order",
        "town,size\nPune,3\n": "no column of dates.*town, size",
        "date,size\n2021-03-04,3\n": "no column of places",
        "date,place\nlast spring,Pune\n": "list.csv:2.*last spring",
        "date,place\n": "no rows",
    }.items():
        with pytest.raises(ProtestwireError, match=cause):
            read(text)
    mixed = read("date,place\n2021-03-04,Pune\n2021-03-05,\n2021-03-05,Pune,x\nTotal,2\n")
    assert told(mixed)[1:] == ["with no place", "on a line that cannot be read"]
