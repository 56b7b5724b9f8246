"""Background tasks that end with the server."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

import structlog

RESTART_SECONDS = 0.5

log = structlog.get_logger()


class Tasks:
    """Holds running tasks, so that none is garbage collected and none fails in silence."""

    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def spawn[T](self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._on_done)
        return task

    def supervise(self, name: str, work: Callable[[], Awaitable[None]]) -> None:
        """Run `work` until it returns, starting it again whenever it raises."""

        async def keep_running() -> None:
            while True:
                try:
                    return await work()
                except Exception:
                    log.exception("task_restarted", task=name)
                    await asyncio.sleep(RESTART_SECONDS)

        self.spawn(keep_running())

    def cancel(self) -> None:
        for task in self._running:
            task.cancel()

    def _on_done(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("task_failed", exc_info=error)
