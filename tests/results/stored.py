"""Games that are played with no server, and stored as a server would store them."""

from time import time

from duckhall.bots import greedy
from duckhall.protocol import Seat, Table
from duckhall.server.rooms.state import RoomState
from duckhall.server.storage.steps import BOT, PLAYER
from duckhall.server.storage.store import ROOM, UNSETTLED
from tests.rigs.games import GAMES

GREEDY = Seat("Greedy Bot", bot="greedy")


def dealt(code, *players, at=None, **table):
    """A game of these players and one bot."""
    state, seats = RoomState(code, GAMES), (*(Seat(player.title(), player) for player in players), GREEDY)
    state.open(Table("sitting-ducks", {}, seats, 60, **table), code, at or time())
    return state


def play(state, moves=10**6, at=None, by=lambda seat: PLAYER):
    while not state.over and (moves := moves - 1) >= 0:
        seat = state.match.awaited[0]
        mover = BOT if state.table.seats[seat].bot else by(seat)
        state.move(state.match, seat, greedy(state.match.turn(seat)), mover, at or time())
    return state


def store(redis, state, unsettled=False):
    redis.rpush(ROOM + state.code.encode(), *state.entries)
    if unsettled:
        redis.zadd(UNSETTLED, {state.code: 0})
    return state
