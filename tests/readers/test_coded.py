import gzip
import json
from datetime import date
from pathlib import Path

import pytest

from protestwire.errors import ProtestwireError
from protestwire.readers.labelled.coded import read_coded, read_coded_record
from protestwire.readers.labelled.coded_records import record_of
from protestwire.schema.coded import CodedEvent, CodedPlace, Span
from protestwire.workflows.coder.own_texts import general
from tests.support import write_lines

SENTENCES = ["Lyon was quiet at dawn.", "Then 300 nurses marched in Lyon.", "Nobody was hurt."]
MARCH = {
    "kind": "demonstration",
    "status": "new",
    "sentences": [1, 2],
    "forms": ["march"],
    "date": "2024-03",
    "places": [{"country": "FR", "place": "Lyon", "place_precision": "city"}],
    "is_violent": False,
    "size": 300,
    "killed": None,
    "spans": [{"role": "where", "sentence": 1, "start": 27, "end": 31}],
}
READ = CodedEvent(
    kind="demonstration",
    sentences=(1, 2),
    forms=("march",),
    flags={"is_violent": False},
    counts={"size": 300, "killed": None},
    days=(date(2024, 3, 1), date(2024, 3, 31)),
    places=(CodedPlace("FR", "Lyon", "city"),),
    spans=(Span(1, 27, 31, "where"),),
)


@pytest.fixture
def read(tmp_path):
    def read_one(event, **record):
        record = ({} if "text" in record else {"sentences": SENTENCES}) | record
        return read_coded([write_lines(tmp_path / "a.jsonl", {"events": [event]} | record)])[0]

    return read_one


def test_a_stored_record_reads_as_the_text_did(read):
    listed = {"kind": "demonstration", "main": False, "date": "2021", "country": "NA"}
    others = (
        read(MARCH, title="March", url="https://a.example/1"),
        read(listed, text="One.\n\nTwo."),
    )
    for text in (*others, *general(is_for_gate=True)):
        assert read_coded_record(json.loads(json.dumps(record_of(text)))) == text


def test_what_is_absent_is_unknown(read):
    text = read(MARCH, date="5 March 2024", outlet_country="NA", split="Dev")
    assert text.events == (READ,)
    assert (text.published_on, text.outlet_country) == (date(2024, 3, 5), "NA")
    assert (text.name, text.split) == ("a.jsonl:1", "validation") and text.is_fully_coded(0)
    bare = read({"kind": "group_clash"})
    assert bare.events == (CodedEvent("group_clash"),) and not bare.is_fully_coded(0)


@pytest.mark.parametrize(
    "span", [{"text": "LYON"}, {"start": 58, "end": 62}, {"sentence": 1, "text": "Lyon"}]
)
def test_a_text_is_split_and_its_spans_are_found(read, span):
    written = "<p>" + " ".join(SENTENCES).replace("dawn. ", "dawn.     ") + "</p>"
    pointers = {"sentences": ["nurses marched", "2"], "spans": [span | {"role": "Where"}]}
    text = read(MARCH | pointers, text=written)
    assert (text.sentences, text.events) == (tuple(SENTENCES), (READ,))


def test_other_spellings_read_alike(tmp_path, read):
    event = {name.upper(): value for name, value in MARCH.items() if name != "places"}
    event |= {"KIND": "Demonstration ", "FORMS": "March", "DATE": "March 2024", "SIZE": "300"}
    event |= {"IS_VIOLENT": "No", "Country": "france", "Place": "Lyon", "Place precision": "Town"}
    path = tmp_path / "a.json.gz"
    shouted = [sentence.upper() for sentence in SENTENCES]
    path.write_bytes(
        gzip.compress(json.dumps([{"Sentences": shouted, "Events": [event]}]).encode())
    )
    (text,) = read_coded([path])
    assert (text.events, text.split) == ((READ,), read(MARCH).split)


def test_a_plain_list_may_have_fields_of_its_own(read):
    listed = {"kind": "demonstration", "main": False, "size": "hundreds", "country": "ke"}
    (event,) = read(listed).events
    assert event == CodedEvent("demonstration", "past", places=(CodedPlace("KE"),), is_main=False)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"kind": None}, "an event's `kind` is one of"),
        ({"forms": ["parade"]}, "an event's `forms` .* not 'parade'"),
        ({"date": "3/4/24"}, "an event's `date`"),
        ({"date": "2024-13"}, "an event's `date`"),
        ({"sentences": [3]}, "an event's `sentences` is positions from 0 to 2"),
        ({"sentences": ["Dockers struck."]}, "an event's `sentences`"),
        ({"size": "1.000"}, "an event's `size`"),
        ({"killed": -1}, "an event's `killed`"),
        ({"is_violent": "rather"}, "an event's `is_violent`"),
        ({"places": [{"country": "Atlantis"}]}, "a place's `country`"),
        ({"places": [{"latitude": 4}]}, "a place has both"),
        ({"spans": [{"role": "who", "text": "dockers"}]}, "a span's `text`"),
        ({"spans": [{"role": "who", "sentence": 0, "start": 5, "end": 99}]}, "a span's `end`"),
    ],
)
def test_an_error_names_file_record_and_field(read, change, named):
    with pytest.raises(ProtestwireError, match=rf"a\.jsonl, record 1: {named}"):
        read(MARCH | change)


def test_the_examples_can_be_learnt():
    texts = read_coded(sorted(Path(__file__).parents[2].glob("examples/coded/*.jsonl")))
    events = [event for text in texts for event in text.events]
    assert events and all(event.sentences for event in events)
