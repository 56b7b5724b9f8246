import gc
import pickle

from duckhall.games.duckgeon import rules
from duckhall.games.duckgeon.dungeon import Dungeon
from duckhall.games.duckgeon.quest import Plan, Quest
from duckhall.protocol.duckgeon import actions as a
from duckhall.protocol.duckgeon import events as e
from duckhall.protocol.duckgeon.story import tell
from duckhall.protocol.duckgeon.view import Unavailable
from tests.games.duckgeon.drawing import DUCKZIE, FRIEND, MOUSE, Position, only


def reasons(room):
    return {hint.kind: hint.why for hint in only(Unavailable, room.match.hints(0))}


def test_each_action_that_is_not_on_offer_has_its_true_reason():
    assert reasons(Position("0 . m", geese=3)) == {
        "fight": "No Beastie is in your reach.",
        "goose": "Every conscious duck already has 3 goose dice.",
        "first_aid": "First Aid needs a Down Duck in base contact.",
        "loot": "You have no kill left to loot.",
    }
    lair = reasons(Position("0 D D\nm D D"))
    assert (lair["loot"], lair["roll_move"]) == ("There is no loot in the last Room.", "You are boxed in.")
    assert "may rise" in reasons(Position("0 z .").set(DUCKZIE, fatty=0))["fight"]


def test_the_loot_cap_is_known_before_a_die_is_spent_and_is_told_when_it_bites():
    assert Position("0 D D\n. D D").state.view().loot_cap == 0
    room = Position("0 m 1")
    assert room.state.view().loot_cap == 4
    room.state.apply(e.Died(FRIEND))
    view = room.state.view()
    assert view.loot_cap == 2
    assert tell(e.LootRolled(((6, 6, 6, 3),), 21, 2, ()), view).endswith("the most that this party may take.")
    assert tell(e.LootRolled(((6, 6, 3),), 15, 2, ()), view).endswith("buys 2 Funkards.")


def test_hints_are_worked_out_only_for_a_bot_that_reads_them(monkeypatch):
    calls = []
    monkeypatch.setattr(rules, "fight_hints", lambda *given: calls.append(given) or ("hint",))
    turn = Position("0 m").match.turn(0)
    assert calls == []
    assert (list(turn.hints), turn.hints[0], len(calls)) == (["hint"], "hint", 1)


def test_hints_that_are_read_late_are_those_of_their_own_turn():
    room = Position("0 m . m")
    then, late = room.match.hints(0), room.match.turn(0).hints
    room.play(a.Fight("ducksword", f"{MOUSE} 1"), 5, 1)
    assert room.match.hints(0) != then
    assert late == then == pickle.loads(pickle.dumps(late))


def test_unread_hints_hold_no_secret():
    room = Position("0 m")
    held, seen = [room.match.turn(0).hints], set()
    while held:
        one = held.pop()
        assert not isinstance(one, Dungeon | Quest | Plan) and one is not room.state.deck
        if id(one) not in seen and not callable(one):
            seen.add(id(one))
            held += gc.get_referents(one)
    assert len(seen) > 20
