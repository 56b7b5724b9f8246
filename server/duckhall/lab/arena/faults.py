"""The faults of one contest."""

from collections import Counter

from duckhall.bots.faults import VERBS, encodable
from duckhall.protocol import DuckhallError

from ..offline.failures import FAULT_LOGS, Failure, debug_command, save_log, sort_of
from ..offline.output import notice
from .contest import Contest, Fault


class Faults:
    """A count of each sort of fault, and its earliest. The order in which they arrive makes no difference."""

    def __init__(self, contest: Contest) -> None:
        self.by_bot = Counter[int]()
        self._contest = contest
        self._counts = Counter[object]()
        self._earliest: dict[object, Fault] = {}

    def add(self, fault: Fault) -> None:
        name = self._contest.bots[fault.bot]
        sort = sort_of(self._contest.entrant_of(fault.bot), fault.error)
        if sort not in self._earliest:
            notice(f"{name} {VERBS[fault.error.kind]} in game {fault.job.number}. Playing on.")
        self._earliest[sort] = min(self._earliest.get(sort, fault), fault, key=lambda one: one.job.number)
        self._counts[sort] += 1
        self.by_bot[fault.bot] += 1

    def save(self) -> list[Failure]:
        """Write the log of each sort's earliest."""
        earliest = sorted(self._earliest.items(), key=lambda item: (item[1].job.number, item[1].bot))
        return [self._failure(fault, self._counts[sort]) for sort, fault in earliest]

    def _failure(self, fault: Fault, count: int) -> Failure:
        contest, number, error = self._contest, fault.job.number, fault.error
        name = encodable(contest.bots[fault.bot])
        failure = Failure(name, error.kind, count, number, error.message, error.traceback)
        try:
            path = save_log(
                (contest.logs or FAULT_LOGS) / f"fault-{number:05}-bot-{fault.bot}.jsonl", fault.log
            )
        except DuckhallError as cause:  # the report matters more
            notice(str(cause))
            return failure
        failure.log = encodable(str(path))
        failure.debug = debug_command(
            contest.setup, path, contest.names(fault.job), fault.seat, contest.chance(number)
        )
        return failure
