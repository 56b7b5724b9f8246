"""The suite passes sound games, and names the rule that each planted fault breaks."""

import random
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from duckhall.engine import Ended, Event, Match
from duckhall.engine.conformance import Rule, Violation, playthrough, playthroughs
from duckhall.engine.log import write_log
from duckhall.games import load_game
from duckhall.lab import check as checking
from duckhall.protocol import Code, Refused
from tests.engine.dice import Cup, Dice, Guess, Pass, Rolled, Scored, Stacked, Tally, game
from tests.rigs.games import GOOFSPIEL, TIC_TAC_TOE

SOURCE = Path(__file__).with_name("dice.py").read_text()


class Undeclared(Event):
    pass


def own_random(self, chance):
    yield from (Rolled(seat, (random.randrange(10**6),)) for seat in range(self.seats))


def changes_state(self, seat, action, chance):
    self.scores = tuple(score + 1 for score in self.scores)
    return ()


def changes_hidden_state(self, seat, action, chance):
    self.bonuses = tuple(bonus + 1 for bonus in self.bonuses)
    return ()


def refuses(self, seat, action, chance):
    if action == Guess(self.seats * 2):
        raise Refused(Code.ILLEGAL_ACTION, "Too low.")
    return ()


def spins(self, chance):
    while True:
        yield Scored((0,) * self.seats)


def last_to_act_rolls(self, seat, action, chance):
    return [Rolled(0, (seat + 1, 1))]


def first_to_guess_takes_it(self, seat):
    return [action for action in Dice.actions(self, seat) if action == Pass() or not self.guesses]


def announces_rolls(self, chance):
    for fact in Dice.roll(self, chance):
        yield from (fact, Stacked(self.bonuses), Announced(fact.dice))


class Announced(Event):
    dice: tuple[int, ...]


def tells_the_guess(self, seat, action, chance):
    return [Announced((getattr(action, "total", 0),))]


def viewing(extra):
    return {"view": lambda self: Tally(self.round, self.scores, tuple(extra(self)))}


def showing(extra):
    return {"you": lambda self, seat: Cup(seat, self.dice[seat], tuple(extra(self, seat)))}


FAULTS = {
    "its own random": (Rule.DETERMINISM, {"roll": own_random}),
    "a change outside apply": (Rule.FOLD, {"resolve": changes_state}),
    "a hidden change outside apply": (Rule.FOLD, {"resolve": changes_hidden_state}),
    "a refused action": (Rule.ACTIONS, {"resolve": refuses}),
    "an action of the wrong shape": (Rule.ACTIONS, {"actions": lambda self, seat: [Guess("seven")]}),
    "an action that another's act withdraws": (Rule.ACTIONS, {"actions": first_to_guess_takes_it}),
    "no action": (Rule.ACTIONS, {"actions": lambda self, seat: []}),
    "a seat that is not there": (Rule.ACTIONS, {"deciding": lambda self: [0, 1, 1]}),
    "no end": (Rule.ENDING, {"settle": lambda self, chance: ()}),
    "an endless step": (Rule.ENDING, {"settle": spins}),
    "no one to decide": (Rule.ENDING, {"deciding": lambda self: ()}),
    "a winner with no seat": (Rule.ENDING, {"settle": lambda self, chance: [Ended((7,))]}),
    "a list for a tuple": (Rule.STORAGE, {"roll": lambda self, chance: [Rolled(0, [1, 2])]}),
    "a fact of the wrong type": (Rule.STORAGE, {"roll": lambda self, chance: [Rolled(0, (1.5,))]}),
    "an undeclared fact": (Rule.STORAGE, {"roll": lambda self, chance: [Undeclared()]}),
    "order matters": (Rule.ORDER, {"resolve": last_to_act_rolls}),
    "a shallow copy": (Rule.COPY, {"copy": lambda self: self}),
    "an error": (Rule.ERRORS, {"view": lambda self: 1 / 0}),
    "dice in the view": (Rule.SECRECY, viewing(lambda self: self.dice[0])),
    "their sum in the view": (Rule.SECRECY, viewing(lambda self: [sum(self.dice[1])])),
    "dice in a later view": (Rule.SECRECY, viewing(lambda self: self.bonuses[4:] if self.round == 1 else ())),
    "the deck in the view": (Rule.SECRECY, viewing(lambda self: self.bonuses)),
    "guesses in the view": (Rule.SECRECY, viewing(lambda self: sorted(self.guesses.values()))),
    "a neighbour's dice": (Rule.SECRECY, showing(lambda self, seat: self.dice[seat - 1])),
    "a neighbour's best die": (Rule.SECRECY, showing(lambda self, seat: sorted(self.dice[seat - 1])[-1:])),
    "others' guesses": (Rule.SECRECY, showing(lambda self, seat: sorted(self.guesses.values()))),
    "the deck for all": (Rule.SECRECY, showing(lambda self, seat: self.bonuses)),
    "dice in an event": (Rule.SECRECY, {"roll": announces_rolls}),
    "a guess in an event": (Rule.SECRECY, {"resolve": tells_the_guess}),
}


