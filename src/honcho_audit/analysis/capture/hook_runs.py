"""Counts and durations of the recall hooks' runs, over many transcripts."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from ...records import Record
from ...sources.stores.claude_hooks import ANY_PROMPT, PROMPT_HOOK
from ...sources.stores.model import HookRun
from ...states import HookEnd

_MOST_REMEMBERED = 100_000
_GAVE_TEXT = (HookEnd.DELIVERED, HookEnd.CUT)


class Durations(Record):
    runs: int
    """Those whose duration Claude Code recorded."""
    p50_seconds: float
    p95_seconds: float
    longest_seconds: float


@dataclass
class Runs:
    ends: Counter[HookEnd] = field(default_factory=Counter)
    milliseconds: Counter[int] = field(default_factory=Counter)
    projects: set[Path] = field(default_factory=set)

    def add(self, end: HookEnd, milliseconds: int | None, project: Path) -> None:
        self.ends[end] += 1
        self.milliseconds.update([] if milliseconds is None else [milliseconds])
        self.projects.add(project)

    @property
    def durations(self) -> Durations | None:
        if not (counts := self.milliseconds):
            return None
        lengths, total = sorted(counts), counts.total()
        ranks = dict(zip(lengths, accumulate(map(counts.__getitem__, lengths)), strict=True))
        at = (next(ms for ms in lengths if ranks[ms] >= share * total) for share in (0.5, 0.95, 1))
        return Durations(total, *(milliseconds / 1000 for milliseconds in at))

    def and_empty(self, count: int) -> "Runs":
        return Runs(self.ends + Counter({HookEnd.EMPTY: count}), self.milliseconds, self.projects)


@dataclass
class HookRuns:
    _of_event: dict[str, Runs] = field(default_factory=lambda: defaultdict(Runs))
    _of_command: dict[tuple[str, str | None], Runs] = field(
        default_factory=lambda: defaultdict(Runs)
    )
    _prompts: Counter[Path] = field(default_factory=Counter)
    _silent: Counter[Path] = field(default_factory=Counter)
    _seen: set[int] = field(default_factory=set)

    def add(self, run: HookRun, project: Path) -> None:
        # A forked session copies earlier records into its new file.
        if run.record_id and (key := hash(run.record_id)) in self._seen:
            return
        if run.record_id and len(self._seen) < _MOST_REMEMBERED:
            self._seen.add(key)
        if run.outcome is None:
            (self._prompts if run.hook == ANY_PROMPT else self._silent)[project] += 1
            return
        for runs in (self._of_event[run.hook], self._of_command[run.hook, run.command]):
            runs.add(run.outcome, run.milliseconds, project)

    @property
    def by_event(self) -> dict[str, Runs]:
        """A silent prompt is an empty run only in a project where the hook was ever seen."""
        return {
            hook: runs.and_empty(sum(self._silent[p] for p in runs.projects if hook == PROMPT_HOOK))
            for hook, runs in sorted(self._of_event.items())
        }

    def by_command(self, hook: str) -> dict[str | None, Runs]:
        own = {name: runs for (event, name), runs in self._of_command.items() if event == hook}
        # A record without a command may be any hook's, and a hook without a name may have failed
        # under one. So these are the fewest empty runs that the records allow.
        nameless = own.get(None, Runs()).ends.total()
        misses = sum(
            n for k, r in own.items() if k for end, n in r.ends.items() if end not in _GAVE_TEXT
        )

        def unrecorded(name: str | None, runs: Runs) -> int:
            prompts = sum(self._prompts[p] for p in runs.projects if hook == PROMPT_HOOK)
            return max(0, prompts - runs.ends.total() - (nameless if name else misses))

        return {name: runs.and_empty(unrecorded(name, runs)) for name, runs in own.items()}

    @property
    def prompts_without_a_hook(self) -> int:
        hooked = self._of_event.get(PROMPT_HOOK, Runs()).projects
        return sum(count for project, count in self._silent.items() if project not in hooked)
