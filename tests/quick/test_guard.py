import subprocess
import sys
from pathlib import Path

import pytest

START = "with embedded.running(Settings.from_environment()): pass"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import protestwire.models.network.backend", "This imports keras"),
        ("try: import tensorflow\nexcept Exception: pass", "This imports tensorflow"),
        (
            "from protestwire.settings import Settings\n"
            f"from protestwire.store import embedded\n{START}",
            "This starts",
        ),
    ],
)
def test_what_is_not_quick_fails(monkeypatch, code, message):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=":")
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 1
    assert f"NotQuick: {message}" in result.stderr
