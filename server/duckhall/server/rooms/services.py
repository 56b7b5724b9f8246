"""What every room on a server shares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from duckhall.engine import Game

from ..ops.fairness import Scheduler
from ..ops.limits import Limits
from ..ops.metrics import Metrics
from ..ops.tasks import Tasks
from ..storage.store import Store
from .backlog import BacklogCache
from .bot_pool import BotPool
from .state import RoomState


@dataclass(frozen=True, slots=True)
class Services:
    games: Mapping[str, Game]
    store: Store
    bots: BotPool
    backlogs: BacklogCache
    scheduler: Scheduler
    limits: Limits
    tasks: Tasks
    metrics: Metrics
    quick_seconds: float
    settle: Callable[[RoomState], None]
    """Starts applying the result of a game whose last step this server has committed."""
    finished: set[str] = field(default_factory=set)
    """The codes of the rooms in memory whose game ended before an audience here."""
