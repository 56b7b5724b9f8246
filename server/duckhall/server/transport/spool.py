"""Large uploads and replies, which wait in temporary files and never in memory."""

import os
from collections.abc import AsyncIterator, Mapping
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import Self

from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from ..ops.limits import Limits

CHUNK_BYTES = 32 * 1024


class Spool:
    """A temporary file that counts against an address's quotas until its block or its response ends."""

    def __init__(self, limits: Limits, address: str) -> None:
        self.size = 0
        self._quota = limits.spooled_bytes
        self._address = address
        with ExitStack() as cleanup:
            limits.spools.take(address)
            cleanup.callback(limits.spools.release, address)
            cleanup.callback(lambda: self._quota.release(address, self.size))
            self.file = cleanup.enter_context(TemporaryFile())
            self._cleanup = cleanup.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def write(self, data: bytes) -> None:
        self._count(len(data))
        self.file.write(data)

    def recount(self) -> None:
        """Count what another process wrote."""
        self._count(os.fstat(self.file.fileno()).st_size - self.size)

    def response(self, headers: Mapping[str, str] | None = None) -> StreamingResponse:
        """The file as JSON lines, sent only as fast as it is read."""
        response = _ClosingResponse(self._chunks(), headers=headers, media_type="application/jsonl")
        response.cleanup = self._cleanup.pop_all()
        return response

    async def _chunks(self) -> AsyncIterator[bytes]:
        self.file.seek(0)
        while chunk := self.file.read(CHUNK_BYTES):
            yield chunk

    def _count(self, size: int) -> None:
        self._quota.take(self._address, size)
        self.size += size


class _ClosingResponse(StreamingResponse):
    cleanup: ExitStack

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self.cleanup:
            await super().__call__(scope, receive, send)
