"""Running offline commands as a user does, in a folder of the test's own."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from textwrap import dedent

import psutil

WITHOUT_EXTRAS = (
    "import sys; sys.modules.update(redis=None, starlette=None); from duckhall.cli import main; main()"
)
DUCKHALL = sys.executable, "-c", WITHOUT_EXTRAS
FIRST = "def play(turn): return turn.actions[0]"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text))


def duckhall(folder, *arguments, code=0, typed=""):
    command = [*DUCKHALL, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, input=typed, timeout=150)
    assert done.returncode == code, done.stdout + done.stderr
    return done


def result(folder, *arguments):
    return json.loads(duckhall(folder, *arguments, "--json").stdout)


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


@contextmanager
def running(folder, *arguments):
    """A command in a process group of its own, as a shell runs it."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*DUCKHALL, *map(str, arguments)], cwd=folder, process_group=0, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def ctrl_c(process):
    os.killpg(process.pid, signal.SIGINT)
    return process.communicate(timeout=60)
