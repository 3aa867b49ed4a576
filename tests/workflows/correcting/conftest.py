import pytest

from protestwire.schema.labels import LabelledSentence
from tests.event_samples import (
    NURSES,
    NURSES_AGAIN,
    STUDENTS,
    WIRE,
)
from tests.retraining_samples import LEARNING, trained
from tests.support import write_lines
from tests.workflows.correcting.steps import TWO_TOWNS


@pytest.fixture(scope="module")
def blind_model(tmp_path_factory):
    """It finds no event in these tests' articles."""
    news = [NURSES, NURSES_AGAIN, STUDENTS, TWO_TOWNS, *WIRE.split(". ")]
    rows = [LabelledSentence(text, False, None, "train") for text in news * 20]
    return trained(tmp_path_factory.mktemp("blind") / "blind", LEARNING + rows)


@pytest.fixture
def load(run, tmp_path):
    def load_file(*records, name=None):
        run(write_lines(tmp_path / (name or f"{len(list(tmp_path.iterdir()))}.jsonl"), *records))

    return load_file
