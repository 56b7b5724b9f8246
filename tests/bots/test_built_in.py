import pickle
import random

import pytest

from duckhall.bots import BOTS, greedy, search
from duckhall.engine import Match
from duckhall.protocol import Turn
from duckhall.protocol.sitting_ducks import actions as a
from duckhall.protocol.sitting_ducks.view import SittingDucksOptions, SittingDucksView, SittingDucksYou, Space
from tests.rigs.games import GAMES


def turn_with(line, targets, *actions, ducks=(5, 5, 5)):
    spaces = tuple(Space(None if letter == "~" else "ABC".index(letter)) for letter in line.split())
    hand = (*dict.fromkeys(action.type for action in actions), "shoot", "shoot")[:3]
    return Turn(
        SittingDucksView(0, spaces, targets, ducks),
        SittingDucksYou(0, hand),
        actions,
        (),
        (),
        (),
        SittingDucksOptions(),
    )


@pytest.mark.parametrize("bot", [greedy, search])
@pytest.mark.parametrize(
    ("line", "targets", "best", "others"),
    [
        ("A B ~ C A ~", (0, 1, 2), a.Shoot(1), (a.Shoot(0), a.Shoot(2))),
        ("B A A A ~ ~", (1,), a.BumpLeft(1), (a.BumpRight(1), a.Shoot(1))),
        ("B A C ~ ~ ~", (1,), a.MoveAhead(1), (a.Shoot(1),)),
    ],
)
def test_it_shoots_rivals_and_saves_its_own(bot, line, targets, best, others):
    random.seed(1)
    assert bot(turn_with(line, targets, *others, best)) == best


def test_greedy_rearranges_rivals_under_the_targets():
    turn = turn_with("A A B ~ C ~", (0, 1), a.DisorderlyConduct((0, 1, 2, 3, 4, 5)))
    assert set(greedy(turn).order[:2]) == {2, 4}


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
@pytest.mark.parametrize("name", BOTS)
def test_it_plays_legally_and_repeats_itself_from_a_seed_after_pickling(game, name):
    match = Match.new(game, game.guide.usual_seats, {}, "bots")
    match.deal()
    while not match.ending:
        random.seed(match.step)
        turn = match.turn(match.seat)
        if match.step % 10:
            match.play(match.seat, greedy(turn))
            continue
        action = BOTS[name](turn)
        random.seed(match.step)
        bot, sent = pickle.loads(pickle.dumps((BOTS[name], turn)))
        assert bot(sent) == action
        match.play(match.seat, action)
