"""Random play without a server, on one core, against two libraries that bot authors use."""

import json
import sys

from .installed import PEERS, python_package
from .processes import DUCKHALL, output
from .report import medians, table, take_turns


def arena(scale):
    bots = [PEERS / "random_bot.py"] * 4
    return output(*DUCKHALL, "arena", "sitting-ducks", *bots, "--games", 600 * scale, "--jobs", 1, "--json")


def peer(package, version, games):
    def play(scale):
        env = {"PYTHONPATH": str(python_package(f"{package}=={version}"))}
        return output(sys.executable, PEERS / "playouts.py", package, games * scale, env=env)

    return play


PLAYERS = {
    "duckhall": ("Duckhall arena, Sitting Ducks", arena),
    "rlcard": ("RLCard, UNO environment", peer("rlcard", "1.2.0", games=600)),
    "open_spiel": ("OpenSpiel, Crazy Eights (C++)", peer("open_spiel", "2.0.2", games=2000)),
}


def playouts(settings):
    """Moves a second for each library, and the table."""

    def offline(name):
        played = json.loads(PLAYERS[name][1](settings.seconds))
        return played["moves"] / played["seconds"]

    results, failures = take_turns(PLAYERS, settings.repeats, offline)
    found = medians(results)
    rows = [[PLAYERS[name][0], value] for name, value in (found | failures).items()]
    return found, table(["Library", "Moves/s"], rows)
