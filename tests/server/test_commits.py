"""Races, rollback and faults in a room's commit loop, without sockets."""

import asyncio
from time import time

import pytest
from structlog.testing import capture_logs

from duckhall.protocol import Seat
from duckhall.server.rooms import bot_pool
from duckhall.server.rooms.broadcast import CROWD
from duckhall.server.rooms.state import RoomState
from duckhall.server.storage.steps import CLOCK, MARK_LENGTH, unseal
from duckhall.server.storage.store import STEPPED
from tests.rigs.rooms import ADA, CODE, GAMES, Client, Server, dealt
from tests.server.tally import Tally


def folded(server):
    return RoomState(CODE, GAMES, unseal(server.stored))


def total(client):
    return client.updates[-1]["view"]["total"]


async def test_nothing_is_told_before_it_is_stored():
    server = Server(dealt(time()))
    ada, bo = await server.enter("ada"), await server.enter("bo")
    server.act(ada, 1)
    assert (ada.answers, bo.seqs) == ([], [1])
    server.store.deliver()
    assert (ada.answers, bo.seqs, len(server.stored)) == (["ok"], [1, 2], 2)


@pytest.mark.parametrize(("amount", "answer"), [(1, "ok"), (2, "stale_prompt")])
async def test_the_loser_of_a_race_rolls_back_and_decides_again(amount, answer):
    one = Server(dealt(time()))
    other = one.peer()
    here, there = await one.enter("ada"), await other.enter("ada")
    one.act(here, 1, 1)
    other.act(there, 1, amount)
    await one.settle()
    await other.settle()
    assert (here.answers, there.answers) == (["ok"], [answer])
    assert (there.seqs, total(there)) == ([1, 2], 1)
    assert other.room.commits.state.entries == one.stored


@pytest.mark.parametrize("player_first", [True, False])
async def test_a_move_and_another_servers_timeout_settle_the_prompt_once(player_first):
    one = Server(dealt(time(), turn_seconds=60))
    other = one.peer()
    ada, _ = await one.enter("ada"), await other.enter("bo")
    other.room.commits.clock.advance_to(time() + 61)
    other.room.commits.submit(other.room.timer)
    one.act(ada, 1, 2)
    for server in (one, other) if player_first else (other, one):
        await server.settle()
    assert ada.answers == ["ok" if player_first else "stale_prompt"]
    assert (total(ada), ada.updates[-1].get("timed_out", False)) == (1 + player_first, not player_first)
    assert (folded(one).decode(one.stored[1]).by == CLOCK) != player_first


@pytest.mark.parametrize("lands", [True, False])
async def test_an_act_whose_commit_got_no_answer_counts_once_when_sent_again(lands):
    server = Server(dealt(time()))
    ada = await server.enter("ada")
    server.act(ada, 1)
    server.store.deliver(lands, answers=False)
    assert (ada.answers, ada.seqs) == (["unavailable"], [1])
    server.act(ada, 1)
    await server.settle()
    assert (ada.answers, ada.seqs, len(server.stored)) == (["unavailable", "ok"], [1, 2], 2)
    assert ada.unanswered == 0


async def test_a_server_that_lags_reads_before_it_refuses():
    one = Server(dealt(time()))
    other = one.peer()
    ada, bo = await one.enter("ada"), await other.enter("bo")
    one.act(ada, 1)
    await one.settle()
    other.act(bo, 2)
    await other.settle()
    assert (bo.answers, bo.seqs) == (["ok"], [1, 2, 3])


async def test_a_restored_history_resets_the_audience():
    server = Server(dealt(time(), moves=4))
    ada = await server.enter("ada")
    del server.stored[2:]
    server.act(ada, 5)
    await server.settle()
    assert (ada.seqs, ada.updates[-1]["reset"], ada.answers) == ([5, 2], True, ["unknown_prompt"])


async def test_a_spectators_acts_cost_no_read():
    server = Server(dealt(time(), moves=2))
    spectator = await server.enter()
    server.store.sent.clear()
    for _ in range(500):
        server.act(spectator, 999)
    assert (spectator.answers, server.store.sent) == (["not_seated"] * 500, [])


async def test_refusals_share_their_reads_and_a_move_goes_before_them():
    server = Server(dealt(time(), moves=2))
    ada, bo = await server.enter("ada"), await server.enter("bo")
    server.store.sent.clear()
    for _ in range(500):
        server.act(bo, 999)
    server.act(ada, 3)
    await server.settle()
    assert (ada.answers, bo.answers) == (["ok"], ["unknown_prompt"] * 500)
    assert server.store.sent == ["read", "append", "read"]


