"""A log, played again on a server, with one socket for each seat."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

from duckhall.client import Client, Room, connect
from duckhall.engine.divergence import check_end, check_seed, claims, excusing_older_rules
from duckhall.engine.facts import seen_by
from duckhall.engine.log import Log
from duckhall.engine.replay import Listener
from duckhall.protocol import Code, DuckhallError, Refused

from .replay import load_log

PATIENCE = 30
"""Seconds that a server may take over one step."""


async def replay_live(log: Log, url: str, listener: Listener | None = None) -> str:
    """Play a log's actions in a new room, and return its code. It raises `Diverged` at any difference."""
    check_seed(log, "rules")
    async with AsyncExitStack() as stack:
        seats = range(log.seats)
        clients = [await stack.enter_async_context(connect(url, name=f"Replay {seat}")) for seat in seats]
        async with _in_time("make a room"):
            rooms = [await _create(clients[0], log)]
            rooms += [await client.join(rooms[0].code) for client in clients[1:]]
        with excusing_older_rules(log):
            if await _play(log, rooms, listener):
                _check_secrets(log, load_log(await clients[0].log(rooms[0].code)))
        return rooms[0].code


async def _create(client: Client, log: Log) -> Room:
    try:
        return await client.create(
            log.game.id, seats=log.seats, options=log.options, turn_seconds=0, seed=log.seed
        )
    except Refused as refusal:
        if refusal.code != Code.BAD_OPTIONS:
            raise
        raise DuckhallError(
            f"The server cannot set up this log's game. {refusal.message} "
            "An offline replay needs nothing but the log."
        ) from None


async def _play(log: Log, rooms: Sequence[Room], listener: Listener | None) -> bool:
    """Hold what every seat is sent against the log, and tell whether the game ended."""
    typed = log.game.types.typed_update
    streams = [(typed(update) async for update in room if update.view) for room in rooms]
    prompts: dict[int, int] = {}
    for claim in claims(log, "server"):
        try:
            async with _in_time(f"play step {claim.number}"):
                if claim.number:
                    seat, action = claim.move(max(prompts.values(), default=0), list(prompts))
                    await rooms[seat].act(action)
                updates = [await anext(stream) for stream in streams]
        except Refused as refusal:
            raise claim.refused(refusal) if refusal.code == Code.ILLEGAL_ACTION else refusal from None
        if claim.number == 0:
            check_seed(log, "server", rooms[0].table.seed_hash)
        for seat, update in enumerate(updates):
            claim.check_seen(update.events, seat)
        prompts = {seat: update.prompt.id for seat, update in enumerate(updates) if update.prompt}
        if listener and updates[0].view:
            listener(seen_by(updates[0].events, None), updates[0].view)
    check_end(log, "server", list(prompts))
    return not prompts


def _check_secrets(log: Log, served: Log) -> None:
    """No seat is sent the order of a deck, but the server's own log of a finished game has it."""
    for claim, (_, facts) in zip(claims(log, "server"), served.facts(), strict=False):
        claim.check(facts)


@asynccontextmanager
async def _in_time(task: str) -> AsyncIterator[None]:
    """The client would wait for a lost server for ever."""
    try:
        async with asyncio.timeout(PATIENCE):
            yield
    except TimeoutError:
        raise DuckhallError(f"The server did not {task} within {PATIENCE} s.") from None
