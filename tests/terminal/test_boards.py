"""Each board against real positions, with no screen around it."""

from itertools import islice
from random import Random

import msgspec
import pytest
from msgspec.structs import replace
from rich.console import Console

from duckhall.bots import BOTS
from duckhall.engine import Match
from duckhall.protocol import Prompt, Seat, Table, Update
from duckhall.protocol.duckgeon.actions import Fight, Loot
from duckhall.protocol.duckgeon.events import Attack, Resist
from duckhall.protocol.duckgeon.view import Odds, Snare
from duckhall.protocol.sitting_ducks import actions as a
from duckhall.terminal.boards import board_of
from duckhall.terminal.duckgeon.dice import draw_dice
from duckhall.terminal.generic.board import GenericBoard
from duckhall.terminal.seating import Seating
from tests.games.duckgeon.drawing import MOUSE, Position
from tests.games.sitting_ducks.drawing import position
from tests.rigs.games import GAMES

NAMES = ("Ada", "Bo", "🦆" * 40, "W" * 40, "W" * 40, "שלום")


def seating_for(match):
    seats = len(match.rules.view().ducks)
    table = Table(match.game.id, match.rules.options, tuple(Seat(name, name) for name in NAMES[:seats]), 0)
    return Seating("Ada", table)


def update_of(match):
    state = match.rules
    prompt = (
        Prompt(match.step, match.actions(match.seat), hints=match.hints(match.seat))
        if match.actions(match.seat)
        else None
    )
    return Update("", 0, "", tuple(match.history), state.view(), you=state.you(state.seat), prompt=prompt)


def board_for(match):
    update = update_of(match)
    board = board_of(match.game.id)(seating_for(match), match.game.guide, update)
    board.offer(update.prompt)
    return board


def text(drawn, width=80):
    lines = Console(width=width).render_lines(drawn, pad=False)
    return "\n".join("".join(segment.text for segment in line).rstrip() for line in lines)


def pressing(board, *keys):
    """The action that the last key completes."""
    *before, action = [board.press(key) for key in keys]
    assert not any(before)
    return action


def decisions(game, seats, every, **options):
    match, random = Match.new(GAMES[game], seats, options, "boards"), Random(0)
    match.deal()
    while match.actions(match.seat):
        if match.step % every == 1 % every:
            yield match
        match.play(
            match.seat,
            BOTS["greedy"](match.turn(match.seat))
            if game == "duckgeon"
            else random.choice(match.actions(match.seat)),
        )


def test_every_game_has_a_board():
    assert GenericBoard not in map(board_of, GAMES)


@pytest.mark.parametrize(
    ("game", "every", "options"),
    [("sitting-ducks", 4, {"rulebook": True}), ("duckgeon", 11, {"quest": "long-waddle"})],
)
def test_six_seats_fit_the_smallest_terminal(game, every, options):
    for match in decisions(game, 6, every, **options):
        assert len(text(board_for(match).draw(80, 17)).split("\n")) <= 18


@pytest.mark.parametrize("size", [(1, 0), (20, 5), (60, 14), (120, 29), (400, 120)])
@pytest.mark.parametrize("game", GAMES)
def test_any_size_can_be_drawn(game, size):
    for match in decisions(game, 3, every=60):
        assert text(board_for(match).draw(*size), size[0]).strip()


def reachable(match, keys, depth):
    """Every action that some run of these keys completes."""
    found, runs, board = set(), [()], board_for(match)
    prompt = update_of(match).prompt
    for _ in range(depth):
        runs, earlier = [], runs
        for run in [(*run, key) for run in earlier for key in keys]:
            board.offer(prompt)
            if action := pressing(board, *run):
                found.add(action)
            else:
                runs.append(run)
    return found


def test_the_number_keys_reach_every_play_of_sitting_ducks_and_no_other():
    for match in decisions("sitting-ducks", 6, every=4):
        assert reachable(match, [*"123456", "enter"], 3) == set(match.actions(match.seat))


def test_the_menu_and_the_map_reach_every_action_of_duckgeon_and_no_other():
    for match in decisions("duckgeon", 3, every=5):
        if match.rules.view().phase == "move":
            clicks = [f"at {x} {y}" for x in range(20) for y in range(12)]
            board = board_for(match)
            assert {board.press(key) for key in [*clicks, *"123456"]} - {None} == set(
                match.actions(match.seat)
            )
        else:
            assert reachable(match, "123456789mgfle", 2) == set(match.actions(match.seat))


def test_the_loot_cap_is_shown_before_a_die_is_spent():
    matches = decisions("duckgeon", 3, every=1)
    match = next(match for match in matches if Loot() in match.actions(match.seat))
    assert f"buys {match.rules.view().loot_cap} at most" in text(board_for(match).draw(80, 18))


def test_the_arrow_keys_move_a_cursor_on_the_map():
    match = next(match for match in decisions("duckgeon", 1, every=1) if match.rules.view().phase == "move")
    x, y = board_for(match).press("enter").to
    steps = {"left": (x - 1, y), "right": (x + 1, y), "up": (x, y - 1), "down": (x, y + 1)}
    listed = {move.to: move for move in match.actions(match.seat)}
    moved = [pressing(board_for(match), key, "enter") for key in steps]
    assert moved == [listed.get(space) for space in steps.values()]
    assert any(moved)


