"""The embedded PostgreSQL: started by the first command that needs it, stopped after the last.

Each command holds a shared lock on `users.lock` and has a watchdog process, which waits for the
command to end, however it ends, and then stops the server if nobody else holds the lock.
"""

import fcntl
import hashlib
import os
import pwd
import re
import shlex
import signal
import stat
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import disk_usage, rmtree

from protestwire import locks
from protestwire.downloads import conda_package
from protestwire.errors import ProtestwireError
from protestwire.settings import Settings, machine

# A data folder opens only in the major version that made it.
MAJOR_VERSION = 18
ROLE = "protestwire"
DATABASE = "protestwire"
SECONDS_TO_START = 300
# The defaults suit a spinning disk, and make a count by month spill to it.
TUNING = ["--shared_buffers=256MB", "--work_mem=32MB", "--random_page_cost=1.5", "--jit=off"]
ROOT_CACHE = Path("/var/cache/protestwire")
LEAST_FREE_BYTES = 64 * 2**20
LOG_TAIL = 2000

_FAILURE = re.compile(r"(?:FATAL|PANIC|error): +(.+)")


@contextmanager
def running(settings: Settings) -> Iterator[str]:
    """Keep this home's server running, and yield its URL."""
    server = Server(settings.in_home("postgresql"), programs())
    server.folder.mkdir(mode=0o700, exist_ok=True)
    owner = os.getpid()
    with (server.folder / "users.lock").open("a") as users:
        watchdog = subprocess.Popen(
            [
                sys.executable,
                "-P",
                "-m",
                __name__,
                server.folder,
                server.programs,
                str(users.fileno()),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[users.fileno()],
            start_new_session=True,
        )
        try:
            with locks.exclusive(server.folder / "control.lock"):
                fcntl.flock(users, fcntl.LOCK_SH)
                try:
                    server.start()
                except OSError as error:
                    raise ProtestwireError(
                        f"The embedded PostgreSQL did not start in {server.folder} ({error})."
                    ) from error
            yield server.url
        finally:
            # Popen's own exit does not wait after a Ctrl-C. Closing the pipe is not enough while
            # a forked child holds it too, and such a child must not release its parent's server.
            watchdog.communicate(b"\n" if os.getpid() == owner else None)


def url(settings: Settings) -> str:
    """For a process whose parent keeps the server running."""
    return Server(settings.in_home("postgresql"), programs()).url


def exists(settings: Settings) -> bool:
    return (settings.home / "postgresql" / "data").exists()


def programs() -> Path:
    cache = machine().cache
    if os.geteuid() == 0 and not _is_open_to_all(cache):
        cache = ROOT_CACHE
    umask = os.umask(0o022)
    try:
        folder = conda_package(
            f"postgresql={MAJOR_VERSION}",
            cache / f"postgresql-{MAJOR_VERSION}",
            advice=", or PROTESTWIRE_DATABASE_URL to a server of yours",
        )
    finally:
        os.umask(umask)
    return folder / "bin"


def _is_open_to_all(path: Path) -> bool:
    existing = (folder for folder in (path, *path.parents) if folder.exists())
    return all(folder.stat().st_mode & stat.S_IXOTH for folder in existing)


class Server:
    def __init__(self, folder: Path, programs: Path) -> None:
        self.folder = folder
        self.programs = programs
        self.data = folder / "data"
        self.log = folder / "server.log"
        self.started_on = folder / "started-on"
        # Not inside the home: a socket's path ends at 107 bytes.
        home_hash = hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]
        self.sockets = Path(f"/tmp/protestwire-{os.geteuid()}-{home_hash}")
        self.url = f"postgresql://{ROLE}@/{DATABASE}?host={self.sockets}&port=5432"
        # PostgreSQL refuses to run as root.
        self.account = pwd.getpwnam("nobody") if os.geteuid() == 0 else None

    def start(self) -> None:
        if not self.data.exists():
            self._initialise()
        self._drop_copied_pid()
        deadline = time.monotonic() + SECONDS_TO_START
        while (state := self._state()) == "busy" and time.monotonic() < deadline:
            time.sleep(0.1)
        if state == "ready":
            return
        self._claim_socket_folder()
        self._admit_only_this_user()
        self.started_on.write_text(self._identity())
        options = ["-h", "", "-p", "5432", "-k", str(self.sockets), *TUNING]
        wait = f"--timeout={SECONDS_TO_START}"
        self._require("pg_ctl", self.data, "start", wait, "-o", shlex.join(options))

    def stop(self) -> None:
        self._drop_copied_pid()
        if self._run("pg_ctl", self.data, "stop", "--mode=fast") == 0:
            rmtree(self.sockets, ignore_errors=True)

    def _drop_copied_pid(self) -> None:
        """A copy of a running home names the original's server, which pg_ctl would stop.

        A home that was only moved names its own, and a second server there would ruin the data.
        """
        pid_file = self.data / "postmaster.pid"
        with suppress(FileNotFoundError):
            is_from_elsewhere = bytes(self.sockets) not in pid_file.read_bytes()
            is_moved = self.started_on.exists() and self.started_on.read_text() == self._identity()
            if is_from_elsewhere and not is_moved:
                pid_file.unlink()

    def _identity(self) -> str:
        status = self.data.stat()
        return f"{status.st_dev} {status.st_ino}"

    def _state(self) -> str:
        probe = [str(self.programs / "pg_isready"), "--quiet", "--dbname", self.url]
        code = subprocess.run(probe, env={}, check=False).returncode
        return {0: "ready", 1: "busy"}.get(code, "absent")

    def _initialise(self) -> None:
        draft = self.folder / "data.new"
        rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        self._hand_over(draft)
        locale = ["--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        self._require("initdb", draft, f"--username={ROLE}", "--auth=peer", "-E", "UTF8", *locale)
        self._require("postgres", draft, "--single", "postgres", feed=f"CREATE DATABASE {DATABASE}")
        draft.rename(self.data)

    def _claim_socket_folder(self) -> None:
        self.sockets.mkdir(mode=0o700, exist_ok=True)
        found = self.sockets.lstat()
        owners = {os.geteuid(), self.account.pw_uid if self.account else os.geteuid()}
        if not stat.S_ISDIR(found.st_mode) or found.st_uid not in owners or found.st_mode & 0o077:
            raise ProtestwireError(f"{self.sockets} is not a private folder of yours. Remove it.")
        self._hand_over(self.sockets)

    def _admit_only_this_user(self) -> None:
        """Redone at each start, since a home may have been copied or restored by someone else."""
        user = pwd.getpwuid(os.geteuid()).pw_name
        (self.data / "pg_hba.conf").write_text("local all all peer map=owner\n")
        # As any role, so that the owner can also connect as an analyst.
        (self.data / "pg_ident.conf").write_text(f'owner "{user}" all\n')
        self.data.chmod(0o700)
        if self.account and self.data.stat().st_uid != self.account.pw_uid:
            for path in (*self.data.rglob("*"), self.data):
                self._hand_over(path)

    def _hand_over(self, path: Path) -> None:
        if self.account:
            os.lchown(path, self.account.pw_uid, self.account.pw_gid)

    def _require(self, program: str, data: Path, *arguments: str, feed: str = "") -> None:
        if self._run(program, data, *arguments, feed=feed) != 0:
            raise ProtestwireError(
                f"The embedded PostgreSQL did not start ({self._cause()}). See {self.log}, "
                "or set PROTESTWIRE_DATABASE_URL to a server of yours."
            )

    def _cause(self) -> str:
        # On a full disk, the log could not be written either.
        if (free := disk_usage(self.folder).free) < LEAST_FREE_BYTES:
            return f"the disk of {self.folder} has only {free // 2**20} MB free"
        with self.log.open("rb") as log:
            log.seek(max(0, self.log.stat().st_size - LOG_TAIL))
            failures = _FAILURE.findall(log.read().decode(errors="replace"))
        return str(failures[-1]) if failures else "it gave no reason"

    def _run(self, program: str, data: Path, *arguments: str, feed: str = "") -> int:
        # The child enters the folder while still root. Naming it through /proc then lets
        # `nobody` use it even below a private parent, such as /root.
        location = "/proc/self/cwd" if self.account else str(data)
        with self.log.open("a") as log:
            return subprocess.run(
                [self.programs / program, *arguments],
                cwd=data,
                env={"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC", "PGDATA": location},
                user=self.account.pw_uid if self.account else None,
                group=self.account.pw_gid if self.account else None,
                extra_groups=[] if self.account else None,
                input=feed.encode(),
                stdout=log,
                stderr=log,
                check=False,
            ).returncode


def _watch(server: Server, users: int) -> None:
    # A service manager signals every process at once; this one has yet to clean up.
    signal.signal(signal.SIGTERM, lambda *_: None)
    sys.stdin.readline()
    with locks.exclusive(server.folder / "control.lock"):
        fcntl.flock(users, fcntl.LOCK_UN)
        if locks.try_exclusive(users):
            server.stop()
            fcntl.flock(users, fcntl.LOCK_UN)


if __name__ == "__main__":
    _watch(Server(Path(sys.argv[1]), Path(sys.argv[2])), int(sys.argv[3]))
