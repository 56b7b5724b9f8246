"""Every limit, each set above real use. docs/limits.md tells what happens at each."""

import sys
from collections import Counter
from time import monotonic

from duckhall.protocol import Code, Refused

UNSENT_BYTES = 1024 * 1024
WAITING_REQUESTS = 1000
REQUEST_UNIT_BYTES = 128
"""A request counts as one more for each time that it holds this many bytes."""
HELLO_SECONDS = 10
SILENT_SECONDS = 120
MESSAGE_WINDOW = 0.2
HEAD_BYTES = 64 * 1024
PIPELINED_REQUESTS = 8
STALL_SECONDS = 10
MIB = 2**20


class Allowance:
    """A burst for each key, which refills at a steady rate."""

    def __init__(self, what: str, burst: int, per_second: float) -> None:
        self._refusal = f"Too many {what}. Try again in a moment."
        self._interval = 1 / per_second
        self._depth = (burst - 1) * self._interval
        self._full_at: dict[str, float] = {}

    def check(self, key: str) -> None:
        if self._full_at.get(key, 0) - monotonic() > self._depth:
            raise Refused(Code.RATE_LIMITED, self._refusal)

    def spend(self, key: str) -> None:
        self.check(key)
        self._full_at[key] = max(self._full_at.get(key, 0), monotonic()) + self._interval

    def sweep(self) -> None:
        now = monotonic()
        self._full_at = {key: time for key, time in self._full_at.items() if time > now}


class SharedAllowance:
    """An address's allowance. One player may take half, so a runaway client cannot shut out a whole class."""

    def __init__(self, what: str, burst: int, per_second: float) -> None:
        self._addresses = Allowance(f"{what} from your address", burst, per_second)
        self._players = Allowance(what, burst // 2, per_second / 2)

    def check(self, address: str, player: str) -> None:
        self._players.check(player or address)
        self._addresses.check(address)

    def spend(self, address: str, player: str) -> None:
        self.check(address, player)
        self._players.spend(player or address)
        self._addresses.spend(address)

    def sweep(self) -> None:
        self._players.sweep()
        self._addresses.sweep()


class Quota:
    """How much of something each address may hold at one time.

    With a `total` for all addresses, each is still sure of its `reserve`, so others cannot shut it out.
    """

    def __init__(self, what: str, most: int, total: int = sys.maxsize, reserve: int = 0) -> None:
        self.held = Counter[str]()
        self._refusal = f"Too many {what}. Try again in a moment."
        self._most = most
        self._free = total
        self._reserve = reserve

    def allows(self, address: str, amount: int = 1) -> bool:
        after = self.held[address] + amount
        return after <= self._most and (amount <= self._free or after <= self._reserve)

    def check(self, address: str, amount: int = 1) -> None:
        if not self.allows(address, amount):
            raise Refused(Code.RATE_LIMITED, self._refusal)

    def take(self, address: str, amount: int = 1) -> None:
        self.check(address, amount)
        self.add(address, amount)

    def add(self, address: str, amount: int = 1) -> None:
        """Count it even if that passes the limit."""
        self._free -= amount
        self.held[address] += amount
        if not self.held[address]:
            del self.held[address]

    def release(self, address: str, amount: int = 1) -> None:
        self.add(address, -amount)


class Limits:
    """The limits that `--no-rate-limits` lifts. Each server process counts for itself."""

    def __init__(self, enforced: bool) -> None:
        def most(count: int) -> int:
            return count if enforced else sys.maxsize

        self.messages_per_window = most(100)
        self.sockets_per_player = most(30)
        self.http_per_address = most(256)
        self.http_connections = most(2048)
        self.rooms_per_player = most(100)
        self.rooms_per_socket = most(200)
        self.table_changes = most(1000)
        self.spectators = most(2000)
        self.sockets = Quota("sockets from your address", most(300))
        self.followed = Quota("rooms followed from your address", most(3000))
        self.unsent_bytes = Quota("unread messages", most(32 * MIB))
        self.spools = Quota("uploads and downloads from your address", most(128))
        self.spooled_bytes = Quota("large uploads and downloads", most(96 * MIB), most(512 * MIB), 8 * MIB)
        self.connections = Allowance("new connections from your address", most(600), 20)
        self.new_rooms = SharedAllowance("new rooms", most(600), 4)
        self.lookups = SharedAllowance("joins, listings and downloads", most(1000), 50)
        self.guesses = SharedAllowance("wrong room codes", most(60), 0.5)
        self.sittings = SharedAllowance("seats taken in this room", most(120), 0.5)
        self.listings = SharedAllowance("public rooms", most(160), 8)
        self.invitations = Allowance("invitations to that bot from your address", most(30), 1 / 30)
        self.replays = Allowance("replays from your address", most(60), 0.5)
        self.links = SharedAllowance("link codes and sign-outs", most(120), 0.2)
        self.wrong_links = most(20)
        self.renames = SharedAllowance("changes of name", most(120), 0.1)
        self.chat = Allowance("chat messages", most(10), 1)
        self.chat_by_address = Allowance("chat messages from your address", most(300), 15)

    def sweep(self) -> None:
        for limit in vars(self).values():
            if isinstance(limit, Allowance | SharedAllowance):
                limit.sweep()
