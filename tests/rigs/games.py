"""Our two games, and the files of the two examples."""

from pathlib import Path

from duckhall.games import find_game

GAMES = {id: find_game(id) for id in ("sitting-ducks", "duckgeon")}
EXAMPLES = Path(__file__).parents[2] / "server/examples"
TIC_TAC_TOE, GOOFSPIEL = str(EXAMPLES / "tic_tac_toe.py"), str(EXAMPLES / "goofspiel.py")
NIM = str(EXAMPLES / "nim/nim.py")
ODD, HOP = (str(Path(__file__).with_name(name)) for name in ("odd_game.py", "hop_game.py"))
