"""A server's address, however it was typed, the proxy on the way to it, and plain HTTP requests to it."""

import re
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import msgspec

from duckhall.protocol import DuckhallError, Refused
from duckhall.protocol.messages import Error

DEFAULT_URL = "ws://localhost:8000"


class Unreachable(DuckhallError):
    """There is no Duckhall server at the address, or the client has been closed."""


@dataclass(frozen=True)
class Address:
    secure: bool
    place: str
    """The host, the port, and any path that the server sits under."""

    @classmethod
    def parse(cls, url: str) -> Self:
        """From `ws://`, `http://`, their secure forms, a bare `host:port`, or an invite link."""
        try:
            parts = urlsplit(url.strip() if "://" in url else f"ws://{url.strip()}")
            valid = parts.scheme in ("ws", "wss", "http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise Unreachable(f"{url!r} is not a server's address, such as {DEFAULT_URL}.")
        return cls(
            parts.scheme in ("wss", "https"), parts.netloc + parts.path.rstrip("/").removesuffix("/ws")
        )

    @property
    def http(self) -> str:
        return f"{'https' if self.secure else 'http'}://{self.place}"

    @property
    def socket(self) -> str:
        return f"{'wss' if self.secure else 'ws'}://{self.place}/ws"

    @property
    def host(self) -> str:
        return urlsplit(self.http).hostname or ""

    @property
    def local(self) -> bool:
        """Whether it is this machine."""
        return self.host in ("localhost", "::1", "0.0.0.0") or self.host.startswith("127.")

    @property
    def private(self) -> bool:
        """Whether it is this machine or its own network, which a proxy to the internet cannot reach."""
        try:
            return not ip_address(self.host).is_global
        except ValueError:
            return "." not in self.host or self.host.endswith((".localhost", ".local", ".lan", ".home.arpa"))

    @property
    def proxy(self) -> str | None:
        """The URL of the system's proxy for this address. The socket and HTTP requests both use it."""
        if self.private or proxy_bypass(urlsplit(self.http).netloc):
            return None
        proxies = getproxies()
        for kind in ("https", "all", "socks") if self.secure else ("http", "https", "all", "socks"):
            if url := proxies.get(kind):
                scheme, _, place = url.strip().rpartition("://")
                # GNOME writes socks://, and macOS gives its SOCKS proxy as http://.
                return f"{'socks5h' if 'socks' in (kind, scheme) else scheme or 'http'}://{place}"
        return None

    def unreachable(self, cause: object) -> Unreachable:
        """The error for a failed attempt. It names the proxy, if there is one, but never its password."""
        if not (proxy := self.proxy):
            return Unreachable(
                f"No Duckhall server answers at {self.http}. Is `duckhall serve` running? ({cause})"
            )
        shown = re.sub("//.*@", "//", proxy)
        return Unreachable(
            f"No Duckhall server answers at {self.http} through the proxy {shown}. "
            f"To go around the proxy, add {self.host} to NO_PROXY. ({str(cause).replace(proxy, shown)})"
        )

    async def get(self, path: str) -> bytes:
        """The body of the reply to a GET, or `Refused` with the server's error."""
        import httpx2  # slow to import, and most programs never need it

        try:
            transport = httpx2.AsyncHTTPTransport(proxy=self.proxy)
            async with httpx2.AsyncClient(transport=transport, timeout=30, follow_redirects=True) as client:
                reply = await client.get(self.http + path)
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
            raise self.unreachable(str(error) or type(error).__name__) from None
        if reply.is_success:
            return reply.content
        try:
            refusal = msgspec.json.decode(reply.content, type=Error)
        except msgspec.DecodeError:
            raise self.unreachable(f"HTTP {reply.status_code} {reply.reason_phrase}") from None
        raise Refused(refusal.code, refusal.message)
