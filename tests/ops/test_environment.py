"""Every flag of `duckhall serve` can come from the environment."""

from pathlib import Path

import pytest

from duckhall.cli.serve import serve
from duckhall.lab.process import ServerProcess

PAGE = (Path(__file__).parents[2] / "docs/deployment.md").read_text()
VALUES = {
    "--host": ["0.0.0.0"],
    "--port": ["9000"],
    "--data": ["/srv/my games"],
    "--redis": ["redis://localhost/1"],
    "--public-url": ["https://example.org/games"],
    "--workers": ["3"],
    "--quests": ["quests"],
    "--game": ["goofspiel.py", "nim.py"],
    "--quick-seconds": ["0.5"],
    "--allow-origin": ["https://a.example", "https://b.example"],
    "--trust-proxy": ["10.0.0.0/8", "fd00::/8"],
    "--log-level": ["WARNING"],
}


def parsed(*arguments):
    return serve.make_context("serve", list(arguments)).params


@pytest.mark.parametrize("option", serve.params, ids=lambda option: option.name)
def test_variable_does_what_its_flag_does_and_both_are_documented(option, monkeypatch):
    flag, variable = option.opts[0], f"DUCKHALL_{option.name.upper()}"
    values = ["true"] if option.is_flag else VALUES[flag]
    by_default, by_flag = parsed(), parsed(*[flag if option.is_flag else f"{flag}={one}" for one in values])
    monkeypatch.setenv(variable, (":" if flag == "--game" else " ").join(values))
    assert parsed() == by_flag != by_default
    assert f"| `{flag}" in PAGE
    assert f"`{variable}`" in PAGE


async def test_a_server_and_its_workers_obey_the_environment_unless_a_flag_differs(wires):
    env = {"DUCKHALL_PUBLIC_URL": "https://example.org/games/", "DUCKHALL_WORKERS": "2", "DUCKHALL_PORT": "1"}
    with ServerProcess(env=env) as server:
        assert server.port != 1
        assert (await (await wires.bare(server)).hello())["public_url"] == "https://example.org/games"
