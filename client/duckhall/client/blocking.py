"""The client without `await`, for scripts and notebooks. It runs the async client on a thread of its own."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Iterator
from concurrent.futures import Future
from functools import wraps
from inspect import isawaitable, ismethod
from threading import Thread
from typing import Any, Self

from duckhall.protocol import Update

from . import client as async_client
from . import room as async_room
from .address import DEFAULT_URL, Unreachable


class _Blocking:
    """An async object's attributes, and its methods as calls that wait for their results."""

    def __init__(self, target: Any, loop: asyncio.AbstractEventLoop) -> None:
        self._target = target
        self._loop = loop

    def __repr__(self) -> str:
        return repr(self._target)

    def __dir__(self) -> list[str]:
        return [name for name in {*dir(self._target), *dir(type(self))} if not name.startswith("_")]

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._target, name)
        if not ismethod(member):
            return member

        @wraps(member)
        def call(*args: Any, **kwargs: Any) -> Any:
            result = member(*args, **kwargs)
            if isinstance(result, AsyncIterator):
                return self._iterate(result)
            result = self._wait(result) if isawaitable(result) else result
            return Room(result, self._loop) if isinstance(result, async_room.Room) else result

        return call

    def _wait[T](self, awaitable: Awaitable[T]) -> T:
        work: Any = awaitable
        if self._loop.is_closed():
            work.close()
            raise Unreachable("The client has been closed.")
        future: Future[T] = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()  # after Ctrl-C, the request must not go on

    def _iterate[T](self, items: AsyncIterator[T]) -> Iterator[T]:
        async def following() -> T | None:
            return await anext(items, None)

        while (item := self._wait(following())) is not None:
            yield item


class Room(_Blocking):
    """`duckhall.client.Room`, without `await`. Iterate over it with a plain `for`."""

    def __iter__(self) -> Iterator[Update]:
        return self._iterate(aiter(self._target))


class Client(_Blocking):
    """`duckhall.client.Client`, without `await`. Close it, or use it in a `with` block."""

    def __init__(self, url: str, **options: Any) -> None:
        opened = Future[async_client.Client]()
        self._closing = asyncio.Event()

        async def stay_connected() -> None:
            self._loop = asyncio.get_running_loop()
            try:
                async with async_client.connect(url, **options) as client:
                    opened.set_result(client)
                    await self._closing.wait()
            except Exception as error:
                opened.set_exception(error)

        self._thread = Thread(target=asyncio.run, args=[stay_connected()], daemon=True)
        self._thread.start()
        self._target = opened.result()

    def close(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def connect(url: str = DEFAULT_URL, **options: Any) -> Client:
    """Connect, with the arguments of `duckhall.client.connect`. It stays connected between calls."""
    return Client(url, **options)
