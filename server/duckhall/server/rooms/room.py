"""A room on this server. It connects the commit loop to the audience, timer, presence and chat."""

import asyncio
from collections.abc import Callable, Collection
from functools import partial
from time import monotonic

import structlog

from duckhall.protocol import Code, Refused
from duckhall.protocol.messages import Error, Ok
from duckhall.protocol.requests import Act

from ..ops.metrics import COMMIT_SAMPLE
from ..storage.steps import MARK_LENGTH
from ..storage.store import ARRIVED, MOVED, SPOKE, STEPPED, Store
from . import absence, seating
from .absence import Absences
from .backlog import Backlog
from .broadcast import Audience, Client, Follower
from .chat import Chat
from .clock import Clock
from .commits import CommitLoop, Job
from .listing import Listing
from .presence import PresenceTracker
from .services import Services
from .state import RoomState
from .timer import Timer

log = structlog.get_logger()


class Move(Job):
    """A player's act. It needs no task: it runs from the socket's callback to Redis's."""

    __slots__ = ("answered", "client", "request", "weight")

    def __init__(self, client: Client, request: Act, weight: int = 1) -> None:
        self.client = client
        self.request = request
        self.weight = weight
        self.answered = False
        client.unanswered += weight

    def decide(self, state: RoomState, now: float) -> None:
        seating.act(state, self.client.player, self.request, now)

    def done(self, refusal: Refused | None) -> None:
        self.client.unanswered -= self.weight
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
        """As committed, while the state may be a step ahead."""
        self._leading = False
        """This server committed the last step."""
        self._services = services
        self._listing = Listing(services)
        self.used_at = 0.0
        self.audience = Audience()
        self.commits = CommitLoop(code, services.games, services.store, services.scheduler, self, Clock())
        self.timer = Timer(self.commits, self.audience, services)
        self.chat = Chat(self.commits, services.store, self.audience)
        self.presence = PresenceTracker(
            self.commits, services.store, self.audience, services.quick_seconds, self._on_peers
        )

    @property
    def idle(self) -> bool:
        return not self.audience and self.commits.idle and self.presence.idle and self.timer.idle

    async def seat(
        self,
        player: str,
        sit: Callable[[RoomState, float], None],
        then: Callable[[RoomState], None] | None = None,
        fresh: bool = False,
    ) -> None:
        """Commit a step that seats a player. A quick match's last seat waits for the absent to be freed."""
        absences, waiting = Absences(), False

        def decide(state: RoomState, now: float) -> None:
            nonlocal waiting
            if waiting := absence.must_wait(state, absences, player):
                absence.settle(state, absences, self._services.quick_seconds, now)
            else:
                sit(state, now)

        def seated(state: RoomState) -> None:
            if then and not waiting:
                then(state)

        await self.commits.commit(decide, seated, fresh)
        while waiting:
            absences = await self.presence.read()
            await self.commits.commit(decide, seated, fresh=True)

    def admit(
        self, client: Client, id: str, playing: bool, after: int | None = None, mark: str | None = None
    ) -> None:
        """Answer a request to enter, and bring the client up to date. Call it only from a job."""
        state, seq = self.commits.state, self.commits.seq
        if client in self.audience:
            self.audience[client].stop_backlog()
        follower = self.audience[client] = Follower(client, playing)
        follower.find_seat(state.table)
        if (follower.seat is not None) != self.timer.conditions.attended:
            self._pause_or_resume(state)
        waiting = self.timer.waiting(state)
        reset = after is not None and (
            after > seq or (mark is not None and mark.encode() != state.mark(after))
        )
        client.send(Ok(id, self.code, reset, seq, waiting))
        if after == seq and not reset:
            follower.live = True
        elif after is None or reset or after == seq - 1:
            self._go_live(follower, state, first=True)
        else:
            self._send_backlog(follower, after)
        client.write_all(self.chat.lines)
        self._announce(changed=True)
        self.timer.schedule(state)

    def _send_backlog(self, follower: Follower, after: int) -> None:
        backlog = Backlog(self._services.backlogs, self.commits, follower, after)

        async def send() -> None:
            try:
                await backlog.send(self._services.scheduler, partial(self._go_live, follower))
            except Exception:
                self._give_up_on(follower)

        follower.backlog = self._services.tasks.spawn(send())

    def _go_live(self, follower: Follower, state: RoomState, first: bool, reset: bool = False) -> None:
        """Send the latest step, and every later one as it comes."""
        follower.stop_backlog()
        try:
            follower.send_update(state, self.timer.waiting(state), first, reset)
            follower.live = True
        except Exception:
            self._give_up_on(follower)

    def _give_up_on(self, follower: Follower) -> None:
        """Tell a follower that the game cannot show itself. Its steps are safe, and others play on."""
        log.exception("update_failed", room=self.code)
        if self.audience.get(follower.client) is follower:
            message = f"The game in room {self.code} met a fault of its own. Nothing has been lost."
            follower.client.send(Error(Code.INTERNAL, message, room=self.code))
            self.release(follower.client)

    def release(self, client: Client) -> None:
        """Stop sending to a client."""
        follower = self.audience.pop(client)
        follower.stop_backlog()
        self.used_at = monotonic()
        client.unfollow(self.code)
        self.presence.announce(changed=True)
        if follower.seat is not None:
            self._pause_or_resume(self.commits.state)

    def close(self) -> None:
        """Store a game that everyone has left as compactly as a finished one, and free the memory at once."""
        if self.commits.state.match and not self.peers:
            self.commits.seal()
        del self.commits, self.timer, self.presence, self.chat

    def on_notice(self, notice: bytes, detail: bytes) -> None:
        """Take another server's hint that something has changed."""
        if notice == STEPPED:
            self.commits.take(detail[:MARK_LENGTH], detail[MARK_LENGTH:])
        elif notice == SPOKE:
            self.chat.refresh()
        else:
            self.commits.catch_up()
        if notice == ARRIVED:
            self.presence.announce()

    def refresh(self) -> None:
        """Read all that notices would have told, and renew this server's entries."""
        self.commits.catch_up()
        self._announce()
        if self.peers or self.chat.neighbours:
            self.chat.refresh()

    # What the commit loop calls.

    def committed(self, job: Job) -> None:
        state = self.commits.state
        if not self._leading:
            self._set_leading(True)
        metrics = self._services.metrics
        metrics.unreported_steps += 1
        if metrics.unreported_steps % COMMIT_SAMPLE == 1:
            metrics.commit_time.observe(self.commits.clock.now() - self.commits.decided_at)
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
        if self.audience:
            self.audience.broadcast(state, self.timer.waiting(state) if open else None)
        self._after_step(state)

    def rolled_back(self) -> None:
        self.timer.schedule(self.commits.state)

    def replaced(self) -> None:
        state = self.commits.state
        self._set_leading(False)
        self.timer.pause()
        if not state.entries:
            for client in list(self.audience):
                client.send(Error(Code.NO_SUCH_ROOM, f"Room {self.code} no longer exists.", room=self.code))
                self.release(client)
        for follower in self.audience.values():
            follower.find_seat(state.table)
        self._pause_or_resume(state)
        for follower in list(self.audience.values()):
            self._go_live(follower, state, first=True, reset=True)
        self.over = state.over
        self.timer.schedule(state)

    def _after_step(self, state: RoomState) -> None:
        if state.over and not self.over and self.audience:
            self._services.finished.add(self.code)
        self.over = state.over
        while self.audience.missed:
            self._send_backlog(self.audience.missed.pop(), self.commits.seq - 1)
        if state.last.table and self.audience:
            self._pause_or_resume(state)
            asyncio.get_running_loop().call_soon(self.presence.announce)  # once whoever sat is admitted
        self.timer.schedule(state)

    def _pause_or_resume(self, state: RoomState) -> None:
        """Run the timer only while a seated player is here."""
        attended = any(follower.seat is not None for follower in self.audience.values())
        if attended and not self.timer.conditions.attended:
            self.timer.resume(state, grace=not self._leading)
        elif self.timer.conditions.attended and not attended:
            self._set_leading(False)
            self.timer.pause()

    def _set_leading(self, leading: bool) -> None:
        self._leading = leading
        self.timer.conditions.deferring = bool(self.peers) and not leading

    def _announce(self, changed: bool = False) -> None:
        self.presence.announce(changed)
        self._listing.update(self.commits.state, self.audience)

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
        self._listing.update(state, self.audience)
        if step.removed:
            store.forget(step.removed, self.code)
            self.presence.announce(changed=True)
        if self.over and step.facts is not None:
            log.info("game_over", room=self.code, game=state.table.game, steps=self.commits.seq)
            self.commits.seal()
            self._services.settle(state)
