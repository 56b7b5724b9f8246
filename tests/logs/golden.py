"""The golden logs. `make golden` runs this to make them anew: a few small games that show everything."""

import random
from pathlib import Path

from duckhall.bots import greedy
from duckhall.engine import Match
from duckhall.engine.log import write_log
from duckhall.lab.replay import load_log
from tests.logs.coverage import WANTED, shown
from tests.rigs.games import GAMES

FOLDER = Path(__file__).parent
NAMES = ("Amber", "Basil", "Clover", "Dill", "Elder", "Fennel")
CANDIDATES = 300
MOST_CANDIDATES = 3000


def golden(game="*"):
    return sorted(FOLDER.glob(f"{game}-[0-9].jsonl"))


def play(game, seats, seed, rulebook=False, whim=0.0, limit=None):
    """The log of greedy bots, who take this share of their decisions at random, for up to `limit` steps."""
    random.seed(seed)
    match = Match.new(GAMES[game], seats, {"rulebook": rulebook}, seed)
    match.deal()
    while match.awaited and match.step != limit:
        turn = match.turn(match.seat)
        match.play(match.seat, random.choice(turn.actions) if random.random() < whim else greedy(turn))
    return write_log(match, NAMES[:seats])


def candidate(game, number):
    guide = GAMES[game].guide
    seats = range(guide.min_seats, guide.max_seats + 1)
    rulebook = game == "sitting-ducks" and number % 7 < 3
    return play(
        game,
        seats[number % len(seats)],
        f"golden {number}",
        rulebook,
        (0.05, 0.15, 0.3, 0.5)[number // 6 % 4],
    )


def cover(game):
    """Logs that show all that is wanted. Each shows the most that is still missing, for its size."""
    logs, missing, unseen = {}, set(WANTED[game]), set(WANTED[game])
    for number in range(MOST_CANDIDATES):
        data = candidate(game, number)
        logs[data] = shown(load_log(data))
        unseen -= logs[data]
        if number + 1 >= CANDIDATES and not unseen:
            break
    else:
        raise SystemExit(f"None of {MOST_CANDIDATES} games of {game} shows {sorted(unseen)}.")
    while missing:
        best = max(logs, key=lambda data: len(logs[data] & missing) ** 3 / len(data))
        missing -= logs[best]
        yield best


if __name__ == "__main__":
    for game in GAMES:
        chosen = list(cover(game))
        for path in golden(game):
            path.unlink()
        for number, data in enumerate(chosen, 1):
            (FOLDER / f"{game}-{number}.jsonl").write_bytes(data)
            print(f"{game}-{number}.jsonl: {len(data) // 1024} KiB")
