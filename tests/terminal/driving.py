"""The real application on a real server, driven by keys and read from its screen."""

import asyncio
from contextlib import asynccontextmanager

from duckhall.client import connect
from duckhall.terminal.app import TerminalApp
from duckhall.terminal.entrance import Entrance, Setup

PATIENCE = 60


class Terminal:
    def __init__(self, pilot):
        self.app = pilot.app
        self.visit = pilot.app.visit
        self.press = pilot.press
        self._pilot = pilot

    @property
    def lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    async def shows(self, *any_of):
        """Wait until one of these is on the screen, and return it."""
        return await self._until(lambda text: next((one for one in any_of if one in text), None), any_of)

    async def hides(self, words):
        await self._until(lambda text: words not in text, f"no {words}")

    async def click(self, words):
        await self.shows(words)
        y, line = next((y, line) for y, line in enumerate(self.lines) if words in line)
        await self._pilot.click(offset=(line.index(words), y))

    async def _until(self, found, wanted):
        for _ in range(PATIENCE * 25):
            if result := found(self.text):
                return result
            await asyncio.sleep(0.04)
        raise AssertionError(f"Waited for {wanted!r} on:\n{self.text}")


@asynccontextmanager
async def terminal(server, entrance=None, *, name="Ada", token=None, size=(80, 24), speed=1000, **setup):
    async with connect(server.url, name=name, token=token, words=True) as client:
        entrance = entrance or Entrance(setup.pop("game", None), setup=Setup(**setup) if setup else None)
        async with TerminalApp(await entrance.enter(client, speed)).run_test(size=size) as pilot:
            yield Terminal(pilot)
