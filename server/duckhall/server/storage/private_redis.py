"""The Redis that a server runs for itself, on a Unix socket, with every write synced to disk.

Two locks guard the data folder. The server holds `server.lock`. Redis inherits `redis.lock`, so that lock
is held exactly while a Redis uses the folder, even one that has outlived its server and is adopted.
"""

import fcntl
import os
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

import structlog
from redis import Redis
from redis.backoff import NoBackoff
from redis.exceptions import BusyLoadingError, RedisError
from redis.retry import Retry

from duckhall.protocol import DuckhallError

from .append_only import check_files, note_sizes

LOADING_SECONDS = 1
"""A Redis that takes longer to load its data goes on loading while the server starts."""
START_SECONDS = 30
CHECK_SECONDS = 0.25
RETRY_SECONDS = 5

log = structlog.get_logger()


class FolderInUse(DuckhallError):
    """Another server has the data folder."""


def socket_of(folder: Path) -> Path:
    """Where the folder's Redis listens. The real path is short, since a socket's may have only 108 bytes."""
    return (folder / "redis.sock").readlink()


@contextmanager
def private_redis(folder: Path) -> Iterator[str]:
    """Keep a Redis running on this folder, and give its URL."""
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if program is None:
        raise DuckhallError(
            "Redis is not installed. Install it (apt install redis-server, or brew install redis), "
            "or pass --redis URL."
        )
    with ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not _try_lock(stack.enter_context((folder / "server.lock").open("a"))):
                raise FolderInUse(f"Another Duckhall server is using the data folder {folder}.")
            keeper = _Keeper(program, folder.resolve())
        except OSError as error:
            raise DuckhallError(f"Cannot write to the data folder {folder}: {error.strerror}.") from None
        stack.callback(keeper.stop)
        keeper.wait_until_ready()
        keeper.start()
        yield f"unix://{keeper.socket}"


def _try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


class _Keeper(threading.Thread):
    """Starts Redis whenever none is running, since Redis exits when a write fails."""

    def __init__(self, program: str, folder: Path) -> None:
        super().__init__(daemon=True)
        self._program = program
        self._folder = folder
        self._lock_path = folder / "redis.lock"
        self._stopping = threading.Event()
        self._process: subprocess.Popen[bytes] | None = None
        link = folder / "redis.sock"
        if self._running() and link.exists():
            self.socket = socket_of(folder)
            return
        self._terminate()  # one that has lost its socket is of no use
        check_files(folder)
        self.socket = Path(tempfile.mkdtemp(prefix="duckhall-", dir="/tmp")) / "redis.sock"
        link.unlink(missing_ok=True)
        link.symlink_to(self.socket)
        self._spawn()

    def _running(self) -> bool:
        if self._process:
            self._process.poll()
        with self._lock_path.open("a") as lock:
            return not _try_lock(lock)

    def _spawn(self) -> None:
        settings = {
            "port": "0",
            "unixsocket": str(self.socket),
            "unixsocketperm": "700",
            "appendonly": "yes",
            "appendfsync": "always",
            "save": "",
        }
        flags = [word for name, value in settings.items() for word in (f"--{name}", value)]
        log_path = self._folder / "redis.log"
        with suppress(FileNotFoundError):
            log_path.replace(self._folder / "redis.previous.log")
        with self._lock_path.open("w") as lock, log_path.open("w") as output:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self._process = subprocess.Popen(
                [self._program, *flags],
                cwd=self._folder,
                env=os.environ | {"LC_ALL": "C"},  # Redis 7.2 and later exit if the locale is not installed
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[lock.fileno()],
                umask=0o077,
                start_new_session=True,  # so that Ctrl-C does not reach it before the server has drained
            )
            lock.write(str(self._process.pid))

    def _last_words(self) -> str:
        lines = (self._folder / "redis.log").read_text(errors="replace").strip().splitlines()
        return lines[-1] if lines else "it gave no reason"

    def wait_until_ready(self) -> None:
        began = time.monotonic()
        with Redis(unix_socket_path=str(self.socket), socket_timeout=5, retry=Retry(NoBackoff(), 0)) as redis:
            while self._running() and time.monotonic() < began + START_SECONDS:
                try:
                    redis.ping()
                    return
                except RedisError as error:
                    if isinstance(error, BusyLoadingError) and time.monotonic() > began + LOADING_SECONDS:
                        return
                time.sleep(0.005)
        raise DuckhallError(f"Redis did not start on {self._folder}. See its redis.log: {self._last_words()}")

    def run(self) -> None:
        self._note_sizes()
        while not self._stopping.wait(CHECK_SECONDS):
            try:
                if not self._running():
                    log.error("redis_exited", last_words=self._last_words())
                    check_files(self._folder)
                    self._spawn()
            except (OSError, DuckhallError) as error:
                log.error("redis_not_started", cause=str(error))
                self._stopping.wait(RETRY_SECONDS)

    def _note_sizes(self) -> None:
        with suppress(OSError):  # a full disk must not stop the server from opening the games that it has
            note_sizes(self._folder)

    def _terminate(self) -> None:
        if self._running():
            with suppress(ProcessLookupError):
                os.kill(int(self._lock_path.read_text()), signal.SIGTERM)
            deadline = time.monotonic() + START_SECONDS
            while self._running() and time.monotonic() < deadline:
                time.sleep(0.01)

    def stop(self) -> None:
        self._stopping.set()
        if self.is_alive():
            self.join()
        serving = self.ident is not None and self._running()
        self._terminate()
        if serving:
            self._note_sizes()
        if self._process:  # it lets go of the lock a moment before it can be reaped
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(1)
        shutil.rmtree(self.socket.parent, ignore_errors=True)
