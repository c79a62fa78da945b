"""How long derivation takes, apart from the wait at the batch gate."""

from functools import cached_property
from itertools import pairwise

from ..records import Record
from .audit import Audit

_EDGES = {"1 s": 1, "5 s": 5, "15 s": 15, "1 min": 60, "5 min": 300, "30 min": 1800}
PERCENTILES = ("p50", "p95", "max")


class Latency(Record):
    """Each list holds seconds at the PERCENTILES."""

    workspace: str | None
    speaker: str | None
    bucket: int | None
    batches: int
    total: list[float]
    gate: list[float]
    work: list[float]
    slowest: int


class Latencies(Record):
    rows: list[Latency]

    def of(self, workspace: str | None = None, speaker: str | None = None) -> Latency | None:
        return self._by_speaker.get((workspace, speaker))

    @cached_property
    def _by_speaker(self) -> dict[tuple[str | None, str | None], Latency]:
        return {(row.workspace, row.speaker): row for row in self.rows if row.bucket is None}

    @property
    def histogram(self) -> dict[str, int]:
        """Batches by the time they took once the gate had opened."""
        edges = list(_EDGES)
        labels = [f"under {edges[0]}", *map(" to ".join, pairwise(edges)), f"over {edges[-1]}"]
        batches = {row.bucket: row.batches for row in self.rows}
        return {label: batches.get(bucket, 0) for bucket, label in enumerate(labels)}


def measure_latency(audit: Audit) -> Latencies:
    thresholds = audit.settings.thresholds
    gate, max_age = thresholds.batch_tokens, thresholds.batch_max_age_seconds
    values = {"flush": thresholds.flush_enabled or not gate, "gate": gate, "max_age": max_age}
    rows = audit.db.stream("pipeline/latency", Latency, **values, edges=[*_EDGES.values()])
    return Latencies([*rows])
