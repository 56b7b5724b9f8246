"""What `/metrics` tells. Workers share their figures through a folder that their parent names."""

import os
from collections.abc import Mapping
from pathlib import Path

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
    multiprocess,
)

FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
SECONDS = (0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1, 5)
"""The buckets of each histogram."""
COMMIT_SAMPLE = 16


class Metrics:
    def __init__(self) -> None:
        own = self._own = CollectorRegistry()
        ProcessCollector(registry=own)
        self.steps = Counter("duckhall_steps", "Steps committed to Redis.", registry=own)
        self.refusals = Counter("duckhall_refusals", "Requests refused.", ["code"], registry=own)
        self.closes = Counter("duckhall_closes", "Sockets that the server ended.", ["code"], registry=own)
        self.sockets = Gauge("duckhall_sockets", "Open sockets.", registry=own, multiprocess_mode="livesum")
        self.rooms = Gauge("duckhall_rooms", "Rooms in memory.", registry=own, multiprocess_mode="livesum")
        self.queues = Gauge(
            "duckhall_queue_depth",
            "Work that is waiting.",
            ["queue"],
            registry=own,
            multiprocess_mode="livesum",
        )
        self.loop_lag = Histogram(
            "duckhall_loop_lag_seconds", "How late the event loop ran a timer.", registry=own, buckets=SECONDS
        )
        self.commit_time = Histogram(
            "duckhall_commit_seconds",
            f"The wait for Redis to store a step, for one step in {COMMIT_SAMPLE}.",
            registry=own,
            buckets=SECONDS,
        )
        self.unreported_steps = 0
        """A plain count, since a counter's lock is too slow for the path of a move."""

    def report(self, sockets: int, rooms: int, queues: Mapping[str, int]) -> None:
        self.steps.inc(self.unreported_steps)
        self.unreported_steps = 0
        self.sockets.set(sockets)
        self.rooms.set(rooms)
        for name, depth in queues.items():
            self.queues.labels(name).set(depth)

    def render(self) -> bytes:
        folder = os.environ.get(FOLDER_VARIABLE)
        if not folder:
            return generate_latest(self._own)
        for gauges in Path(folder).glob("gauge_livesum_*.db"):
            try:
                os.kill(int(gauges.stem.rpartition("_")[2]), 0)
            except ProcessLookupError:
                gauges.unlink(missing_ok=True)
        shared = CollectorRegistry()
        multiprocess.MultiProcessCollector(shared)  # type: ignore[no-untyped-call]
        return generate_latest(shared)
