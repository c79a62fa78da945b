"""What every command returns, and all that a renderer knows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, Literal, Protocol, TypeAlias, TypeVar

FORMAT_VERSION = 1

Tone: TypeAlias = Literal["plain", "good", "warn", "bad", "quiet"]
Record: TypeAlias = dict[str, Any]


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"

    @property
    def rank(self) -> int:
        """0 for the most severe."""
        return list(Severity).index(self)

    @property
    def tone(self) -> Tone:
        tones: tuple[Tone, ...] = ("bad", "warn", "quiet")
        return tones[self.rank]


@dataclass(frozen=True)
class Quote:
    """Stored text, already masked, with the spans to highlight."""

    text: str
    marks: tuple[tuple[int, int], ...] = ()

    def pieces(self) -> list[tuple[str, bool]]:
        """The text cut at its marks, each piece with whether it is highlighted."""
        edges = [0, *(edge for mark in self.marks for edge in mark), len(self.text)]
        return [(self.text[edges[i] : edges[i + 1]], i % 2 == 1) for i in range(len(edges) - 1)]


@dataclass(frozen=True)
class Finding:
    """Only `quotes` may hold conversation text, so that CI formats can leave it out."""

    check: str
    severity: Severity
    workspace: str | None
    subject: str
    message: str
    count: int
    fix: str
    cost: str = ""
    more: str = ""
    evidence: tuple[str, ...] = ()
    quotes: tuple[str, ...] = ()
    heuristic: bool = False
    cause: str = ""
    """Findings of one workspace with the same cause are shown together."""
    key: str = ""
    """With the check and the workspace, what stays the same from one run to the next."""
    ongoing: bool = True
    """False when the fault lies wholly in the past, so that waiting changes nothing."""
    baseline: Literal["new", "grown", "known"] | None = None

    def fails(self, fail_on: str) -> bool:
        if fail_on == "never" or self.baseline == "known":
            return False
        return self.severity.rank <= Severity(fail_on).rank


@dataclass(frozen=True)
class CheckResult:
    id: str
    outcome: Literal["passed", "found", "skipped", "errored"]
    reason: str | None = None


@dataclass(frozen=True)
class Bar:
    fraction: float


Cell: TypeAlias = str | int | Bar | None


@dataclass(frozen=True)
class Column:
    title: str
    right: bool = False
    detail: bool = False
    """Moves to a second line when the terminal is too narrow for it."""


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    label: str = ""
    tone: Tone = "plain"


@dataclass(frozen=True)
class Code:
    """Lines to paste into a shell, so never wrapped."""

    text: str


@dataclass(frozen=True)
class Event:
    """One row of a timeline."""

    when: str
    what: str
    who: str
    row_id: str = ""
    quote: Quote | None = None
    notes: Sequence[str] = ()
    tone: Tone = "plain"


@dataclass(frozen=True)
class FindingList:
    """Marks where the report's findings are shown."""

    brief: bool = False


Block: TypeAlias = Table | Heading | Paragraph | Code | Event | FindingList


@dataclass(frozen=True)
class HeatMap:
    workspace: str
    peers: list[str]
    cells: dict[tuple[str, str], int]
    peers_left_out: int


@dataclass(frozen=True)
class Charts:
    heat_maps: list[HeatMap]
    workspaces_left_out: int
    growth: dict[str, list[tuple[datetime, int]]]
    histogram: dict[str, int]


@dataclass
class Report:
    command: str
    headline: str
    tone: Tone = "plain"
    blocks: list[Block] = field(default_factory=list)
    data: Record = field(default_factory=dict)
    """The command's own JSON keys."""
    csv_columns: Sequence[str] = ()
    csv_rows: Sequence[Record] = ()
    findings: list[Finding] = field(default_factory=list)
    checks: list[CheckResult] = field(default_factory=list)
    missed: bool = False
    """The command did not get what it looked for, which exits 1 like a finding."""
    checked_nothing: bool = False
    as_of: datetime | None = None
    source: str = ""
    warnings: list[str] = field(default_factory=list)
    fail_on: str = "error"
    charts: Charts | None = None
    script: str | None = None
    """A shell script, which stands in for the screen."""
    about_text: bool = False
    """Stored text is what the user asked to see, so an HTML report keeps it."""

    @property
    def body(self) -> list[Block]:
        return [Code(self.script.rstrip())] if self.script else self.blocks

    @property
    def exit_code(self) -> int:
        if self.errored or self.checked_nothing:
            return 3
        return int(self.missed or any(finding.fails(self.fail_on) for finding in self.findings))

    @property
    def errored(self) -> list[CheckResult]:
        return [check for check in self.checks if check.outcome == "errored"]

    def findings_by_cause(self) -> list[list[Finding]]:
        groups: dict[object, list[Finding]] = {}
        for position, finding in enumerate(self.findings):
            if finding.baseline != "known":
                groups.setdefault((finding.workspace, finding.cause or position), []).append(
                    finding
                )
        return list(groups.values())


def cut_list(shown: int, total: int) -> Record:
    """How JSON says whether --limit cut a list."""
    return {"shown": shown, "total": total, "truncated": shown < total}


def worst_tone(findings: Sequence[Finding]) -> Tone:
    severities = {finding.severity for finding in findings}
    return next((s.tone for s in (Severity.ERROR, Severity.WARNING) if s in severities), "plain")


class _InWorkspace(Protocol):
    @property
    def workspace(self) -> str | None: ...


Placed = TypeVar("Placed", bound=_InWorkspace)


def by_workspace(rows: Iterable[Placed]) -> dict[Any, list[Placed]]:
    grouped: dict[Any, list[Placed]] = {}
    for row in rows:
        grouped.setdefault(row.workspace, []).append(row)
    return grouped