def test_an_attack_shows_its_odds_and_the_risk_to_friends():
    for match in decisions("duckgeon", 6, every=1):
        if risky := [
            one for one in match.hints(match.seat) if isinstance(one, Odds) and 0.1 < one.friendly < 0.9
        ]:
            break
    odds, view = risky[0], match.rules.view()
    fight = match.actions(match.seat)[odds.action]
    assert isinstance(fight, Fight)
    board = board_for(match)
    board.press(str(list(dict.fromkeys(view.ducks[view.turn].cards)).index(fight.card) + 1))
    lines = text(board.draw(200, 40), 200).split("\n")
    assert any(
        f"{fight.target} " in line and f"hits a friend {odds.friendly:.0%}" in line and "hurts" in line
        for line in lines
    )


def test_an_attack_shows_its_strays_apart_and_a_sweep_all_of_its_targets():
    room = Position("m 0 m", classes="drakagorn", cards=("featherbow", "whirlywing"))
    odds, board = room.odds("featherbow", f"{MOUSE} 1"), board_for(room.match)
    board.press("1")
    drawn = text(board.draw(200, 40), 200)
    assert f"kills {odds.kill:>4.0%}" in drawn
    assert f"Other Beasties: hurts {odds.others.chance:.0%}, kills {odds.others.kill:.0%}." in drawn
    assert pressing(board, "escape", "2", "at 2 0") == Fight("whirlywing", f"{MOUSE} 1")


@pytest.mark.parametrize(
    ("phase", "warned"), [("fight", True), ("move", True), ("loot", False), ("won", False), ("lost", False)]
)
def test_a_snare_is_announced_only_while_another_round_may_come(phase, warned):
    board = board_for(next(match for match in decisions("duckgeon", 1, every=1) if match.rules.view().room))
    room = replace(board.view.room, snares=(Snare("Oven Door", "", (board.view.round + 1,)),))
    board.view = replace(board.view, room=room, phase=phase)
    assert ("Snare next!" in text(board.draw(80, 17))) == warned


def test_the_dice_of_an_attack_are_laid_out():
    resist = Resist("fatty", stat=4, die=5, modifier=-1, total=8)
    attack = Attack("shooty", "duck:0", "Boar", "duck:1", ((6, 2), (3,)), 5, 2, 18, resist, 1, 9)
    seating = seating_for(position("A B ~ ~ ~ ~", hand=""))
    assert text(draw_dice(attack, seating)).split("\n") == [
        " Ada   6!» 2  +  3  + Quack 5 + 2 = 18  it strays!",
        " Bo    5  + Fatty 4 - 1 = 8  less 1 armour: 9 damage",
    ]


def test_disorderly_conduct_takes_any_order_by_swaps():
    board = board_for(position("A  B  C  D  ~  ~", hand="disorderly_conduct"))
    prompt = board.picking.prompt
    for wanted in a.all_orders():
        board.offer(prompt)
        order, keys = list(range(6)), ["1"]
        for space, card in enumerate(wanted.order):
            other = order.index(card)
            order[space], order[other] = order[other], order[space]
            keys += [str(space + 1), str(other + 1)]
        assert pressing(board, *keys, "enter") == wanted


def test_arrows_clicks_and_going_back():
    board = board_for(position("A  B*  C  ~  A*  ~", hand="two_birds misfire shoot"))
    assert pressing(board, "right", "enter", "right", "enter") == a.Shoot(4)
    assert pressing(board, "card 1", "space 2", "escape", "escape", "card 2", "space 2") == a.Shoot(1)


def test_a_card_is_explained_and_says_why_it_cannot_be_played():
    board = board_for(position("A*  B*  C*  ~*  A*  ~*", hand="bump_left double_barrel shoot", rulebook=True))
    board.press("2")
    drawn = text(board.draw(240, 40), 240)
    assert "Put targets on two free spaces side by side" in drawn
    assert drawn.endswith("Pick a card. Every space has a target.")


def test_duckgeon_draws_the_view_after_each_event():
    match = next(games := decisions("duckgeon", 2, every=1))
    board, view = board_for(match), match.rules.view()
    board.offer(None)
    for match in islice(games, 60):
        for event, change in zip(match.events(), match.changes(), strict=True):
            view = match.game.types.changed(view, msgspec.to_builtins(change))
            board.animate(event, view)
            if change:
                assert f"Round {view.round}" in text(board.draw(80, 17)) or not view.room
        board.show(update_of(match))


def test_the_pond_has_as_many_spaces_as_the_view():
    match = position("A  B  C  ~  A  ~", hand="take_aim")
    update = update_of(match)
    longer = replace(update, view=replace(update.view, line=update.view.line + update.view.line[:2]))
    board = board_of("sitting-ducks")(seating_for(match), match.game.guide, longer)
    assert "~ 8 ~" in text(board.draw(80, 18))
