"""What a check is."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from honcho_audit.report import Finding, Severity

MOST_EVIDENCE = 5
MOST_QUOTES = 2


class Skipped(Exception):
    """The check does not apply, for the reason given."""


@dataclass(frozen=True)
class Check:
    id: str
    rank: int
    """Causes rank before their symptoms."""
    stage: str
    severity: Severity
    finds: str
    cost: str
    fix: str
    limits: str
    """What it assumes, and when it can be wrong."""
    heuristic: bool = False
    cause: str = ""

    def finding(
        self,
        workspace: str | None,
        subject: str,
        message: str,
        count: int,
        *,
        more: str,
        evidence: Iterable[object],
        key: str | None = None,
        fix: str = "",
        severity: Severity | None = None,
        quotes: Iterable[str] = (),
        ongoing: bool = True,
    ) -> Finding:
        return Finding(
            check=self.id,
            severity=severity or self.severity,
            workspace=workspace,
            subject=subject,
            message=message,
            count=count,
            fix=fix or self.fix,
            cost=self.cost,
            more=more,
            evidence=tuple(dict.fromkeys(map(str, evidence)))[:MOST_EVIDENCE],
            quotes=tuple(dict.fromkeys(quotes))[:MOST_QUOTES],
            heuristic=self.heuristic,
            cause=self.cause,
            ongoing=ongoing,
            key=subject if key is None else key,
        )


@dataclass
class Tally:
    """Counts a stream of rows, keeping only the first few."""

    count: int = 0
    ids: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)

    def add(self, row_id: str, text: str) -> None:
        self.count += 1
        self.ids = [*self.ids, row_id][:MOST_EVIDENCE]
        self.texts = [*self.texts, text][:MOST_QUOTES]
