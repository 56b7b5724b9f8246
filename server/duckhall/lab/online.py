"""A bot on a server: in one room, or in as many as quick matches bring it."""

import asyncio
import logging
import random
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from inspect import isawaitable, iscoroutinefunction
from itertools import count
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock, Timeout

from duckhall.bots.hosting import checked
from duckhall.client import Client, Room, connect
from duckhall.client.tokens import token_file
from duckhall.protocol import Action, Bot, Code, DuckhallError, Refused, Turn
from duckhall.protocol.text import plain

log = logging.getLogger("duckhall.bot")

POLL_SECONDS = 0.1
FULL_SECONDS = 5
"""The wait before asking again, when the server allows this player no more rooms."""


@asynccontextmanager
async def sign_in(url: str, name: str, path: Path | None) -> AsyncIterator[Client]:
    """With no `path`, each running copy of a bot takes a token file of its own in the user's data folder."""
    async with AsyncExitStack() as stack:
        kept = path or _claim(stack, Path(f"{token_file(url)}-bot-{quote(name, safe='')[:80]}"))
        yield await stack.enter_async_context(connect(url, name=name, token_file=kept))


def _claim(stack: AsyncExitStack, stem: Path) -> Path:
    numbers = count(1)
    while True:
        path = Path(f"{stem}-{next(numbers)}")
        try:
            stack.enter_context(FileLock(f"{path}.lock", blocking=False))
        except Timeout:
            continue
        except OSError as error:
            raise DuckhallError(
                f"Cannot keep a token in {path}: {error.strerror}. Use --token-file."
            ) from None
        return path


async def play_room(room: Room, bot: Bot) -> None:
    """Play to the end. A decision at which the bot fails is made at random, so no one is kept waiting."""
    listed: tuple[Action, ...] = ()
    told: set[type] = set()

    def complain(error: BaseException) -> Action:
        if type(error) not in told:
            told.add(type(error))
            what = plain(f"{room.code}: playing at random, because the bot failed. {error}")
            log.error("%s", what, exc_info=None if isinstance(error, Refused) else error)
        return random.choice(listed)

    async def guarded(turn: Turn) -> Action:
        nonlocal listed
        listed = turn.actions
        try:
            answer = bot(turn) if iscoroutinefunction(bot) else await asyncio.to_thread(bot, turn)
            return checked(await answer if isawaitable(answer) else answer, room.types)[0]
        except (Exception, SystemExit) as error:
            return complain(error)

    log.info("%s: playing %s. %s", room.code, plain(room.table.game), plain(room.link))
    try:
        while room.outcome is None:
            try:
                await room.play(guarded)
            except Refused as refusal:
                if refusal.code not in (Code.ILLEGAL_ACTION, Code.BAD_MESSAGE):
                    raise
                await room.act(complain(refusal))
    except asyncio.CancelledError:
        if room.view is None and room.table.quick:  # or strangers would be dealt in with an empty chair
            with suppress(TimeoutError, DuckhallError):
                await asyncio.wait_for(room.leave(), 1)
        raise
    log.info("%s: %s.", room.code, "won" if room.you and room.you.seat in room.outcome.winners else "lost")


async def play_on(client: Client, bot: Bot, game: str, most: int) -> None:
    """Take up this player's unfinished games, and queue for another whenever it has fewer than `most`."""
    playing: dict[str, asyncio.Task[None]] = {}

    async def play(code: str, room: Room | None) -> None:
        try:
            await play_room(room or await client.join(code), bot)
        except DuckhallError as error:
            log.error("%s: given up. %s", code, plain(str(error)))
        finally:
            del playing[code]

    def begin(code: str, room: Room | None = None) -> None:
        if code not in playing:
            playing[code] = asyncio.create_task(play(code, room))

    try:
        for code in client.rooms:
            begin(code)
        while True:
            while len(playing) >= most:
                await asyncio.wait(playing.values(), return_when=asyncio.FIRST_COMPLETED)
            try:
                room = await client.quick(game)
            except Refused as refusal:
                if refusal.code is not Code.LIMIT_REACHED:
                    raise
                await asyncio.sleep(FULL_SECONDS)
                continue
            begin(room.code, room)
            while room.view is None and room.code in playing:
                await asyncio.sleep(POLL_SECONDS)
    finally:
        for task in playing.values():
            task.cancel()
        await asyncio.gather(*playing.values(), return_exceptions=True)
