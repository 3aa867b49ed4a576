"""As after `pip install .` alone. .ci/check-wheel tries the real thing."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from click.testing import CliRunner

from protestwire import extras
from protestwire.cli import cli
from protestwire.errors import ProtestwireError, TransientError
from protestwire.models.catalogue import SHIPPED
from protestwire.models.classifier import Classifier
from protestwire.models.network import device
from protestwire.readers.base import ReadOptions
from protestwire.workflows.models import retraining
from protestwire.workflows.pipeline import run_pipeline
from tests.retraining_samples import LEARNING, add_labels, trained
from tests.support import MARCH, query, write_lines


@pytest.fixture
def base_install(monkeypatch):
    for modules in extras.MODULES.values():
        for module in modules:
            monkeypatch.setitem(sys.modules, module, None)


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("models") / "words", LEARNING)


def test_the_modules_of_an_extra_are_installed_by_it_alone(pytestconfig):
    project = tomllib.loads((pytestconfig.rootpath / "pyproject.toml").read_text())["project"]

    def names(requirements):
        return {re.match(r"[\w-]+", requirement)[0] for requirement in requirements}

    owners = packages_distributions()
    for extra in ("train", "baselines", "remote"):
        needed = {owners[module][0].replace("_", "-") for module in extras.MODULES[extra]}
        assert needed <= names(project["optional-dependencies"][extra])
        assert not needed & names(project["dependencies"])


@pytest.mark.parametrize(
    ("spec", "needed"),
    [
        ("minilm+A", "train"),
        ("elmo+G", "train"),
        ("tfidf+svm", "baselines"),
        ("vectors+forest", "baselines"),
        ("safaya", "train,baselines"),
        ("bert+svm", "train,baselines"),
    ],
)
def test_train_names_the_extra_before_it_looks_for_labels(base_install, spec, needed):
    error = CliRunner().invoke(cli, ["train", "--spec", spec]).exception
    assert type(error) is ProtestwireError
    assert str(error).endswith(f'pip install ".[{needed}]"')


def test_compare_names_all_that_its_grid_needs(base_install, pytestconfig):
    grid = pytestconfig.rootpath / "examples/comparison.toml"
    error = CliRunner().invoke(cli, ["compare", str(grid)]).exception
    assert "needs the extras `baselines` and `train`" in str(error)


def test_a_driver_without_tensorflow_leaves_the_cpu(base_install, monkeypatch, tmp_path):
    (tmp_path / "dev").mkdir()
    (tmp_path / "dev/nvidiactl").touch()
    monkeypatch.setattr(device, "_ROOT", tmp_path)
    for asked in ("auto", "cpu"):
        classifier = Classifier.load(SHIPPED, device=asked)
        assert classifier.device == "CPU, in 8 bits"
        assert classifier.predict([MARCH])[0].is_event
    with pytest.raises(ProtestwireError, match=r"the one for CPUs.*`make gpu`"):
        Classifier.load(SHIPPED, device="gpu")


def test_another_vendors_card_under_wsl_is_not_tried(monkeypatch, tmp_path):
    monkeypatch.setattr(device, "_ROOT", tmp_path)
    for name, is_nvidia in (("dev/dxg", False), ("usr/lib/wsl/lib/libcuda.so.1", True)):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
        assert device._has_driver() == is_nvidia


def test_a_stored_model_names_its_extra(baseline, base_install):
    with pytest.raises(ProtestwireError, match=r"words \(tfidf\+svm\) needs the extra `baselines`"):
        Classifier.load(baseline)


def test_a_run_names_it_before_reading_any_news(database, baseline, base_install, tmp_path):
    news = write_lines(tmp_path / "a.jsonl", {"text": MARCH})
    with pytest.raises(ProtestwireError, match="needs the extra `baselines`"):
        run_pipeline(database, [news], ReadOptions(), str(baseline))
    assert query(database, "SELECT count(*) FROM articles") == [(0,)]


def test_retraining_skips_until_there_are_labels_and_then_fails_for_good(
    database, base_install, tmp_path
):
    assert isinstance(retraining.plan(database), retraining.Skipped)
    add_labels(database, tmp_path, LEARNING)
    with pytest.raises(ProtestwireError, match="needs the extra `train`") as raised:
        retraining.plan(database)
    assert not isinstance(raised.value, TransientError)
