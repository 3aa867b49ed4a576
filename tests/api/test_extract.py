import json
import pickle
import subprocess
import sys
from dataclasses import asdict
from datetime import date, datetime

import pytest

import protestwire as pw
from protestwire.settings import sample_news
from protestwire.store.database import records
from tests.support import GERMAN, STRIKE, WEATHER, write_lines

TWO_PLACES = (
    "NEW DELHI (Wire) - Thousands of farmers marched in Pune on Friday against a water tax.\n\n"
    "Separately, about 200 dockers went on strike in Windhoek, Namibia, last week over pay."
)


def test_importing_loads_nothing_but_the_errors():
    code = (
        "import sys; before = {*sys.modules}; import protestwire; print(*{*sys.modules} - before)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    others = {name for name in loaded if name.split(".")[0] not in sys.stdlib_module_names}
    assert others == {"protestwire", "protestwire.errors"}
    assert all(getattr(pw, name).__name__ == name for name in dir(pw))


def test_it_gives_the_rows_that_a_run_stores(database, run, tmp_path):
    sample = [json.loads(line) for line in sample_news().read_text().splitlines()]
    articles = [{key: one[key] for key in ("text", "date", "title", "source")} for one in sample]
    articles += [{"text": TWO_PLACES, "date": "2023-06-10"}, {"text": STRIKE}]
    run(write_lines(tmp_path / "news.jsonl", *articles))
    with database.transaction() as cursor:
        cursor.execute("SELECT * FROM events")
        stored = {row["event_id"]: row for row in records(cursor)}

    found = {}
    for article in articles:
        for event in pw.extract(published=article.pop("date", None), **article):
            found[event.event_id] = asdict(event)
            assert all(text in article["text"] for text in found[event.event_id].pop("sentences"))
            for span in found[event.event_id].pop("spans"):
                assert span["sentence"][span["start"] : span["end"]] == span["text"]
    assert found == stored and len(found) > 7


@pytest.mark.slow
def test_it_needs_no_home(home):
    (event,) = pw.extract(STRIKE, published=date(2024, 3, 9))
    assert (event.kind, event.event_date) == ("industrial_action", date(2024, 3, 4))
    assert "strike" in event.forms and "when" in {span.role for span in event.spans}
    assert pw.extract(STRIKE, datetime(2024, 3, 9, 23, 30)) == [pickle.loads(pickle.dumps(event))]
    assert pw.extract(WEATHER) == pw.extract(" ") == []
    assert not home.exists()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"text": None}, "must be text"),
        ({"title": float("nan")}, "`title` must be text"),
        ({"published": "03/04/2021"}, "not one sure day"),
        ({"published": "2021-02-30"}, "not one sure day"),
        ({"text": GERMAN}, "language is de"),
        ({"text": "a" * 1_000_001}, "longer than"),
        ({"model": "absent"}, "no model absent"),
    ],
)
def test_bad_input_is_named(given, message):
    with pytest.raises(pw.ProtestwireError, match=message):
        pw.extract(**{"text": STRIKE, **given})
