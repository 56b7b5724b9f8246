import sys

import pytest

from duckhall.bots import BOTS
from duckhall.bots.loading import load_bot, load_entrant
from duckhall.protocol import DuckhallError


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
        ("bot.py:play", "raise SystemExit(3)", "SystemExit: 3"),
    ],
)
def test_an_error_names_its_cause(folder, name, source, cause):
    (folder / "bot.py").write_text(source)
    with pytest.raises(DuckhallError) as caught:
        load_bot(name)
    assert cause in str(caught.value)
