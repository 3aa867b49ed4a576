from tests.event_samples import NURSES, WIRE, told
from tests.support import protestwire, write_lines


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
