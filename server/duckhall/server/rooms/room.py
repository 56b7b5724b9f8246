"""A room on this server. It connects the commit loop to the audience, timer, presence and chat."""

import asyncio
from collections.abc import Collection

import structlog

from duckhall.protocol import Code, Refused
from duckhall.protocol.messages import Error, Ok
from duckhall.protocol.requests import Act

from ..storage.steps import seal
from ..storage.store import ARRIVED, MOVED, SPOKE, Store
from . import seating
from .broadcast import Audience, Client, Follower
from .chat import Chat
from .clock import Clock
from .commits import CommitLoop, Job
from .presence import PresenceTracker
from .services import Services
from .state import RoomState
from .timer import Timer

BACKLOG_SLICE = 20
"""How many steps of a backlog are folded before other work gets a turn."""

log = structlog.get_logger()


class Move(Job):
    """A player's act. It needs no task: it runs from the socket's callback to Redis's."""

    __slots__ = ("answered", "client", "request")

    def __init__(self, client: Client, request: Act) -> None:
        self.client = client
        self.request = request
        self.answered = False

    def decide(self, state: RoomState, now: float) -> None:
        seating.act(state, self.client.player, self.request, now)

    def done(self, refusal: Refused | None) -> None:
        if refusal:
            self.client.refuse(self.request.id, refusal)
        elif not self.answered:
            self.client.send(Ok(self.request.id, self.request.room))


class _NotifyNewPeers(Job):
    """Tells servers that are new to the room to read it, once any commit sent without them has landed."""

    def __init__(self, store: Store, code: str, peers: list[bytes]) -> None:
        self._store = store
        self._code = code
        self._peers = peers

    def done(self, refusal: Refused | None) -> None:
        for notice in (MOVED, SPOKE):
            self._store.notify(notice, self._code.encode(), self._peers)


