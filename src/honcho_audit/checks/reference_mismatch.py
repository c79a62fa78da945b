from collections import defaultdict
from collections.abc import Iterator

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check, Skipped
from honcho_audit.honcho.comparison import Difference
from honcho_audit.honcho.routing import sessions_of
from honcho_audit.report import Finding, Severity
from honcho_audit.text.words import command, listed, named

CHECK = Check(
    id="reference-mismatch",
    rank=11,
    stage="drawer",
    severity=Severity.WARNING,
    finds="An agent lacks the observe_others that the reference agent has.",
    cost="The agent forms no view of its user there, so asking it about the user finds nothing.",
    fix="Set observe_others for the agent in each session; `audit config` prints the call. It "
    "applies to new messages only.",
    limits="An error for an agent named with --agent, a warning for one whose role is inferred. "
    "Sessions with a single member are not compared.",
    cause="split",
)


def find(audit: Audit) -> Iterator[Finding]:
    comparison = audit.comparison
    if not comparison.compared:
        reasons = sorted(set(comparison.not_compared.values())) or ["there are no sessions"]
        raise Skipped(f"nothing was compared: {listed(reasons, 2)}")
    lacking: dict[tuple[str, str], list[Difference]] = defaultdict(list)
    for difference in comparison.differences:
        if difference.severity != Severity.INFO:
            lacking[difference.room.workspace, difference.member.peer].append(difference)
    for (workspace, agent), differences in lacking.items():
        first, sessions = differences[0], sessions_of([d.room for d in differences])
        inferred = " Its role as an agent is inferred." if first.role.basis == "inferred" else ""
        yield CHECK.finding(
            workspace,
            agent,
            f"{agent} lacks observe_others in {named('session', sessions)}, which the reference "
            f"agent {first.standard.peer} has.{inferred}",
            len(sessions),
            severity=first.severity,
            evidence=sessions,
            more=command("config", workspace=workspace),
        )
