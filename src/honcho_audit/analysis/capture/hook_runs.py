"""Counts and durations of the recall hooks' runs, over many transcripts."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from ...records import Record
from ...sources.stores.claude_hooks import PROMPT_HOOK
from ...sources.stores.model import HookRun
from ...states import HookEnd

_MOST_REMEMBERED = 100_000


class Durations(Record):
    runs: int
    """Those whose duration Claude Code recorded."""
    p50_seconds: float
    p95_seconds: float
    longest_seconds: float


@dataclass
class HookRuns:
    _recorded: dict[str, Counter[HookEnd]] = field(default_factory=lambda: defaultdict(Counter))
    _milliseconds: dict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    _silent: Counter[Path] = field(default_factory=Counter)
    _hooked: set[Path] = field(default_factory=set)
    _seen: set[int] = field(default_factory=set)

    def add(self, run: HookRun, project: Path) -> None:
        # A forked session copies earlier records into its new file.
        if run.record_id and (key := hash(run.record_id)) in self._seen:
            return
        if run.record_id and len(self._seen) < _MOST_REMEMBERED:
            self._seen.add(key)
        if run.outcome is None:
            self._silent[project] += 1
            return
        self._recorded[run.hook][run.outcome] += 1
        self._hooked.update([project] if run.hook == PROMPT_HOOK else [])
        if run.milliseconds is not None:
            self._milliseconds[run.hook][run.milliseconds] += 1

    @property
    def counts(self) -> dict[str, Counter[HookEnd]]:
        """A silent prompt is an empty run only in a project where the hook was ever seen."""
        counts = {hook: self._recorded[hook].copy() for hook in sorted(self._recorded)}
        for project in self._hooked:
            counts[PROMPT_HOOK][HookEnd.EMPTY] += self._silent[project]
        return counts

    @property
    def prompts_without_a_hook(self) -> int:
        return sum(n for project, n in self._silent.items() if project not in self._hooked)

    def durations(self, hook: str) -> Durations | None:
        if not (counts := self._milliseconds[hook]):
            return None
        lengths, total = sorted(counts), counts.total()
        ranks = dict(zip(lengths, accumulate(map(counts.__getitem__, lengths)), strict=True))
        at = (next(ms for ms in lengths if ranks[ms] >= share * total) for share in (0.5, 0.95, 1))
        return Durations(total, *(milliseconds / 1000 for milliseconds in at))
