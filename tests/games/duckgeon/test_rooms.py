import pytest
from msgspec.structs import replace

from duckhall.engine import Match
from duckhall.games.duckgeon import game as DUCKGEON
from duckhall.protocol import Ended, Refused, TurnBegan
from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.story import tell
from duckhall.protocol.duckgeon.view import DUCKTHULHU, Booster
from tests.games.duckgeon.drawing import FRIEND, ME, MOUSE, THIRD, Position, only

KILL = 5, 1
LAIR = """
    0 D D # m
    1 D D # .
"""


def started(seats, duck_class="boomer"):
    match = Match.new(DUCKGEON, seats, {}, "seed")
    match.deal()
    for seat in range(seats):
        assert (match.rules.seat, len(match.actions(match.seat))) == (seat, 6)
        match.play(match.seat, a.PickClass(duck_class))
    return match.rules.view()


def test_each_seat_picks_a_class_and_beasties_scale_with_the_party():
    views = [started(seats) for seats in range(1, 7)]
    assert {duck.duck_class for duck in views[-1].ducks} == {"boomer"}
    counts = [len(view.beasties) for view in views]
    assert counts == sorted(set(counts))


def test_goose_dice_stack_three_high_and_wait_for_the_next_attack():
    room = Position("0 . 1 m")
    for _ in range(3):
        room.play(a.Goose(FRIEND))
    assert room.offers(a.Goose) == [a.Goose(ME)]
    room.play(a.EndTurn())
    assert room.fight("ducksword", MOUSE, 1, 2, 3, 4, 1).dice == ((1,), (2,), (3,), (4,))


def test_a_funkard_can_give_more_dice():
    room = Position("0 . m", cards=("double_espresso",))
    room.play(a.Use("double_espresso", ME))
    assert room.state.dice == 7


def test_after_a_kill_a_duck_may_loot_once_and_go_on_fighting_and_moving():
    room = Position("m 0 t \n . . .")
    assert room.offers(a.Loot) == []
    room.fight("ducksword", MOUSE, *KILL)
    assert room.play(a.Loot()) == [e.Looted(1)]
    assert room.offers(a.Loot) == [] and room.offers(a.Fight) and room.offers(a.RollMove)
    assert room.state.dice == 2


def test_a_kill_can_be_looted_only_by_its_duck_in_that_turn():
    room = Position("m 0 1 # t")
    room.fight("ducksword", MOUSE, *KILL)
    room.play(a.EndTurn())
    assert room.offers(a.Loot) == []


def test_the_last_kill_can_be_looted_and_the_living_pick_in_turn():
    room = Position("m 0 1 2 3").set("duck:3", fatty=0, dead=True, at=None).down(THIRD)
    room.fight("ducksword", MOUSE, *KILL)
    room.set(ME, cards=())
    cleared, healed, rolled, turn = room.play(a.Loot(), 6, 6, 6, 1)[1:]
    assert (cleared, healed, turn) == (e.Cleared(), e.Healed(THIRD, 1, revived=True), TurnBegan(0))
    assert (rolled.total, rolled.picks, len(rolled.offer)) == (19, 3, 4)
    for seat in (0, 1, 2):
        pick = room.match.actions(room.match.seat)[0]
        assert room.play(pick)[0] == e.Gained(f"duck:{seat}", pick.card)
        assert room[f"duck:{seat}"].cards[-1] == pick.card
    assert (room.state.room.number, room["duck:3"].at) == (2, None)


def test_wounds_and_funkards_carry_over_and_goose_dice_do_not():
    room = Position("m 0 1", cards=("shield_bash",), fatty=3).set(FRIEND, geese=2)
    room.fight("shield_bash", MOUSE, *KILL)
    assert only(e.Boosted, room.play(a.EndTurn())) == [e.Boosted(1)]
    assert (room.state.room.number, room.state.round) == (2, 1)
    assert (room[ME].fatty, room.targets("shield_bash"), room[FRIEND].geese) == (3, [MOUSE], 0)


def test_duckthulhu_grows_along_the_booster_wooster_and_the_party_loses_at_its_end():
    room = Position("0 # D D \n . # D D")
    room.state.booster = Booster(at=0, end=5, every=2)
    quacks = []
    while not room.match.ending:
        room.end_round()
        quacks.append(room[DUCKTHULHU].quack)
    assert (quacks, room.match.ending) == ([5, 6, 6, 7, 7], Ended(()))
    assert "Booster-Wooster" in tell(room.match.ending, room.state.view())


def test_duckthulhu_is_met_as_strong_as_the_track_has_made_him():
    room = Position(LAIR)
    room.state.room, room.state.phase, room.state.seat = None, "class", 1
    room.state.booster = replace(room.state.booster, at=7, every=3)
    room.set(ME).play(a.PickClass("boomer"))
    assert room[DUCKTHULHU].quack == 7


def test_everyone_wins_when_duckthulhu_loses_his_last_life():
    room = Position(LAIR, lives=2, quack=20).down(FRIEND)
    assert room.play(a.Fight("ducksword", DUCKTHULHU), 1, 1)[2] == e.Rose(DUCKTHULHU, fatty=9, lives=1)
    assert room.offers(a.Loot) == []
    assert room.play(a.Fight("ducksword", DUCKTHULHU), 1, 1)[-1] == Ended((0, 1))


@pytest.mark.parametrize(
    ("action", "why"),
    [
        (a.Move((0, 0)), "You must spend a die, or end your turn."),
        (a.Fight("crossbill", MOUSE), "You do not hold 'crossbill'."),
        (a.Fight("ducksword", FRIEND), "Ducksword goes with a `fight` on Furry Ghost Mouse."),
        (a.Use("bin_lid", ME), "Bin Lid cannot be used. It works just by being held."),
        (a.FirstAid(FRIEND), "First Aid needs a Down Duck in base contact."),
        (a.Goose(MOUSE), "A goose die needs a conscious duck with fewer than 3."),
        (a.Loot(), "You have no kill left to loot."),
    ],
)
def test_a_refusal_says_why(action, why):
    with pytest.raises(Refused) as caught:
        Position("m 0 1").play(action)
    assert caught.value.message == why
