"""A real Redis on loopback, which a test may kill, freeze and start again."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

from redis import Redis
from redis.backoff import NoBackoff
from redis.exceptions import AuthenticationError, RedisError
from redis.retry import Retry

from tests.rigs.waiting import wait_for

PROGRAM = os.environ.get("TEST_REDIS") or shutil.which("redis-server") or "valkey-server"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class RedisProcess:
    """Each keyword is a setting of Redis, with `_` for `-`."""

    def __init__(self, **settings):
        self.folder = Path(tempfile.mkdtemp(prefix="duckhall-redis-"))
        self.port = free_port()
        self.settings = {"bind": "127.0.0.1", "port": self.port, "save": "", "appendonly": "yes", **settings}
        self.client = Redis("127.0.0.1", self.port, retry=Retry(NoBackoff(), 1), socket_timeout=10)
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self.client.close()
        shutil.rmtree(self.folder)

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"

    def start(self):
        flags = [
            word for name, value in self.settings.items() for word in (f"--{name.replace('_', '-')}", value)
        ]
        self.process = subprocess.Popen(
            [PROGRAM, *map(str, flags)],
            cwd=self.folder,
            env=os.environ | {"LC_ALL": "C"},
            stdout=subprocess.DEVNULL,
        )
        wait_for(self._answers)

    def _answers(self):
        assert self.process.poll() is None, "Redis exited"
        try:
            return self.client.ping()
        except RedisError as error:
            return isinstance(error, AuthenticationError)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)
