"""The rules for absent players, and for who may sit and start, with no sockets and no real time."""

from dataclasses import replace
from math import inf

import pytest

from duckhall.bots import random
from duckhall.protocol import Code, Refused, Seat, Table
from duckhall.protocol.requests import AddBot, Configure, Readmit, Remove, Start
from duckhall.server.rooms import absence, seating
from duckhall.server.rooms.absence import Absences
from duckhall.server.rooms.arranging import arrange
from duckhall.server.rooms.state import RoomState
from duckhall.server.storage.steps import PLAYER
from tests.rigs.games import GAMES

QUICK_WAIT = 15


def room(seats, game="sitting-ducks", turn_seconds=0, options=None, **fields):
    """A room opened at time 0. Each letter is a player, and a dot is a free seat. The first is host."""
    taken = tuple(Seat() if one == "." else Seat(one, one) for one in seats)
    host = "" if fields.get("quick") else seats[0]
    state = RoomState("ROOM", GAMES)
    state.open(Table(game, options or {}, taken, turn_seconds, host, **fields), "seed", 0)
    return state


def drawn(state):
    """A kept seat is in lower case, and a seat that a bot plays is a star."""
    return "".join("*" if one.bot else one.player or one.kept_for.lower() or "." for one in state.table.seats)


def here(present, **since):
    return Absences(frozenset(present), since)


def run(state, absences, until, now=0):
    """Let time pass, as the timer would."""
    while (due := absence.next_due(state, absences, QUICK_WAIT, now)) <= until:
        now = max(now, due)
        absence.settle(state, absences, QUICK_WAIT, now)
    assert RoomState("ROOM", GAMES, state.entries).table == state.table


def host_asks(state, kind, *fields, by="A", **named):
    arrange(state, by, kind("id", "ROOM", *fields, **named), 100)


def refusal(action, *arguments, **named):
    with pytest.raises(Refused) as caught:
        action(*arguments, **named)
    return caught.value


def rematch(seats, by="A", **fields):
    old = room(seats, **fields)
    if not old.match:
        host_asks(old, Start)
    while not old.over:
        seat = old.match.awaited[0]
        old.move(old.match, seat, random(old.match.turn(seat)), PLAYER, 0)
    table, seat = seating.rematch_table(old, by)
    state = RoomState("NEXT", GAMES)
    state.open(seating.with_seat(table, seat, Seat(by, by)), "seed", 0)
    return state


def test_someone_present_acts_as_host_after_30_seconds_and_until_the_host_is_back():
    state, absences = room("ABC."), here("C", A=10, B=10)
    run(state, absences, until=39.9)
    assert refusal(host_asks, state, AddBot, 3, by="C").code is Code.NOT_HOST
    run(state, absences, until=40)
    assert (state.table.host, state.table.absent_host) == ("C", "A")
    seating.sit(state, "A", "A", 50)
    assert (state.table.host, state.table.absent_host) == ("A", "")
    assert refusal(host_asks, state, AddBot, 3, by="C").code is Code.NOT_HOST
    assert state.arrangements == {}


def test_presence_that_lags_behind_the_hosts_return_does_not_unseat_them_again():
    state, stale = room("AB."), here("B", A=0)
    run(state, stale, until=30)
    seating.sit(state, "A", "A", 50)
    absence.settle(state, stale, QUICK_WAIT, 50.2)
    assert state.table.host == "A"


def test_an_acting_host_who_goes_is_replaced_too_and_the_first_host_is_remembered():
    state = room("ABC.")
    run(state, here("BC", A=0), until=30)
    run(state, here("C", A=0, B=40), until=70, now=40)
    assert (state.table.host, state.table.absent_host) == ("C", "A")


def test_a_lobby_with_no_player_present_waits_unchanged():
    state = room("AB.")
    run(state, here("", A=0, B=0), until=1000)
    assert len(state.entries) == 1
    assert absence.next_due(state, here("", A=0, B=0), QUICK_WAIT, 1000) == inf


def test_an_acting_host_can_free_the_hosts_seat_but_not_take_the_room_for_good():
    state = room("AB.")
    run(state, here("B", A=0), until=30)
    host_asks(state, Remove, 0, by="B")
    assert drawn(state) == ".B."
    seating.sit(state, "A", "A", 200)
    assert (drawn(state), state.table.host) == ("AB.", "A")


def test_a_room_still_starts_at_its_last_seat_while_its_creator_is_away():
    state = room("A.")
    run(state, here("", A=0), until=100)
    seating.sit(state, "B", "B", 100)
    assert state.match and drawn(state) == "AB"


def test_a_quick_match_frees_the_seat_of_someone_who_has_gone_and_never_deals_them_in():
    state, absences = room("AB..", quick=True), here("B", A=14)
    run(state, absences, until=16.9)
    assert not state.match
    run(state, absences, until=17)
    assert state.match and drawn(state) == "*B**"
    assert state.table.seat_of("A") is None


def test_the_last_seat_of_a_quick_match_waits_until_everyone_is_known_to_be_there():
    state = room("ABC.", quick=True)
    assert absence.must_wait(state, here("AB"), "D")
    assert absence.must_wait(state, here("BC", A=1), "D")
    assert not absence.must_wait(state, here("BC", A=1), "A")
    assert not absence.must_wait(state, here("ABC"), "D")
    assert not absence.must_wait(room("ABC."), here(""), "D")
    run(state, here("BC", A=1), until=4)
    assert drawn(state) == ".BC." and not absence.must_wait(state, here("BC"), "D")


