"""What every answer has."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import field
from datetime import UTC, datetime
from typing import ClassVar, TypeVar

from ..concerns import Concern
from ..findings import CheckResult, Findings
from ..honcho import Drawer
from ..records import IfAny, Inline, Record, ScreenOnly
from ..settings.scope import Scope
from ..states import Outcome, Strength

DEFAULT_LIMIT = 50


class Cut(Record):
    """Whether --limit cut a list."""

    shown: int
    total: int
    truncated: bool


def cut(shown: Sized, total: int) -> Cut:
    return Cut(len(shown), total, len(shown) < total)


class Ignored(Record):
    check: str
    workspace: str | None
    subject: str
    count: int
    reason: str


class UnusedIgnore(Record):
    check: str
    workspace: str | None
    subject: str
    expired: bool


class Charts(Record):
    sizes: Sequence[tuple[Drawer, int]]
    """Largest first."""
    growth: Mapping[str, Sequence[tuple[datetime, int]]]
    histogram: Mapping[str, int]


class Answer(Record, kw_only=True):
    """Plain values only. The policy fills in the last three, and sifts each field of Findings."""

    about_text: ClassVar[bool] = False
    """Stored text is what the user asked to see, so an HTML report keeps it."""
    findings_can_fail: ClassVar[bool] = True

    source: str = ""
    scope: Inline[Scope] = field(default_factory=lambda: Scope(datetime.now(UTC)))
    warnings: Sequence[str] = ()
    findings: Findings = ()
    checks: Sequence[CheckResult] = ()
    guesses: ScreenOnly[Sequence[Concern]] = ()
    """Leads and caveats, which never change the exit code. They hold no stored text."""
    lists: IfAny[Mapping[str, Cut]] = None
    charts: ScreenOnly[Charts | None] = None
    missed: ScreenOnly[bool] = False
    """The command did not get what it looked for, which exits 1 like a finding."""
    checked_nothing: ScreenOnly[bool] = False
    ignored: Sequence[Ignored] = ()
    unused_ignores: IfAny[Sequence[UnusedIgnore]] = None
    exit_code: int = 3

    @property
    def concerns(self) -> list[Concern]:
        """All that may be wrong, the best founded first."""
        order = list(Strength)
        return sorted([*self.findings, *self.guesses], key=lambda c: order.index(c.strength))

    @property
    def errored(self) -> list[CheckResult]:
        return [check for check in self.checks if check.outcome is Outcome.ERRORED]


AnyAnswer = TypeVar("AnyAnswer", bound=Answer)
