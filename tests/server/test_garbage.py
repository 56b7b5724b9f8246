"""What a socket's handshake made is freed at once, and does not wait for the garbage collector."""

from duckhall.lab.process import ServerProcess

CENSUS = """
import gc
from duckhall.engine import Action, Game, Rules, View

gc.disable()

class Pass(Action): ...

class Count(View, tag="census"):
    parsers: int

class Census(Rules):
    def deciding(self): return [0]
    def actions(self, seat): return [Pass()]
    def apply(self, fact): ...
    def view(self):
        kinds = [type(one).__name__ for one in gc.get_objects()]
        return Count(kinds.count("HttpProtocol") + kinds.count("ServerProtocol"))

game = Game("census", "Census", seats=(1, 1), rules=Census, actions=Pass, view=Count)
"""


async def test_a_handshake_leaves_no_parser_behind(wires, tmp_path):
    (game := tmp_path / "census.py").write_text(CENSUS)
    with ServerProcess("--game", str(game)) as server:
        counts = []
        for _ in range(3):
            wire = await wires(server)
            await wire.create("census")
            counts.append(wire.last["view"]["parsers"])
    assert counts == [counts[0]] * 3
