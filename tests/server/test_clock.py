"""Turn clocks."""

import asyncio
import time

from duckhall.lab.process import ServerProcess
from duckhall.server.rooms.schedule import GRACE_SECONDS


async def test_everyone_is_told_who_decides_and_the_default_clock(pair, wires):
    host, guest = await wires(pair[0]), await wires(pair[1])
    await guest.enter("join", room=(await host.enter("create", game="sitting-ducks", seats=2))["room"])
    for wire in (host, guest):
        update = await wire.reach(2)
        assert 30_000 < update["waiting"]["ms_left"] <= 60_000
        assert ("prompt" in update) == (update["waiting"]["seat"] == update["you"]["seat"])


async def test_two_timeouts_in_a_row_bring_a_stand_in_until_the_seat_is_taken_back(pair, wires):
    player = await wires(pair[0])
    room = await player.create(seats=2, bots=["random"], turn_seconds=0.5)
    await player.my_turn()
    late = player.move()
    away = await player.expect("update", lambda update: "away" in str(update.get("table")))
    assert away["table"]["seats"][0]["away"] == "timed_out"
    assert sum(update.get("timed_out", False) for update in player.updates) == 2
    assert await player.refusal("act", **late) == "stale_prompt"
    await player.enter("join", room=room)
    assert await player.my_turn()


async def test_move_at_the_deadline_races_another_servers_timer_and_only_one_counts(pair, wires):
    async def race(lead):
        timekeeper = await wires(pair[0])
        await timekeeper.create(seats=2, bots=["random"], turn_seconds=1)
        await timekeeper.my_turn()
        deadline = time.monotonic() + timekeeper.last["prompt"]["ms_left"] / 1000
        act, seq = timekeeper.move(), timekeeper.last["seq"]
        elsewhere = await wires(pair[1], token=timekeeper.token)
        await asyncio.sleep(deadline - lead - time.monotonic())
        code = await elsewhere.refusal("act", **act)
        settled, following = await timekeeper.reach(seq + 1), await timekeeper.reach(seq + 2)
        assert (code, settled.get("timed_out")) in [(None, None), ("stale_prompt", True)]
        assert [update["events"][0]["seat"] for update in (settled, following)] == [0, 1]
        return code

    leads = [0.9, -0.5, *(ms / 1000 for ms in range(-6, 14))]
    assert set(await asyncio.gather(*map(race, leads))) == {None, "stale_prompt"}


async def test_restart_costs_no_one_their_turn_and_the_clock_then_runs_again(wires):
    with ServerProcess() as server:
        player = await wires(server)
        room = await player.create(seats=2, bots=["random"], turn_seconds=1.5)
        await player.my_turn()
        server.kill()
        await asyncio.sleep(player.last["prompt"]["ms_left"] / 1000)
        server.start()
        back = await wires(server, token=player.token)
        began = time.monotonic()
        await back.enter("join", room=room)
        assert back.last["prompt"]["id"] == player.last["prompt"]["id"]
        assert back.last["prompt"]["ms_left"] > 5000
        await back.expect("update", lambda update: "timed_out" in update)
        assert time.monotonic() - began >= GRACE_SECONDS
