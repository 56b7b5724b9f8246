"""What a server assumes of the machine and of uvicorn."""

import importlib.metadata
import resource
import socket

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

from duckhall.server import launch


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


@pytest.mark.skipif(not has_ipv6(), reason="This machine has no IPv6.")
@pytest.mark.parametrize("host", ["::", "[::]"])
def test_listening_everywhere_in_ipv6_takes_ipv4_too(host):
    with launch._listen(host, 0) as listener:
        for address in ("127.0.0.1", "::1"):
            with socket.create_connection((address, listener.getsockname()[1])), listener.accept()[0] as link:
                assert link.getpeername()[0].endswith(address)


@pytest.mark.parametrize(
    ("soft", "hard", "most", "expected"),
    [
        (1024, 524_288, 524_288, 524_288),
        (256, 2**63 - 1, 10_240, 10_240),  # macOS
        (256, -1, 10_240, 10_240),
        (20_000, 2**63 - 1, 24_576, 20_000),
    ],
)
def test_the_open_file_limit_is_raised_and_never_lowered(monkeypatch, soft, hard, most, expected):
    limits = [(soft, hard)]

    def setrlimit(_, limit):
        if not 0 < limit[0] <= most:
            raise ValueError("current limit exceeds maximum limit")
        limits.append(limit)

    monkeypatch.setattr(resource, "getrlimit", lambda _: limits[-1])
    monkeypatch.setattr(resource, "setrlimit", setrlimit)
    launch.raise_file_limit()
    assert limits[-1] == (expected, hard)


@pytest.mark.parametrize("name", ["uvicorn", "redis"])
def test_a_library_whose_insides_we_use_is_held_to_the_minor_release_that_is_tested(name):
    tested = Version(importlib.metadata.version(name))
    wanted = {one.name: one.specifier for one in map(Requirement, importlib.metadata.requires("duckhall"))}
    nearby = [f"{tested.major}.{minor}.99" for minor in range(max(tested.minor - 1, 0), tested.minor + 2)]
    assert list(wanted[name].filter(nearby)) == [f"{tested.major}.{tested.minor}.99"]
