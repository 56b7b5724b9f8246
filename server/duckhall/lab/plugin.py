"""The pytest plugin. It imports nothing of Duckhall's until a test asks for it."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from pathlib import Path

    from .process import ServerProcess


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("duckhall_games", "Files with games for Duckhall's fixtures to add.", type="paths")


@pytest.fixture(scope="session")
def duckhall_server(pytestconfig: pytest.Config) -> Iterator[ServerProcess]:
    """A real server with its own Redis and no rate limits. Its address is `.url`."""
    from .process import ServerProcess

    games = [f"--game={file}" for file in pytestconfig.getini("duckhall_games")]
    with ServerProcess("--no-rate-limits", *games) as server:
        yield server


@pytest.fixture(scope="session")
def duckhall_replay(pytestconfig: pytest.Config) -> Callable[..., str | None]:
    """`duckhall_replay(log, url=None)` fails the test unless a log, as a path or bytes, replays exactly.

    With `url` it is played on that server, and the result is the room's code.
    """
    from duckhall.games import add_files

    add_files(pytestconfig.getini("duckhall_games"))
    return _replay


def _replay(log: str | Path | bytes, url: str | None = None) -> str | None:
    __tracebackhide__ = True
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from duckhall.protocol import DuckhallError

    from .replay import load_log, replay
    from .replay_live import replay_live

    try:
        if url is None:
            replay(load_log(log))
            return None
        with ThreadPoolExecutor(1) as thread:  # an async test already has a loop on this one
            return thread.submit(asyncio.run, replay_live(load_log(log), url)).result()
    except DuckhallError as error:
        failure = f"{'The log' if isinstance(log, bytes) else log} does not replay. {error}"
    pytest.fail(failure)
