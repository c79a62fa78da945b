"""What a check is."""

from collections.abc import Iterable
from dataclasses import dataclass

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
            key=subject if key is None else key,
        )
