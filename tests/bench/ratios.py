"""Each peer's figures as multiples of ours, from one run. They are printed, and are not put in the docs."""

from .offline import PLAYERS
from .race import rate_title
from .report import table
from .servers import SERVERS

MEASURES = {"server_us": "CPU", "p50_ms": "p50", "p99_ms": "p99"}


def ratios(moves=None, memory=None, offline=None):
    """A ratio above 1 is in Duckhall's favour."""
    costs = {
        f"{title}, {rate_title(rate)}": {name: getattr(sample, field) for name, sample in samples.items()}
        for rate, samples in (moves or {}).items()
        for field, title in MEASURES.items()
    }
    costs["Memory for an idle socket"] = memory or {}
    costs["Time for an offline move"] = {name: 1 / speed for name, speed in (offline or {}).items()}
    rows = [
        [measure, SERVERS[name].title if name in SERVERS else PLAYERS[name][0], f"{cost / ours:.2f}x"]
        for measure, by_name in costs.items()
        for name, cost in by_name.items()
        if name != "duckhall" and (ours := by_name.get("duckhall", 0)) > 0
    ]
    return table(["Measure", "Peer", "Theirs over ours"], rows) if rows else ""