async def test_lost_races_fold_a_long_game_once_between_them():
    one = Server(dealt(time(), moves=500))
    other = one.peer()
    players = [(await one.enter(name), await other.enter(name)) for name in ("ada", "bo")]
    Tally.applied = 0
    for move in range(20):
        winner, loser = players[move % 2]
        one.act(winner, 501 + move, 1)
        other.act(loser, 501 + move, 2)
        await one.settle()
        await other.settle()
    assert (loser.answers, total(loser)) == (["stale_prompt"] * 10, 520)
    assert Tally.applied <= 500 + 4 * 20


async def test_a_long_fold_gives_way_to_other_work(monkeypatch):
    monkeypatch.setattr("duckhall.server.rooms.commits.SLICE_SECONDS", 0)
    server = Server(dealt(time(), moves=20))
    server.room.commits.catch_up()
    server.store.deliver()
    assert (server.room.commits.seq, len(server.scheduler.queue)) == (0, 1)
    await server.settle()
    assert server.room.commits.seq == 21


async def test_a_crowd_that_catches_up_shares_one_fold_and_misses_nothing():
    server = Server(dealt(time(), moves=500))
    ada, room, crowd = await server.enter("ada"), server.room, [Client() for _ in range(50)]
    Tally.applied = 0
    for number, client in enumerate(crowd):
        await room.commits.read(lambda _, one=client, after=number: room.admit(one, "enter", False, after))
    assert Tally.applied == 0
    server.act(ada, 501)
    await server.settle(lambda: all(client.seqs[-1:] == [502] for client in crowd))
    for after, client in enumerate(crowd):
        told = [(update["seq"], update["view"]["total"]) for update in client.updates]
        assert told == [(seq, seq - 1) for seq in range(after + 1, 503)]
        assert [update["seq"] for update in client.updates if "table" in update] == [after + 1]
    assert Tally.applied < 600


async def test_a_backlog_waits_for_a_client_that_is_not_reading():
    server = Server(dealt(time(), moves=100))
    slow = await server.enter(after=0)
    slow.congested = True
    quick = await server.enter(after=0)
    await server.settle(lambda: len(quick.seqs) == 101)
    assert slow.seqs == []
    slow.congested = False
    await server.settle(lambda: len(slow.seqs) == 101)
    assert slow.updates == quick.updates


async def test_asking_again_replaces_a_backlog_that_is_waiting():
    server = Server(dealt(time(), moves=100))
    client, room, tasks = await server.enter(), server.room, len(asyncio.all_tasks())
    client.congested = True
    for _ in range(50):
        await room.commits.read(lambda _: room.admit(client, "enter", False, 0))
        await server.settle()
    await server.settle()
    assert len(asyncio.all_tasks()) == tasks + 1
    room.release(client)


async def test_a_crowd_is_written_to_in_its_own_turns_and_the_players_at_once():
    server = Server(dealt(time()))
    crowd = [await server.enter() for _ in range(CROWD)]
    ada = await server.enter("ada")
    for client in (ada, *crowd):
        client.writes.clear()
    server.act(ada, 1)
    server.store.deliver()
    assert [dict(client.writes) for client in (ada, *crowd)] == [{"now": 1}] + [{"later": 1}] * CROWD


async def test_rules_that_raise_refuse_that_act_and_lose_nothing():
    server = Server(dealt(time(), moves=2, fault="resolve"))
    ada = await server.enter("ada")
    with capture_logs() as logs:
        for _ in range(400):
            server.act(ada, 3, 2)
        server.act(ada, 3, 1)
        await server.settle()
    assert (ada.answers, ada.seqs, total(ada)) == (["internal"] * 400 + ["ok"], [3, 4], 3)
    assert {line["event"] for line in logs} == {"room_failed"}
    assert folded(server).match.rules.total == 3


async def test_a_view_that_raises_for_one_seat_stops_neither_the_broadcast_nor_the_timer():
    server = Server(dealt(time(), (ADA, Seat("Bo", "bo", "greedy", "left")), fault="you"))
    ada, bo, spectator = await server.enter("ada"), await server.enter("bo"), await server.enter()
    server.act(ada, 1)
    await server.settle(lambda: ada not in server.room.audience and len(server.stored) == 3)
    assert (bo.seqs, spectator.seqs) == ([1, 2, 3], [1, 2, 3])
    assert (ada.answers, ada.seqs) == (["ok"], [1])
    assert [(one["code"], one["room"]) for one in ada.heard if one["type"] == "error"] == [("internal", CODE)]
    assert "prompt" in (await server.enter("ada")).updates[-1]


async def test_a_client_that_a_broadcast_missed_is_sent_the_step_again():
    server = Server(dealt(time()))
    bo, ada = await server.enter("bo"), await server.enter("ada")

    def fail_once(payload):
        del bo.write
        raise MemoryError

    server.act(ada, 1)
    bo.write = fail_once
    server.store.deliver()
    await server.settle(lambda: len(bo.seqs) == 2)
    assert (bo.seqs, ada.seqs, "prompt" in bo.updates[-1]) == ([1, 2], [1, 2], True)


