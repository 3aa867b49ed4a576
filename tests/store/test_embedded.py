import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg2
import pytest

from protestwire.errors import ProtestwireError
from protestwire.settings import Settings
from protestwire.store import embedded
from tests.support import PROTESTWIRE, is_alive, protestwire, server_of, wait_until

pytestmark = pytest.mark.slow


@contextmanager
def holding_the_server():
    with subprocess.Popen([*PROTESTWIRE, "database"], stdout=subprocess.PIPE, text=True) as holder:
        try:
            assert holder.stdout.readline().startswith("postgresql://")
            yield holder
        finally:
            holder.terminate()


def test_it_starts_on_demand_keeps_data_and_stops(tmp_path):
    home = tmp_path / "private" / ("a long name with 'quotes' and spaces " * 4)
    home.parent.mkdir(mode=0o700)
    protestwire("sql", "--write", "CREATE TABLE notes AS SELECT 7 AS n", PROTESTWIRE_HOME=home)
    assert server_of(home) is None
    assert protestwire("sql", "--csv", "TABLE notes", PROTESTWIRE_HOME=home).stdout == "n\n7\n"


def test_commands_that_start_at_once_share_it(home):
    command = [*PROTESTWIRE, "sql", "SELECT pg_sleep(random()), count(*) FROM articles"]
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(4)]
    assert [process.wait() for process in processes] == [0] * 4
    assert server_of(home) is None


def test_it_stays_for_the_last_user_and_goes_even_if_that_is_killed(home):
    with holding_the_server() as holder:
        server = server_of(home)
        protestwire("sql", "SELECT 1")
        assert is_alive(server)
        holder.kill()
    wait_until(lambda: not is_alive(server))


def test_a_copy_of_a_running_home_leaves_the_original_alone(home, tmp_path):
    def started(url):
        with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
            cursor.execute("SELECT pg_postmaster_start_time()")
            return cursor.fetchone()

    with embedded.running(Settings(home=home)) as url:
        original = started(url)
        subprocess.run(["cp", "-a", home, tmp_path / "copy"], check=True)
        with embedded.running(Settings(home=tmp_path / "copy")) as other:
            assert started(other) != original
        assert started(url) == original

        # A moved home has its server still, and must not get a second.
        moved = embedded.Server(home.rename(tmp_path / "moved") / "postgresql", embedded.programs())
        try:
            with pytest.raises(ProtestwireError, match=r"did not start \(lock file"):
                moved.start()
        finally:
            (tmp_path / "moved").rename(home)
        assert started(url) == original


def test_it_is_private(home):
    with holding_the_server():
        assert [link.family for link in server_of(home).net_connections("all")] == [socket.AF_UNIX]
        shown = protestwire("sql", "--csv", "SHOW unix_socket_directories").stdout.split()[1]
        assert (home / shown).stat().st_mode & 0o077 == 0


def test_it_recovers_after_a_crash(home):
    with holding_the_server():
        server = server_of(home)
        family = [server, *server.children()]
        for process in family:
            process.kill()
        wait_until(lambda: not any(map(is_alive, family)))
    assert protestwire("sql", "--csv", "SELECT count(*) FROM articles").stdout == "count\n0\n"


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


@pytest.mark.parametrize("url", ["postgresql://me:secret@127.0.0.1:{}/db", "mysql:/me:secret@x"])
def test_an_unreachable_server_is_one_line_without_the_password(url, closed_port):
    result = protestwire("status", expect=1, PROTESTWIRE_DATABASE_URL=url.format(closed_port))
    (line,) = result.stderr.splitlines()
    assert "PROTESTWIRE_DATABASE_URL" in line
    assert "secret" not in line


def test_a_failed_download_says_what_to_do(closed_port, monkeypatch):
    # Not below tmp_path, which is private: root would fall back on its shared cache.
    with tempfile.TemporaryDirectory() as cache:
        Path(cache).chmod(0o755)
        monkeypatch.setenv("PROTESTWIRE_CACHE", cache)
        monkeypatch.setenv("PROTESTWIRE_CONDA_CHANNEL", f"http://127.0.0.1:{closed_port}/mirror")
        # Not forked: the downloader's thread must not abort the interpreter's exit.
        result = subprocess.run([*PROTESTWIRE, "status"], capture_output=True, text=True)
    assert result.returncode == 1
    _, error = result.stderr.splitlines()
    assert error.startswith("Error: Cannot download postgresql=18")
    assert "PROTESTWIRE_DATABASE_URL" in error
