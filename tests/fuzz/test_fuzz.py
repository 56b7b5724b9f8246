"""The first cases of each fuzzer, and inputs that are built to take much memory."""

import resource
import subprocess
import sys
from random import Random

import pytest

from tests.logs.golden import play

from .targets import TARGETS

CASES = {"requests": 40, "fragments": 60, "logs": 200, "quests": 60, "codes": 3000}
CAP = 150 * 2**20
HEADER = play("sitting-ducks", 2, "large", limit=1).splitlines()[0]
EMPTIES = b"{}," * 340_000 + b"{}"

LARGE = {
    "one line of empty events": (
        "replay",
        HEADER + b'\n{"step":0,"events":[' + b"{}," * 5_000_000 + b"{}]}",
        "1 MiB",
    ),
    "many such lines": ("replay", HEADER + b'\n{"step":0,"events":[%b]}' % EMPTIES * 16, "Step 0"),
    "blank lines": ("replay", b"\n" * 16_000_000, "it is empty"),
    "one long dotted key": ("quest", b"a." * 49_000 + b"a = 1", "dots"),
    "many long dotted keys": (
        "quest",
        b"".join(b"k%d." % n + b"a." * 900 + b"a = 1\n" for n in range(50)),
        "dots",
    ),
    "deep lists": ("quest", b"a = " + b"[" * 90_000, "nested"),
}


@pytest.mark.parametrize("name", TARGETS)
def test_random_input_is_read_or_plainly_refused(duckhall_server, name):
    assert sum(TARGETS[name](Random(seed), duckhall_server.url) for seed in range(CASES[name])) > 5


@pytest.mark.parametrize("case", LARGE)
def test_large_input_is_refused_in_little_memory(tmp_path, case):
    command, data, cause = LARGE[case]
    (tmp_path / "large.toml").write_bytes(data)
    done = subprocess.run(
        [sys.executable, "-m", "duckhall.cli", command, tmp_path / "large.toml"],
        preexec_fn=lambda: sys.platform == "linux" and resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP)),
        capture_output=True,
        text=True,
    )
    output = done.stdout + done.stderr
    assert (done.returncode > 0, cause in output, "Traceback" in output) == (True, True, False), output[-300:]
