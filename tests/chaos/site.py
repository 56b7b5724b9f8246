"""Three servers behind nginx on one Redis, and the ways to harm them."""

import asyncio
import os
import signal
from contextlib import AsyncExitStack, asynccontextmanager

from duckhall.lab.process import ServerProcess
from tests.rigs.nginx import NginxProcess
from tests.rigs.proxy import Proxy
from tests.rigs.redis import RedisProcess


class Site(AsyncExitStack):
    """Each fault is a context manager, which harms the site on entry and mends it on exit."""

    async def __aenter__(self):
        async with AsyncExitStack() as stack:
            self.redis = stack.enter_context(RedisProcess(appendfsync="always"))
            self.redis_links = [await stack.enter_async_context(Proxy(self.redis.port)) for _ in range(3)]
            self.servers = [
                ServerProcess(
                    "--redis", f"redis://127.0.0.1:{link.port}", "--no-rate-limits", "--quick-seconds", "2"
                )
                for link in self.redis_links
            ]
            await asyncio.gather(*(asyncio.to_thread(stack.enter_context, one) for one in self.servers))
            self.nginx = stack.enter_context(NginxProcess(*(server.port for server in self.servers)))
            self.client_links = await stack.enter_async_context(Proxy(self.nginx.port))
            # The proxies run on this loop, so the servers must be waited for in threads.
            stack.push_async_callback(self._stop_servers)
            self.push_async_exit(stack.pop_all())
        return self

    async def _stop_servers(self):
        await asyncio.gather(*(asyncio.to_thread(server.stop) for server in self.servers))

    @property
    def urls(self):
        """A third of the clients have a link that can be spoiled."""
        return f"http://127.0.0.1:{self.client_links.port}/games", self.nginx.url, self.nginx.url

    @asynccontextmanager
    async def kill_server(self, number):
        self.servers[number].kill()
        yield
        await asyncio.to_thread(self.servers[number].start)

    @asynccontextmanager
    async def drain_server(self, number):
        draining = asyncio.create_task(asyncio.to_thread(self.servers[number].stop))
        yield
        await draining
        await asyncio.to_thread(self.servers[number].start)

    @asynccontextmanager
    async def freeze_server(self, number):
        os.kill(self.servers[number].pid, signal.SIGSTOP)
        yield
        os.kill(self.servers[number].pid, signal.SIGCONT)

    @asynccontextmanager
    async def kill_redis(self, _):
        self.redis.kill()
        yield
        await asyncio.to_thread(self.redis.start)

    @asynccontextmanager
    async def freeze_redis(self, _):
        self.redis.freeze()
        yield
        self.redis.thaw()

    @asynccontextmanager
    async def kill_server_and_redis(self, number):
        async with self.kill_server(number), self.kill_redis(number):
            yield

    def cut_redis_links(self, number):
        return _cut(self.redis_links[number])

    def drop_redis_replies(self, number):
        return _mute(self.redis_links[number])

    def cut_client_links(self, _):
        return _cut(self.client_links)

    def drop_client_replies(self, _):
        return _mute(self.client_links)


@asynccontextmanager
async def _cut(proxy):
    proxy.refusing = True
    proxy.cut()
    yield
    proxy.refusing = False


@asynccontextmanager
async def _mute(proxy):
    """Requests arrive and their answers do not. The stream is then broken, so the links end cut."""
    links = list(proxy.links)
    for link in links:
        link.mute = True
    yield
    for link in links:
        link.cut()
