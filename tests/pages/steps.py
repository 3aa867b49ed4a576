"""What the tests of several pages do."""

from protestwire.readers.base import ReadOptions
from protestwire.workflows.pipeline import run_pipeline
from tests.support import write_lines


def load(site, folder, *records):
    file = write_lines(folder / f"{len(list(folder.iterdir()))}.jsonl", *records)
    run_pipeline(site.database, [file], ReadOptions(), None)


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def click(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).last.click()
