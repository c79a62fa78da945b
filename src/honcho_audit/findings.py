"""What a check is, and what it finds."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from importlib.resources import files
from typing import Any

from .concerns import NO_REPAIR, AuditCommand, Concern, NextStep
from .honcho import Repair
from .records import Record, ScreenOnly
from .states import Action, Flow, Need, Outcome, Severity, Stage, Standing, Strength
from .text import listed

MOST_EVIDENCE = 5
MOST_QUOTES = 2
ROUTING = ("drawers", "config")


class Private(str):
    """A name for a row that is made of stored text, and so must not be guessable from a digest."""


class Extent(Record):
    """Which rows a finding is about, so that a baseline can tell it from another of its size."""

    newest: datetime | None = None
    """When the newest of them was stored."""
    rows: Sequence[Sequence[str]] = ()
    """Each with the names that it goes by. One accepted name is enough."""
    by_count: bool = True
    """Whether a higher count alone makes it worse."""


def rows_named(names: Iterable[str]) -> Extent:
    return Extent(rows=[(name,) for name in names])


NO_EXTENT = Extent()


class Finding(Concern, kw_only=True):
    """Only `quotes` may hold conversation text, so that CI formats can leave it out."""

    check: str
    severity: Severity
    subjects: Sequence[str]
    """The peers, sessions or other things at fault. An ignore matches any of them."""
    subject: str
    message: str
    count: int
    fix: str
    cost: str
    more: str
    evidence: Sequence[str]
    heuristic: bool
    cause: ScreenOnly[str]
    quotes: Sequence[str] = ()
    baseline: Standing | None = None
    ongoing: ScreenOnly[bool] = True
    """False when the fault lies wholly in the past, so that waiting changes nothing."""
    failing: ScreenOnly[bool] = False
    is_by_design: ScreenOnly[bool] = False
    """A note on what a client does as it is shipped."""
    extent: ScreenOnly[Extent] = NO_EXTENT
    doubted_observations: ScreenOnly[Collection[str]] = ()
    """All that may be wrong, which no repair copies."""
    doubted_messages: ScreenOnly[Collection[int]] = ()
    """Likewise for what was drawn from these."""

    @property
    def name(self) -> str:
        return self.check

    @property
    def repair(self) -> Repair:
        return self.next_step.repair

    @property
    def is_fault(self) -> bool:
        return self.severity is not Severity.INFO


Findings = Sequence[Finding]
Found = Iterator[Finding]


class Skipped(Exception):
    """The check does not apply, for the reason given."""


class Unchecked(Skipped):
    """The check applies and lacks what it needs, which limits the verdict."""


class Partial(Exception):
    """Raised after the findings: the check read only some of its rows, and says how many."""


class CheckResult(Record):
    id: str
    outcome: Outcome
    reason: str | None = None
    limits_verdict: ScreenOnly[bool] = False

    @property
    def ran(self) -> bool:
        return self.outcome in (Outcome.PASSED, Outcome.FOUND, Outcome.PARTIAL)

    @property
    def read_all(self) -> bool:
        """Only then does a finding that it lacks count as gone."""
        return self.ran and not self.limits_verdict


class Description(Record):
    finds: str
    cost: str
    fix: str
    limits: str


@cache
def describe(check_id: str) -> Description:
    """The first four sections of docs/checks/ID.md, which is shipped with the package."""
    page = files("honcho_audit.check_pages").joinpath(f"{check_id}.md").read_text(encoding="utf-8")
    return Description(*(" ".join(text.split()) for text in re.split("(?m)^#.*", page)[1:5]))


class Check(Record):
    id: str
    rank: ScreenOnly[int]
    """Causes rank before their symptoms."""
    stage: Stage
    severity: Severity
    heuristic: bool = False
    expects: ScreenOnly[str] = ""
    """What holds when it passes, for `audit why`."""
    cause: ScreenOnly[str] = ""
    """Findings of one workspace with the same cause are shown together."""
    command: ScreenOnly[str] = "check"
    also_in: ScreenOnly[Sequence[str]] = ()
    needs: ScreenOnly[Sequence[Need]] = ()
    """It is skipped without one of these inputs, and sees no vectors that it does not name."""
    relies_on: ScreenOnly[Sequence["Check"]] = ()
    """The checks whose findings it reads."""
    flow: ScreenOnly[Flow | None] = None
    """The state of the pipeline while this fault goes on. `pipeline` runs such a check."""

    def runs_in(self, name: str) -> bool:
        return name in (self.command, *self.also_in, self.flow and "pipeline")

    def finding(
        self,
        workspace: str | None,
        subjects: Sequence[str],
        message: str,
        count: int = 1,
        *,
        more: Sequence[str] | AuditCommand,
        rows: Iterable[tuple[str, str]] = (),
        fix: str = "",
        keys: Sequence[str] = (),
        repair: Repair = NO_REPAIR,
        severity: Severity | None = None,
        heuristic: bool | None = None,
        cost: str = "",
        **details: Any,
    ) -> Finding:
        """`more` is a command, or its words without -w. `rows` are (kind, name or id)."""
        evidence, description = list(dict.fromkeys(rows))[:MOST_EVIDENCE], describe(self.id)
        names = tuple(dict.fromkeys(name for _, name in evidence))
        kinds = {kind: tuple(name for k, name in evidence if k == kind) for kind, _ in evidence}
        command = more if isinstance(more, AuditCommand) else AuditCommand(more, workspace)
        severity = severity or self.severity
        heuristic = self.heuristic if heuristic is None else heuristic
        return Finding(
            check=self.id,
            severity=severity,
            workspace=workspace,
            subjects=subjects,
            subject=listed(subjects),
            message=message,
            count=count,
            fix=fix or description.fix,
            cost=cost or description.cost,
            more=str(command),
            # One tuple serves both where it can, since each user may have a finding.
            evidence=next((same for same in kinds.values() if same == names), names),
            heuristic=heuristic,
            cause=self.cause,
            keys=keys or subjects,
            rows=kinds,
            strength=_strength(severity, heuristic=heuristic),
            next_step=NextStep(Action.LOOK, command, repair=repair),
            **details,
        )

    def result(self, findings: Findings = (), failure: str | None = None) -> CheckResult:
        outcome = Outcome.FOUND if findings else Outcome.PASSED
        return CheckResult(self.id, Outcome.ERRORED if failure else outcome, failure)


def _strength(severity: Severity, *, heuristic: bool) -> Strength:
    if not heuristic:
        return Strength.PROVEN
    return Strength.POSSIBLE if severity is Severity.INFO else Strength.LIKELY


def of_kind(kind: str, names: Iterable[str]) -> list[tuple[str, str]]:
    return [(kind, name) for name in names]


@dataclass
class Tally:
    """Counts a stream of rows, keeping the text of only the first few."""

    count: int = 0
    ids: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)

    def add(self, row_id: str, text: str) -> None:
        self.count += 1
        self.ids.append(row_id)
        self.texts = [*self.texts, text][:MOST_QUOTES]
