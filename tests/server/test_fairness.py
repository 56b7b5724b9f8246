"""Owners are served in turn."""

import asyncio
import multiprocessing

from hypothesis import given, settings
from hypothesis import strategies as st
from structlog.testing import capture_logs

from duckhall.engine import Match
from duckhall.server.ops import tasks
from duckhall.server.ops.fairness import FairQueue, FairSemaphore, Scheduler
from duckhall.server.ops.limits import Quota
from duckhall.server.rooms import bot_pool
from tests.rigs.waiting import until
from tests.server import tally


def drain(queue):
    return [popped[1] for popped in iter(queue.pop, None)]


def test_addresses_take_turns_and_so_do_the_players_behind_each():
    queue = FairQueue()
    for item in ("Ax1", "Ax2", "Ax3", "Ay1", "Bz1", "Bz2"):
        queue.push((item[0], item[1]), item)
    assert drain(queue) == ["Ax1", "Bz1", "Ay1", "Bz2", "Ax2", "Ax3"]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.sampled_from("ABC"), st.sampled_from("xyz"))), st.integers(0, 9))
def test_a_newcomer_waits_for_one_item_of_each_other_address_at_most(owners, served):
    queue = FairQueue()
    for number, owner in enumerate(owners):
        queue.push(owner, (owner, number))
    first = [popped[1] for _ in range(served) if (popped := queue.pop())]
    queue.push(("D", "x"), "newcomer")
    rest = drain(queue)
    assert rest.index("newcomer") <= 3
    rest.remove("newcomer")
    assert sorted(first + rest, key=lambda item: item[0]) == sorted(
        (one, at) for at, one in enumerate(owners)
    )


async def test_an_address_past_its_share_waits_and_others_do_not():
    scheduler, done = Scheduler(), []
    scheduler.charge("heavy", 60)
    for address in ("heavy", "light"):
        scheduler.submit((address, ""), lambda address=address: done.append(address))
    assert done == ["light"]
    await until(lambda: done == ["light", "heavy"])


async def test_queued_work_leaves_the_loop_to_others_between_slices():
    scheduler, done = Scheduler(), []
    for number in range(100):
        scheduler.defer(("heavy", ""), lambda number=number: done.append(number), cost=0.001)
    await asyncio.sleep(0)
    scheduler.defer(("light", ""), lambda: done.append("light"))
    await until(lambda: len(done) == 101)
    assert done.index("light") == 1


async def test_no_address_holds_every_slot_and_its_players_take_turns():
    slots, began, release = FairSemaphore(3), [], asyncio.Semaphore(0)

    async def think(*owner):
        async with slots.slot(owner):
            began.append("".join(owner))
            await release.acquire()

    heavy = [asyncio.create_task(think("A", "x")) for _ in range(95)]
    others = [asyncio.create_task(think("A", "y")), asyncio.create_task(think("B", "z"))]
    await until(lambda: len(began) == 3)
    assert began == ["Ax", "Ax", "Bz"]
    for task in heavy[50:]:
        task.cancel()
    for _ in range(52):
        release.release()
    await asyncio.gather(*heavy[:50], *others)
    assert (sorted(began[3:5]), len(began), len(slots.waiting)) == (["Ax", "Ay"], 52, 0)


def test_others_cannot_use_up_an_addresss_reserve():
    quota = Quota("bytes", most=60, total=100, reserve=10)
    quota.take("A", 60)
    quota.take("B", 40)
    assert [quota.allows(*ask) for ask in [("A", 1), ("B", 1), ("C", 11), ("C", 10)]] == [False] * 3 + [True]
    quota.release("A", 60)
    assert (quota.allows("C", 60), dict(quota.held)) == (True, {"B": 40})


async def test_a_supervised_task_is_started_again_when_it_raises(monkeypatch):
    monkeypatch.setattr(tasks, "RESTART_SECONDS", 0)
    runs = []

    async def fragile():
        runs.append(len(runs))
        if len(runs) < 3:
            raise UnicodeError

    with capture_logs() as logs:
        tasks.Tasks().supervise("fragile", fragile)
        await until(lambda: len(runs) == 3)
    assert [(line["event"], line["task"]) for line in logs] == [("task_restarted", "fragile")] * 2


async def test_a_bot_that_never_returns_is_killed_and_the_pool_goes_on(monkeypatch):
    monkeypatch.setattr(bot_pool, "added_files", lambda: (tally.__file__,))
    monkeypatch.setattr(bot_pool, "THINK_SECONDS", 0.5)
    pool, match = bot_pool.BotPool(), Match.new(tally.game, 2, {"fault": "hang"})
    match.deal()
    with capture_logs() as logs:
        action = await pool.think(tally.game, "ponder", match.turn(0), ("", ""), lambda: True)
    assert action in match.actions(0)
    assert [line["event"] for line in logs] == ["bot_failed", "bot_slow"]
    await until(lambda: not multiprocessing.active_children())