def test_a_quick_match_that_everyone_left_does_not_start():
    state = room("A...", quick=True)
    run(state, here("", A=1), until=100)
    assert drawn(state) == "...."


def test_with_no_clock_a_player_may_hand_a_bot_the_seat_of_someone_gone_for_30_seconds():
    state, absences = room("ABC"), here("AC", B=10)
    assert "in 1 s" in refusal(absence.stand_in, state, absences, "A", 1, 39.5).message
    assert "is connected" in refusal(absence.stand_in, state, absences, "A", 2, 40).message
    assert refusal(absence.stand_in, state, absences, "Z", 1, 40).code is Code.NOT_SEATED
    assert refusal(absence.stand_in, state, absences, "A", -1, 40).code is Code.BAD_OPTIONS
    assert (absences.gone(39.9), absences.gone(40)) == ((), ("B",))
    for _ in range(2):
        absence.stand_in(state, absences, "C", 1, 40)
    assert (drawn(state), state.table.seats[1].away, len(state.entries)) == ("A*C", "disconnected", 2)
    seating.sit(state, "B", "B", 50)
    assert drawn(state) == "ABC"


def test_someone_who_came_back_just_as_their_seat_was_handed_over_gets_it_again():
    state = room("AB")
    absence.stand_in(state, here("A", B=0), "A", 1, 30)
    run(state, here("AB"), until=30, now=30)
    assert drawn(state) == "AB"


@pytest.mark.parametrize(("seats", "turn_seconds"), [("AB", 3600), ("AB.", 0)])
def test_no_seat_is_handed_over_in_a_lobby_or_in_a_game_with_a_clock(seats, turn_seconds):
    state = room(seats, turn_seconds=turn_seconds)
    assert refusal(absence.stand_in, state, here("A", B=0), "A", 1, 100).code is Code.NOT_ABSENT


def test_with_manual_start_only_start_deals():
    state = room("AB..", manual_start=True)
    host_asks(state, Configure, seats=2)
    host_asks(state, Configure, seats=4)
    host_asks(state, AddBot, 2)
    seating.sit(state, "C", "C", 100)
    assert not state.match
    host_asks(state, Start)
    host_asks(state, Start)
    assert state.match and drawn(state) == "AB*C"
    assert state.lobby_steps == len(state.entries) - 1


def test_a_removal_is_shown_and_can_be_undone():
    state = room("AB.")
    host_asks(state, Remove, 1)
    assert [(one.player, one.name) for one in state.table.removed] == [("B", "B")]
    assert refusal(seating.sit, state, "B", "B", 100).code is Code.REMOVED
    assert refusal(host_asks, state, Readmit, "B", by="B").code is Code.NOT_HOST
    host_asks(state, Readmit, "B")
    state = RoomState("ROOM", GAMES, state.entries)
    seating.sit(state, "B", "B", 100)
    assert (drawn(state), state.table.removed) == ("AB.", ())


def test_a_removal_outlasts_its_place_in_the_tables_list():
    state = room("A..")
    for player in map(str, range(25)):
        seating.sit(state, player, player, 100)
        host_asks(state, Remove, 1)
    assert len(state.table.removed) == 20
    assert refusal(seating.sit, state, "0", "0", 100).code is Code.REMOVED
    host_asks(state, Readmit, "0")
    assert seating.seat_for(state, "0") == 1


@pytest.mark.parametrize("manual_start", [False, True])
def test_a_rematch_keeps_seats_for_their_players_and_starts_when_they_are_back(manual_start):
    state = rematch("ABC", by="B", manual_start=manual_start)
    assert drawn(state) == "aBc"
    assert "kept" in refusal(seating.sit, state, "Z", "Z", 1).message
    seating.sit(state, "C", "C", 1)
    seating.sit(state, "A", "A", 1)
    assert state.match and drawn(state) == "ABC"


def test_a_kept_seat_is_freed_by_the_host_or_by_its_player():
    state = rematch("ABCD")
    host_asks(state, Remove, 1)
    seating.leave(state, "C", 100)
    assert drawn(state) == "A..d"
    seating.sit(state, "Z", "Z", 100)
    seating.sit(state, "B", "B", 100)
    host_asks(state, Start)
    assert state.match and drawn(state) == "AZB"
    assert "rematch in room NEXT has already started" in refusal(seating.sit, state, "D", "D", 100).message


def test_a_rematch_goes_on_without_the_player_who_opened_it():
    state = rematch("ABC")
    seating.sit(state, "B", "B", 1)
    run(state, here("B", A=5), until=35)
    host_asks(state, Remove, 0, by="B")
    host_asks(state, AddBot, 2, by="B")
    host_asks(state, Start, by="B")
    assert state.match and drawn(state) == "B*"


def test_a_lobby_whose_quest_is_gone_says_so_and_works_once_another_is_chosen():
    game = GAMES["duckgeon"]
    before = {"duckgeon": replace(game, content=lambda options: game.content(game.read_options({})))}
    state = RoomState("ROOM", before)
    state.open(Table("duckgeon", {"quest": "attic"}, (Seat("A", "A"), Seat()), 0, "A"), "seed", 0)
    assert state.problem == ""
    state = RoomState("ROOM", GAMES, state.entries)
    assert "gone" in state.problem and "'attic'" in state.problem
    seating.sit(state, "B", "B", 1)
    assert refusal(host_asks, state, Start).message == state.problem
    host_asks(state, Configure, options={})
    assert state.match and state.problem == ""


def test_a_new_name_is_no_change_of_the_hosts():
    state = room("AB.")
    seating.rename(state, "B", "Bea", 1)
    assert (state.table.seats[1].name, state.arrangements) == ("Bea", {})