def broken_rule(game, games=6):
    try:
        for one in playthroughs(game, "test", games):
            one.run()
    except Violation as violation:
        return violation.rule


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_named(fault, monkeypatch):
    monkeypatch.setattr(playthrough, "MOST_STEPS", 200)
    rule, methods = FAULTS[fault]
    faulty = replace(game, rules=type("Faulty", (Dice,), methods), facts=game.facts | Announced)
    assert broken_rule(faulty) is rule


@pytest.mark.parametrize(
    ("rule", "change"),
    [
        (Rule.WORDS, {"tell": lambda event, view: event.points}),
        (Rule.WORDS, {"label": lambda action, view: 7}),
        (Rule.BOTS, {"bots": {"greedy": lambda turn: Guess(-1)}}),
        (Rule.SAMPLING, {"sample": lambda turn, random: Dice(turn.seats)}),
    ],
)
def test_a_fault_in_an_optional_part_is_named(rule, change):
    assert broken_rule(replace(game, **change)) is rule


def test_hands_dealt_from_a_secret_may_be_seen_by_their_owner_alone():
    def dealt(peek):
        def you(self, seat):
            return Cup(seat, self.bonuses[2 * seat :][:2], self.bonuses[:2] * (peek and seat == 1))

        rules = type("Dealt", (Dice,), {"you": you, "roll": lambda self, chance: ()})
        return replace(game, rules=rules, facts=Stacked | Scored)

    assert (broken_rule(dealt(False)), broken_rule(dealt(True))) == (None, Rule.SECRECY)


@pytest.mark.parametrize(
    ("name", "games"), [("sitting-ducks", 3), ("duckgeon", 2), (GOOFSPIEL, 8), (TIC_TAC_TOE, 30)]
)
def test_a_sound_game_passes(name, games):
    assert broken_rule(load_game(name), games) is None


def test_the_game_that_faults_are_planted_in_is_sound():
    assert broken_rule(game, 30) is None


def test_rules_that_loop_for_ever_are_stopped(monkeypatch):
    def loops(self, chance):
        while True:
            pass

    monkeypatch.setattr(checking, "STUCK_SECONDS", 0.3)
    report = checking.check(replace(game, rules=type("Stuck", (Dice,), {"settle": loops})))
    assert report.violation.rule is Rule.ENDING
    assert "in loops" in report.text()


def duckhall(folder, *words):
    done = subprocess.run(
        [sys.executable, "-m", "duckhall.cli", *words], cwd=folder, capture_output=True, text=True
    )
    return done.returncode, done.stdout + done.stderr


def test_the_command_passes_a_sound_game(tmp_path):
    code, output = duckhall(tmp_path, "check", GOOFSPIEL, "--games", "4")
    assert (code, output.startswith("Goofspiel passes: 4 random games")) == (0, True)
    assert "It cannot judge these" in output


def test_the_command_finds_the_order_of_a_set_and_saves_a_log_that_can_be_read(tmp_path):
    ordered = SOURCE.replace("for hit in near))", "for hit in near), ''.join(set('abcdefgh')))")
    (tmp_path / "sets.py").write_text(ordered)
    code, output = duckhall(tmp_path, "check", "sets.py", "--games", "2")
    assert (code, "breaks the rule of determinism" in output) == (1, True)
    code, output = duckhall(tmp_path, "replay", re.search(r"Log: (.*)", output)[1], "--game", "sets.py")
    assert (code, "events[1].note" in output) == (1, True)


def test_a_replay_says_how_to_get_a_game_that_is_not_installed(tmp_path):
    match = Match.new(game, 2, seed="test")
    match.deal()
    (tmp_path / "dice.jsonl").write_bytes(write_log(match))
    code, output = duckhall(tmp_path, "replay", "dice.jsonl")
    assert (code, "Install the game here, or name its file with --game" in output) == (2, True), output


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "no file"),
        ("game = (", "SyntaxError"),
        ("game = 7", "has no game"),
        (SOURCE.replace(', tag="dice"', ""), 'class Tally(View, tag="dice")'),
        (SOURCE.replace("def deciding", "def choosing"), "Dice lacks deciding"),
        (SOURCE.replace("class Pass(Action)", "class Pass(Event)"), "does not extend Action"),
        (SOURCE.replace("seats=(2, 3)", "seats=(3, 2)"), "the fewest and the most"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_game_that_cannot_be_loaded_exits_2_with_the_cause(tmp_path, source, cause):
    if source:
        (tmp_path / "mine.py").write_text(source)
    code, output = duckhall(tmp_path, "check", "mine.py")
    assert (code, cause in output) == (2, True), output
