import random
import sys
from itertools import pairwise
from pathlib import Path

import pytest

from duckhall.bots import BOTS
from duckhall.bots.folders import bots_in
from duckhall.bots.loading import load_bot, load_entrant
from duckhall.lab.positions import ask, position
from duckhall.protocol import DuckhallError
from tests.lab.commands import FIRST, write


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return tmp_path


def test_a_built_in_name_works_in_any_letter_case():
    assert load_entrant(" Greedy ").target is BOTS["greedy"]


def test_a_file_may_have_a_bom_and_import_its_neighbour(folder):
    (folder / "my bots").mkdir()
    (folder / "my bots/neighbour_of_bot.py").write_text("ANSWER = 7")
    source = "\ufefffrom neighbour_of_bot import ANSWER\r\ndef play(turn):\r\n    return ANSWER\r\n"
    (folder / "my bots/random.py").write_bytes(source.encode())
    assert load_bot("my bots/random.py:play")(None) == 7


def test_a_module_is_found_in_the_current_folder(folder):
    (folder / "module_of_bot.py").write_text("play = lambda turn: 8")
    assert load_bot("module_of_bot:play")(None) == 8


def test_two_loads_of_one_file_share_nothing(folder):
    (folder / "bot.py").write_text("seen = []\ndef play(turn):\n    seen.append(turn)\n    return seen")
    assert [load_bot("bot.py:play")(hand) for hand in "ab"] == [["a"], ["b"]]


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("gredy", "", "There is no bot 'gredy'. Name one of random, greedy, search"),
        ("bot.py", "", "bot.py has no function 'play'. It has: none."),
        ("other.py:play", "", "There is no file other.py."),
        ("no_such_module:play", "", "No module named 'no_such_module'"),
        ("bot.py:play", "def move(turn): ...", "bot.py has no function 'play'. It has: move."),
        ("bot.py:play", "def play(): ...", "must take one argument"),
        ("bot.py:play", "\ndef play(turn)", "SyntaxError: expected ':' (bot.py, line 2)"),
        ("bot.py:play", "\n\n1 / 0", "ZeroDivisionError: division by zero (bot.py, line 3)"),
        ("bot.py:Bot", "class Bot: ...", "must take no arguments, and have __call__(self, turn)"),
        ("run:no-such-program", "", "There is no program 'no-such-program'"),
        ("run:node 'bot.mjs", "", "No closing quotation"),
        ("bot.py:play", "raise SystemExit(3)", "SystemExit: 3"),
    ],
)
def test_an_error_names_its_cause(folder, name, source, cause):
    (folder / "bot.py").write_text(source)
    with pytest.raises(DuckhallError) as caught:
        load_bot(name)
    assert cause in str(caught.value)


IMPORTS = {
    "at the top": "import strategy\ndef play(turn): return strategy.NAME",
    "in a decision": "def play(turn):\n    from strategy import NAME\n    return NAME",
    "by name": "import importlib\ndef play(turn): return importlib.import_module('strategy').NAME",
    "from a package": "def play(turn):\n    import tools.more\n    return tools.more.NAME",
    "from a folder that it adds": """
import pathlib, sys
sys.path.append(str(pathlib.Path(__file__).parent / "lib"))
def play(turn): return __import__("deep").NAME""",
    "by unpickling": "import pickle\ndef play(turn): return pickle.loads(b'cstrategy\\nNAME\\n.')",
    "in a thread": """
from concurrent.futures import ThreadPoolExecutor
def play(turn):
    with ThreadPoolExecutor() as pool: return pool.submit(__import__, "strategy").result().NAME""",
}


@pytest.mark.parametrize("way", IMPORTS)
def test_each_bot_imports_its_own_neighbours(folder, way):
    for name in "ab":
        files = {"bot.py": IMPORTS[way], "strategy.py": f"NAME = {name!r}", "lib/deep.py": f"NAME = {name!r}"}
        write(folder / name, files | {"tools/more.py": "from strategy import NAME"})
    a, b = load_bot("a/bot.py"), load_bot("b/bot.py")
    assert [bot(None) for bot in (a, b, b, a, b)] == list("abbab")


def test_two_loads_of_one_file_share_no_neighbour_and_keep_theirs(folder):
    source = "def play(turn):\n    from notes import seen\n    seen.append(turn)\n    return ''.join(seen)"
    write(folder, {"bot.py": source, "notes.py": "seen = []"})
    one, other = load_bot("bot.py"), load_bot("bot.py")
    assert [one("a"), other("b"), one("c")] == ["a", "b", "ac"]


def test_a_modules_neighbour_is_not_a_files(folder):
    write(folder, {"top.py": IMPORTS["at the top"], "strategy.py": "NAME = 'top'"})
    write(folder / "a", {"bot.py": IMPORTS["in a decision"], "strategy.py": "NAME = 'a'"})
    assert [load_bot(name)(None) for name in ("top:play", "a/bot.py")] == ["top", "a"]


@pytest.mark.parametrize("name", ["search", "bot.py"])
def test_loading_and_asking_a_bot_only_draws_from_the_global_generator(folder, name):
    write(folder, {"bot.py": "from duckhall.bots import search as play"})
    table, same = position("sitting-ducks"), random.Random(5)
    random.seed(5)
    assert ask(name, table) in table.actions
    after = random.getrandbits(32), random.getrandbits(32)
    assert after in pairwise(same.getrandbits(32) for _ in range(10**6))


def test_a_folder_enters_its_bots_and_not_their_helpers(folder):
    files = {
        "a.py": "\ufeffimport b\rimport helper\r\n",
        "b.py": FIRST,
        "C.PY": "",
        "helper.py": "",
        "d/bot.py": "",
    }
    write(folder, files | {"e.mjs": "", "f": "#!/bin/sh", "notes.txt": "", "._a.py": "", "__pycache__/x": ""})
    (folder / "f").chmod(0o755)
    bots, skipped = bots_in(Path())
    assert list(bots.values()) == ["C.PY", "a.py", "b.py", "d/bot.py", "run:node e.mjs", "run:./f"]
    assert skipped == ["helper.py", "notes.txt"]
