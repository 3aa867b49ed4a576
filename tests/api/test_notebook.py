import asyncio
import io
import json
import tarfile

import nbformat
import pytest
from nbclient import NotebookClient

from protestwire.downloads import conda_package
from protestwire.settings import shipped
from tests.support import server_of


@pytest.mark.slow
def test_the_study_runs_in_a_kernel_from_news_to_a_plot(tmp_path):
    notebook = nbformat.read(shipped("examples") / "study.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, timeout=600).execute(cwd=tmp_path)

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    shown = [output.get("data", {}) for output in outputs]
    assert any("image/png" in data for data in shown)
    assert any("classify" in data.get("text/html", "") for data in shown), "progress bars"
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert len((tmp_path / "events.csv").read_text().splitlines()) > 5
    assert not server_of(tmp_path / "study")


def test_a_download_works_inside_a_running_event_loop(tmp_path, monkeypatch):
    record = {"name": "tiny", "version": "1", "build": "0", "build_number": 0, "subdir": "noarch"}
    channel = tmp_path / "channel/noarch"
    channel.mkdir(parents=True)
    (channel / "repodata.json").write_text(json.dumps({"packages": {"tiny-1-0.tar.bz2": record}}))
    with tarfile.open(channel / "tiny-1-0.tar.bz2", "w:bz2") as package:
        entry = tarfile.TarInfo("word.txt")
        entry.size = 5
        package.addfile(entry, io.BytesIO(b"hello"))
    monkeypatch.setenv("PROTESTWIRE_CONDA_CHANNEL", channel.parent.as_uri())

    async def cell():
        return conda_package("tiny", tmp_path / "cache/tiny", data_only=True)

    assert (asyncio.run(cell()) / "word.txt").read_text() == "hello"
