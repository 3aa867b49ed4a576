import json
import re

import pytest

from protestwire.errors import ProtestwireError
from protestwire.models.catalogue import SHIPPED
from protestwire.models.coder.coder import SHIPPED_CODER
from protestwire.settings import Settings, shipped
from protestwire.workflows.event_evaluation import evaluate_events
from tests.event_samples import NURSES, WIRE, told
from tests.support import protestwire, write_lines


@pytest.mark.slow
def test_evaluate_counts_each_event_once_and_lists_the_mistakes(tmp_path):
    def listed(day):
        place = {"country": "ke", "place": "Nairobi"}
        return {"kind": "Demonstration", "main": True, "date": day, **place}

    nurses = told("a", NURSES) | {"events": [listed("2024-03-03")] * 2}
    file = write_lines(tmp_path / "a.jsonl", nurses, told("b", WIRE) | {"events": []})
    printed = protestwire("events", "evaluate", file).stdout
    assert re.findall(r"\d of \d", printed) == ["1 of 2", "1 of 2", "1 of 1", "1 of 2", "1 of 2"]
    assert re.search(r"^strict +1 +2 +2 +0.50 +0.50 +0.500$", printed, re.MULTILINE)
    assert re.search(
        r"^missed +a.jsonl:1 +demonstration +2024-03-03 +Nairobi", printed, re.MULTILINE
    )
    assert re.search(r"^false +a.jsonl:2 +demonstration +2024-03-04 +Lyon", printed, re.MULTILINE)
    write_lines(file, told("a", NURSES) | {"events": [listed("3/4/24")]})
    assert "record 1: an event's `date`" in protestwire("events", "evaluate", file, expect=1).stderr


def test_texts_that_the_coder_has_learnt_are_left_out(tmp_path):
    lines = (shipped("examples") / "coded").glob("*.jsonl")
    records = (json.loads(line) for file in sorted(lines) for line in file.open(encoding="utf-8"))
    learnt = next(one for one in records if one["split"] == "train" and one["events"])
    file = write_lines(tmp_path / "a.jsonl", learnt, told("b", WIRE) | {"events": []})
    with pytest.raises(ProtestwireError, match="has learnt every text that lists an event"):
        evaluate_events([file], SHIPPED, SHIPPED_CODER, Settings.from_environment(), print)
