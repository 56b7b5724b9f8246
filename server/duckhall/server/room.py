"""A room on this server: its journal, its audience, its clock and its company, wired together."""

import asyncio
from collections.abc import Collection
from typing import TYPE_CHECKING

import structlog

from duckhall.protocol import Code, Refused
from duckhall.protocol.messages import Error, Ok
from duckhall.protocol.requests import Act

from . import seating
from .audience import Audience, Follower
from .clock import Clock
from .company import Company
from .journal import Job, Journal
from .ledger import Ledger
from .storage.steps import seal

if TYPE_CHECKING:
    from .hall import Hall
    from .session import Session

BACKLOG_SLICE = 20
"""How many steps of a backlog are folded before other work gets a turn."""

log = structlog.get_logger()


class Move(Job):
    """A player's act. It needs no task: it runs from the socket's callback to Redis's."""

    __slots__ = ("answered", "request", "session")

    def __init__(self, session: Session, request: Act) -> None:
        self.session = session
        self.request = request
        self.answered = False

    def judge(self, ledger: Ledger) -> None:
        seating.act(ledger, self.session.player, self.request)

    def done(self, refusal: Refused | None) -> None:
        if refusal:
            self.session.refuse(self.request.id, refusal)
        elif not self.answered:
            self.session.send(Ok(self.request.id, self.request.room))


class Room:
    def __init__(self, hall: Hall, code: str) -> None:
        self.hall = hall
        self.code = code
        self.peers: Collection[bytes] = ()
        """The channels of the other servers in this room."""
        self.over = False
        self._prompt = 0
        """With `over`, this is as committed, while the ledger may be a step ahead."""
        self.used = True
        self.audience = Audience()
        self.journal = Journal(code, hall.games, hall.store, self)
        self.clock = Clock(self)
        self.company = Company(self)

    @property
    def idle(self) -> bool:
        return not self.audience and self.journal.idle and self.company.idle and self.clock.idle

    def admit(
        self, session: Session, id: str, playing: bool, after: int | None = None, mark: str | None = None
    ) -> None:
        """Answer a request to enter, and bring the socket up to date. Call it only from a job."""
        if session.closed:
            return
        ledger, seq = self.journal.ledger, self.journal.seq
        asleep = not self.audience
        follower = self.audience[session] = Follower(session, playing)
        follower.find_seat(ledger.table)
        session.follow(self)
        if asleep:
            self.clock.wake(ledger)
        waiting = self.clock.waiting(ledger)
        reset = after is not None and (
            after > seq or (mark is not None and mark.encode() != ledger.mark(after))
        )
        session.send(Ok(id, self.code, reset, seq, waiting))
        if after is None or reset or after >= seq - 1:
            follower.live = True
            if after != seq or reset:
                follower.show(ledger, waiting, first=True)
        else:
            self.hall.spawn(self._send_backlog(follower, after))
        for line in self.company.lines:
            session.write(line)
        self.renew(changed=True)
        self.clock.wind(ledger)

    def admit_from_deal(self, session: Session, id: str) -> None:
        """A player who did not name the room cannot ask for its past, and bots may have moved already."""
        ledger = self.journal.ledger
        self.admit(session, id, True, ledger.lobby_steps if ledger.match else None)

    async def _send_backlog(self, follower: Follower, after: int) -> None:
        """Fold the log again for one follower, as fast as its socket drains, until it has caught up."""
        journal, session = self.journal, follower.session
        past = Ledger(self.code, self.hall.games)
        while self.audience.get(session) is follower and not follower.live:
            seq = len(past.entries)
            if seq == journal.seq:
                follower.live = True
                return
            entry = journal.ledger.entries[seq]
            past.fold(entry, past.decode(entry))
            if seq >= after:
                settled = (past.match.step if past.match else 0) < self._prompt
                follower.show(past, None if settled else self.clock.waiting(past), first=seq == after)
                await session.drained()
            if seq % BACKLOG_SLICE == BACKLOG_SLICE - 1:
                await asyncio.sleep(0)

    def release(self, session: Session) -> None:
        del self.audience[session], session.rooms[self.code]
        self.company.announce(changed=True)
        if not self.audience:
            self.clock.sleep()

    def close(self) -> None:
        """Break the cycles, so that the memory is freed now and not at the next full collection."""
        del self.journal, self.clock, self.company

    def renew(self, changed: bool = False) -> None:
        self.company.announce(changed)
        if self.journal.ledger.listed:
            self.hall.store.advertise(self.code)

    def refresh(self) -> None:
        """Read all that notices would have told."""
        self.journal.look()
        self.renew()
        if self.peers:
            self.company.listen()

    def committed(self, job: Job) -> None:
        ledger = self.journal.ledger
        self.clock.leading = True
        self.hall.steps += 1
        waiting = self.clock.waiting(ledger)
        if type(job) is Move:
            job.answered = self.audience.tell(ledger, waiting, job.session, job.request.id)
        else:
            self.audience.tell(ledger, waiting)
        self._settle(ledger)
        if not self.audience and self.journal.seq > 1:  # the peers are unknown, so none was told
            self.company.announce(changed=True)
        if self.over or ledger.last.table:
            self._index(ledger)

    def learned(self, open: bool) -> None:
        ledger = self.journal.ledger
        self.clock.leading = False
        self.audience.tell(ledger, self.clock.waiting(ledger) if open else None)
        self._settle(ledger)

    def replaced(self) -> None:
        ledger = self.journal.ledger
        self.clock.sleep()
        if ledger.entries:
            self.clock.wake(ledger)
            for follower in self.audience.values():
                follower.live = True
                follower.show(ledger, self.clock.waiting(ledger), first=True, reset=True)
        else:
            for session in list(self.audience):
                session.send(Error(Code.NO_SUCH_ROOM, f"Room {self.code} no longer exists.", room=self.code))
                self.release(session)
        self._settle(ledger)

    def _settle(self, ledger: Ledger) -> None:
        self.over, self._prompt = ledger.over, len(ledger.match.starts) if ledger.match else 0
        self.clock.wind(ledger)

    def _index(self, ledger: Ledger) -> None:
        """Tidy the indexes. Should this be lost, whoever next reads them does it."""
        store, step = self.hall.store, ledger.last
        if ledger.listed:
            store.advertise(self.code)
        elif step.content and ledger.table.public:
            store.withdraw(self.code)
        if step.removed:
            store.forget(step.removed, self.code)
            self.company.announce(changed=True)
        if self.over and step.facts:
            log.info("game_over", room=self.code, game=ledger.table.game, steps=self.journal.seq)
            store.seal(self.code.encode(), seal(ledger.entries))
            for seat in ledger.table.seats:
                if seat.player:
                    store.forget(seat.player, self.code)
