"""With this folder on PYTHONPATH, a server tells of each step before Redis has it."""

import asyncio

from duckhall.server.storage.store import Store

_append = Store.append


def _tell_first(store, *arguments):
    *step, then = arguments
    asyncio.get_running_loop().call_soon(then, 1)
    _append(store, *step, lambda reply: None)


Store.append = _tell_first
