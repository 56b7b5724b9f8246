import asyncio
from random import Random

import pytest
from msgspec.structs import replace

from duckhall.bots import greedy
from duckhall.games.sitting_ducks import drawing
from duckhall.games.words import label, tell
from duckhall.games.world import World
from duckhall.lab.positions import ask, position
from duckhall.protocol import DuckhallError, Refused
from duckhall.protocol.record import frozen
from duckhall.protocol.sitting_ducks.actions import Shoot, TakeAim
from tests.rigs.games import GOOFSPIEL, TIC_TAC_TOE


def mark(row, column):
    return {"type": "mark", "row": row, "column": column}


def test_a_bot_is_asked_in_a_drawn_position():
    table = drawing.position("A*  B/C*  ~  a  B  ~", hand="shoot take_aim")
    assert ask(greedy, table) == ask("greedy", table) == Shoot(1)
    assert drawing.drawing(table.view) == "A*  B/C*  ~  a  B  ~"
    table.play(Shoot(1))
    assert drawing.drawing(table.view) == "A*  C  ~  a  B  ~"


def test_a_bot_is_asked_after_some_actions_of_any_game():
    table = position(TIC_TAC_TOE, mark(0, 0), mark(1, 1), mark(0, 1), mark(2, 2))

    class Winner:
        async def __call__(self, turn):
            await asyncio.sleep(0)
            return mark(0, turn.view.cells[0].index(""))

    assert label(ask(Winner, table), table.view) == "Mark: row 0, column 2"
    with pytest.raises(Refused, match="not one of the actions"):
        ask(lambda turn: mark(0, 0), table)
    with pytest.raises(DuckhallError, match=r"Action 2, .* cannot be played"):
        position(TIC_TAC_TOE, mark(0, 0), mark(0, 0))


def test_seats_that_decide_at_once_take_their_actions_in_order():
    table = position(
        GOOFSPIEL, *({"type": "bid", "card": card} for card in (1, 3)), seats=2, options={"cards": 3}
    )
    turn = table.turn()
    assert turn.view.last_bids == (1, 3)
    assert [tell(event, turn.view, ["Ada", "Bo"]) for event in turn.events[:3]] == [
        "Ada bids 1.",
        "Bo has chosen in secret.",
        "Ada bid 1, Bo bid 3. Bo takes the prize.",
    ]
    assert tell(turn.events[0], turn.view) == "Seat 0 bids 1."


def test_a_game_that_is_not_installed_gets_the_default_words():
    assert label(frozen({"type": "raise_by", "chips": 3}), frozen({"type": "poker"})) == "Raise by 3"


@pytest.mark.parametrize(
    ("line", "hand", "ducks", "cause"),
    [
        ("A A A A A A", "shoot", (5, 5), "more ducks of seat 0"),
        ("~ ~ ~ ~ ~ ~", "shoot", (5, 5), "more water"),
        ("A B C A B ~", "shoot", (5, 5), "more ducks of seat 2"),
        ("A B A B ~", "shoot", (5, 5), "5 spaces"),
        ("A B ~/A B ~ ~", "shoot", (5, 5), "space 2 is water"),
        ("A B A B ~ ?", "shoot", (5, 5), "'\\?' is not a space"),
        ("A B A B ~ ~", "quick_shot quick_shot", (5, 5), "more 'quick_shot'"),
        ("A B A B ~ ~", "bazooka", (5, 5), "more 'bazooka'"),
        ("a b a b ~ ~", "shoot", (5, 5), "more 'bottoms_up'"),
        ("A B A B ~ ~", "shoot shoot shoot shoot", (5, 5), "4 cards"),
        ("A B A B ~ ~", "shoot", (6, 5), "0 to 5 ducks"),
        ("A A A A ~ ~", "shoot", (5, 0), "the game is over"),
    ],
)
def test_an_impossible_pond_is_refused_with_its_cause(line, hand, ducks, cause):
    with pytest.raises(Refused, match=cause):
        drawing.position(line, hand, ducks=ducks)


def changed(table, **fields):
    turn = table.turn()
    return replace(turn, view=replace(turn.view, **fields))


def test_an_impossible_turn_of_any_game_is_refused():
    pond, grid, dungeon = position("sitting-ducks"), position(TIC_TAC_TOE), position("duckgeon", seats=2)
    while dungeon.view.room is None:
        dungeon.play(dungeon.actions[0])
    one, other = dungeon.view.ducks
    for turn, cause in [
        (changed(pond, targets=(1, 1)), "once each"),
        (changed(pond, turn=(pond.seat + 1) % 4), "nothing to decide"),
        (changed(grid, cells=(("X",) * 3,) * 3), "its history leads to"),
        (changed(dungeon, ducks=(one, replace(other, at=one.at))), "are both on"),
        (changed(dungeon, ducks=(one, replace(other, at=(50, 0)))), "not floor"),
        (changed(dungeon, dice=-1), "dice"),
    ]:
        with pytest.raises(Refused, match=cause):
            World.sample(turn)


@pytest.mark.parametrize("game", ["sitting-ducks", "duckgeon", GOOFSPIEL])
def test_no_turn_of_a_real_game_is_refused(game):
    for seed in "abc":
        table, random = position(game, seed=seed), Random(seed)
        while not table.ending:
            assert World.sample(table.turn(), random).actions == table.actions
            smart = game == "duckgeon" and random.random() < 0.8
            table.play(greedy(table.turn()) if smart else random.choice(table.actions))


def test_a_label_names_what_an_action_does():
    assert "aim" in label(TakeAim(2), position("sitting-ducks").view).lower()
