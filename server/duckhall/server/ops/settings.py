"""What a host chooses, as each worker needs it."""

from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address
from pathlib import Path
from urllib.parse import urlsplit

type Network = IPv4Network | IPv6Network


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

    def allows_origin(self, origin: str, host: str) -> bool:
        """Whether a page from `origin` may open a socket to `host`."""
        public = urlsplit(self.public_url)
        allowed = (
            f"http://{host}",
            f"https://{host}",
            f"{public.scheme}://{public.netloc}",
            *self.allow_origin,
        )
        return "*" in allowed or origin.lower() in (one.lower().rstrip("/") for one in allowed)

    def client_address(self, peer: str, forwarded_for: list[str]) -> str:
        """Whom a request counts against: the nearest hop that is not our proxy, or its /64 in IPv6."""
        hops = [hop.strip() for header in forwarded_for for hop in header.split(",")]
        address = ip_address(peer)
        while True:
            if isinstance(address, IPv6Address):
                address = address.ipv4_mapped or address
            if not (hops and any(address in proxy for proxy in self.trust_proxy)):
                break
            try:
                address = ip_address(hops.pop())
            except ValueError:
                break
        return str(address if address.version == 4 else IPv6Network((int(address), 64), strict=False))
