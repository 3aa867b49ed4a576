import lxml.html

from tests.event_samples import NURSES, WIRE, told
from tests.exports.samples import ROWS, invoke
from tests.support import protestwire, query, write_lines


def test_a_report_replaces_an_earlier_one_and_no_other_file(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = tmp_path / "report.html"
    assert protestwire("report").stdout.strip() == str(file)
    assert "no articles yet" in file.read_text()

    run(write_lines(tmp_path / "news.jsonl", told("a", NURSES), told("b", WIRE), "not JSON"))
    protestwire("report", "--text", "nurse")
    page = file.read_text()
    assert NURSES in page and "farmers" not in page
    assert "news.jsonl" in page and str(tmp_path) not in page

    assert "--force" in protestwire("report", "news.jsonl", expect=1).stderr
    assert "does not exist" in protestwire("report", "missing/report.html", expect=1).stderr


def test_a_report_says_what_was_done_and_who_was_hurt(database, tmp_path):
    query(database, ROWS)
    invoke("report", tmp_path / "report.html", "--min-killed", "1")
    page = lxml.html.parse(tmp_path / "report.html")
    assert page.xpath("//*[@id='forms']//td/text()") == ["occupation", "1", "2", "riot", "1", "2"]
    shown = " ".join(page.xpath("string(//*[@id='events'])").split())
    assert "to 2021-03-02" in shown
    assert "occupation, riot over labour violent met force 2 killed" in shown