class Room:
    def __init__(self, code: str, services: Services) -> None:
        self.code = code
        self.peers: Collection[bytes] = ()
        """The channels of the other servers in this room."""
        self.over = False
        self._prompt = 0
        self._awaited: Collection[int] = ()
        """With `over`, these are as committed, while the state may be a step ahead."""
        self._leading = False
        """This server committed the last step."""
        self._services = services
        self.used = True
        self.audience = Audience()
        self.commits = CommitLoop(code, services.games, services.store, self, Clock())
        self.timer = Timer(self.commits, services)
        self.chat = Chat(code, services.store, self.audience)
        self.presence = PresenceTracker(code, services.store, self.audience, self._on_peers)

    @property
    def idle(self) -> bool:
        return not self.audience and self.commits.idle and self.presence.idle and self.timer.idle

    def admit(
        self, client: Client, id: str, playing: bool, after: int | None = None, mark: str | None = None
    ) -> None:
        """Answer a request to enter, and bring the client up to date. Call it only from a job."""
        state, seq = self.commits.state, self.commits.seq
        if not self.audience:
            self.timer.resume(state, grace=not self._leading)
        follower = self.audience[client] = Follower(client, playing)
        follower.find_seat(state.table)
        waiting = self.timer.waiting(state)
        reset = after is not None and (
            after > seq or (mark is not None and mark.encode() != state.mark(after))
        )
        client.send(Ok(id, self.code, reset, seq, waiting))
        if after is None or reset or after >= seq - 1:
            follower.live = True
            if after != seq or reset:
                follower.send_update(state, waiting, first=True)
        else:
            self._services.tasks.spawn(self._send_backlog(follower, after))
        for line in self.chat.lines:
            client.write(line)
        self._announce(changed=True)
        self.timer.schedule(state)

    async def _send_backlog(self, follower: Follower, after: int) -> None:
        """Fold the log again for one follower, as fast as its socket drains, until it has caught up."""
        commits, client = self.commits, follower.client
        past = RoomState(self.code, self._services.games)
        while self.audience.get(client) is follower and not follower.live:
            seq = len(past.entries)
            if seq == commits.seq:
                follower.live = True
                return
            entry = commits.state.entries[seq]
            past.fold(entry, past.decode(entry))
            if seq >= after:
                answered = follower.seat in past.movers and follower.seat not in self._awaited
                settled = past.prompt < self._prompt or answered
                follower.send_update(past, None if settled else self.timer.waiting(past), first=seq == after)
                await client.drained()
            if seq % BACKLOG_SLICE == BACKLOG_SLICE - 1:
                await asyncio.sleep(0)

    def release(self, client: Client) -> None:
        """Stop sending to a client."""
        del self.audience[client]
        client.unfollow(self.code)
        self.presence.announce(changed=True)
        if not self.audience:
            self._set_leading(False)
            self.timer.pause()

    def close(self) -> None:
        """Break the cycles, so that the memory is freed now and not at the next full collection."""
        del self.commits, self.timer, self.presence

    def on_notice(self, notice: bytes) -> None:
        """Take another server's hint that something has changed."""
        if notice == SPOKE:
            self.chat.refresh()
        else:
            self.commits.catch_up()
        if notice == ARRIVED:
            self.presence.announce()

    def refresh(self) -> None:
        """Read all that notices would have told, and renew this server's entries."""
        self.commits.catch_up()
        self._announce()
        if self.peers:
            self.chat.refresh()

    # What the commit loop calls.

    def committed(self, job: Job) -> None:
        state = self.commits.state
        if not self._leading:
            self._set_leading(True)
        self._services.metrics.unreported_steps += 1
        waiting = self.timer.waiting(state)
        if type(job) is Move:
            job.answered = self.audience.broadcast(state, waiting, job.client, job.request.id)
        else:
            self.audience.broadcast(state, waiting)
        self._after_step(state)
        if not self.audience and self.commits.seq > 1:  # the peers are unknown, so none was notified
            self.presence.announce(changed=True)
        if self.over or state.last.table:
            self._update_indexes(state)

    def learned(self, open: bool) -> None:
        state = self.commits.state
        self._set_leading(False)
        self.audience.broadcast(state, self.timer.waiting(state) if open else None)
        self._after_step(state)

    def replaced(self) -> None:
        state = self.commits.state
        self._set_leading(False)
        self.timer.pause()
        if not state.entries:
            for client in list(self.audience):
                client.send(Error(Code.NO_SUCH_ROOM, f"Room {self.code} no longer exists.", room=self.code))
                self.release(client)
        elif self.audience:
            self.timer.resume(state, grace=True)
            for follower in self.audience.values():
                follower.live = True
                follower.send_update(state, self.timer.waiting(state), first=True, reset=True)
        self._after_step(state)

    def _after_step(self, state: RoomState) -> None:
        self.over, self._prompt, self._awaited = state.over, state.prompt, state.movers
        self.timer.schedule(state)

    def _set_leading(self, leading: bool) -> None:
        self._leading = leading
        self.timer.conditions.deferring = bool(self.peers) and not leading

    def _announce(self, changed: bool = False) -> None:
        self.presence.announce(changed)
        if self.commits.state.listed:
            self._services.store.advertise(self.code)

    def _on_peers(self, peers: list[bytes], arrived: bool) -> None:
        if arrived:  # until now, no one knew to notify this server
            self.commits.catch_up()
            self.chat.refresh()
        new = [peer for peer in peers if peer not in self.peers]
        self.peers = peers
        self._set_leading(self._leading)
        if new:
            self.commits.submit(_NotifyNewPeers(self._services.store, self.code, new))

    def _update_indexes(self, state: RoomState) -> None:
        """Bring the indexes into line with the last step. If this is lost, their next reader does it."""
        store, step = self._services.store, state.last
        if state.listed:
            store.advertise(self.code)
        elif step.content and state.table.public:
            store.withdraw(self.code)
        if step.removed:
            store.forget(step.removed, self.code)
            self.presence.announce(changed=True)
        if self.over and step.facts is not None:
            log.info("game_over", room=self.code, game=state.table.game, steps=self.commits.seq)
            store.seal(self.code.encode(), seal(state.entries))
            for seat in state.table.seats:
                if seat.player:
                    store.forget(seat.player, self.code)