@pytest.mark.parametrize("fault", ["raise", "cheat", "hang"])
async def test_a_bot_that_fails_gets_a_fallback_move_and_a_log_line(fault, monkeypatch):
    async def never_answers(*_):
        raise TimeoutError

    monkeypatch.setattr(bot_pool.BotPool, "_in_worker", never_answers)
    server = Server(dealt(time(), (ADA, Seat("Bot", bot="greedy")), moves=1, fault=fault))
    with capture_logs() as logs:
        ada = await server.enter("ada")
        await server.settle(lambda: len(ada.seqs) == 2)
    assert total(ada) in (2, 3)
    assert "bot_failed" in [line["event"] for line in logs]


async def test_a_game_is_paused_while_only_spectators_are_there():
    server = Server(dealt(time() - 3600, turn_seconds=60))
    spectator = await server.enter()
    server.room.commits.submit(server.room.timer)
    await server.settle()
    assert (spectator.seqs, spectator.updates[0]["waiting"].get("ms_left")) == ([1], None)
    bo = await server.enter("bo")
    assert bo.updates[0]["waiting"]["ms_left"] > 50_000
    server.room.release(bo)
    server.room.commits.clock.advance_to(time() + 120)
    server.room.commits.submit(server.room.timer)
    await server.settle()
    assert len(server.stored) == 1


async def test_a_room_that_plays_itself_waits_its_turn_and_a_person_does_not():
    away = Seat("Ada", "ada", "greedy", "timed_out")
    for seat, queued in ((ADA, 0), (away, 1)):
        server = Server(dealt(time(), (seat, Seat("Bot", bot="greedy")), moves=1))
        server.scheduler.charge = lambda *_: None
        await server.enter("ada")
        assert (len(server.scheduler.queue), len(server.store.held)) == (queued, 1 - queued)


async def test_an_abandoned_game_is_sealed_on_eviction_and_goes_on_afterwards():
    server = Server(dealt(time(), moves=200))
    room, before = server.room, sum(map(len, server.stored))
    room.release(await server.enter("ada"))
    await server.settle(lambda: room.idle)
    server.rooms.maintain(room, room.used_at + 60)
    assert (len(server.rooms), len(server.stored)) == (0, 1)
    assert len(server.stored[0]) < before / 2
    ada = await server.enter("ada")
    server.act(ada, 201)
    await server.settle()
    server.store.sent.clear()
    server.room.commits.catch_up()
    await server.settle()
    assert (ada.answers, folded(server).match.rules.total, server.store.sent) == (["ok"], 201, ["read"])


async def test_a_game_that_has_just_ended_is_evicted_sooner_than_one_that_is_looked_up():
    server = Server(dealt(time(), moves=999))
    room, ada, bo = server.room, await server.enter("ada"), await server.enter("bo")
    server.act(bo, 1000)
    await server.settle(lambda: room.over)
    for client in (ada, bo):
        server.rooms.evict_finished(room.used_at + 1)
        assert list(server.rooms) == [room]
        room.release(client)
    await server.settle(lambda: room.idle)
    server.rooms.evict_finished(room.used_at + 1)
    assert list(server.rooms) == []

    again = server.room
    again.release(await server.enter())
    await server.settle(lambda: again.idle)
    server.rooms.evict_finished(again.used_at + 1)
    server.rooms.maintain(room, room.used_at + 3600)
    assert list(server.rooms) == [again]


async def test_a_room_is_not_evicted_while_a_request_holds_it():
    server = Server(dealt(time()))
    with server.rooms.held():
        room = server.room
        server.rooms.maintain(room, room.used_at + 3600)
        assert list(server.rooms) == [room]
    server.rooms.maintain(room, room.used_at + 3600)
    assert list(server.rooms) == []


async def test_a_notice_with_the_next_step_saves_the_read_and_any_other_causes_one():
    one = Server(dealt(time()))
    other = one.peer()
    ada, bo, watcher = await one.enter("ada"), await one.enter("bo"), await other.enter()
    for prompt, player in enumerate((ada, bo, ada), 1):
        one.act(player, prompt)
        await one.settle()
    other.store.sent.clear()
    for number, reads, seqs in [
        (1, [], [1, 2]),
        (3, ["read"], [1, 2, 3, 4]),
        (2, ["read"] * 2, [1, 2, 3, 4]),
    ]:
        other.room.on_notice(STEPPED, one.stored[number - 1][:MARK_LENGTH] + one.stored[number])
        await other.settle()
        assert (other.store.sent, watcher.seqs) == (reads, seqs)
