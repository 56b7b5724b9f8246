"""What a host chooses, as each worker needs it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from pathlib import Path

type Network = IPv4Network | IPv6Network

_PORT = re.compile(r":\d+$")
_HOP = re.compile(r"\[(.*)\](?::\d+)?|([^:]*):\d+")
"""An address in brackets, or with a port, as some proxies write it."""


@dataclass(frozen=True)
class Settings:
    redis: str
    public_url: str
    quests: Path | None
    no_rate_limits: bool
    allow_origin: tuple[str, ...]
    trust_proxy: tuple[Network, ...]
    quick_seconds: float
    log_level: str
    local_only: bool = False
    game: tuple[Path, ...] = ()
    """Files with games that are not installed."""

    def allows_origin(self, origin: str, host: str) -> bool:
        """Whether a page from `origin` may open a socket to `host`, which is the request's Host header.

        Proxies often drop the port from that header. If it has none, the page's port is not compared.
        """
        origin = _canonical(origin)
        own = {_canonical(f"{scheme}://{host}") for scheme in ("http", "https")}
        named = {_canonical(url) for url in (self.public_url, *self.allow_origin) if url}
        portless = not _PORT.search(host) and _PORT.sub("", origin) in own
        return portless or origin in own | named or "*" in self.allow_origin

    def trusts(self, peer: str) -> bool:
        """Whether this peer's X-Forwarded-For is believed."""
        return any(_address(peer) in proxy for proxy in self.trust_proxy)

    def client_address(self, peer: str, forwarded_for: list[str]) -> str:
        """Whom a request counts against: the nearest hop that is not our proxy, or its /64 in IPv6."""
        hops = [hop.strip() for header in forwarded_for for hop in header.split(",")]
        address = _address(peer)
        with suppress(ValueError):
            while hops and self.trusts(str(address)):
                address = _address(hops.pop())
        return str(address if address.version == 4 else IPv6Network((int(address), 64), strict=False))


def _canonical(url: str) -> str:
    """A URL's origin as a browser writes it: in lower case, with no path and no default port."""
    scheme, _, rest = url.strip().lower().partition("://")
    host = rest.partition("/")[0].removesuffix(":443" if scheme == "https" else ":80")
    return f"{scheme}://{host}"


def _address(hop: str) -> IPv4Address | IPv6Address:
    found = _HOP.fullmatch(hop)
    address = ip_address((found[1] or found[2] or "") if found else hop)
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
