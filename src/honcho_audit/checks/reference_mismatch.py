from ..analysis import Audit, comparison_of
from ..findings import ROUTING, Check, Found, Unchecked, of_kind, rows_named
from ..honcho import Repair, merged, sessions_of
from ..present.sentences.gaps import not_compared
from ..records import grouped
from ..states import Severity, Stage
from ..text import listed, named

CHECK = Check(
    "reference-mismatch",
    11,
    Stage.DRAWER,
    Severity.WARNING,
    cause="split",
    also_in=ROUTING,
    expects="each agent observes others, as the reference agent does",
)


def find(audit: Audit) -> Found:
    comparison = comparison_of(audit)
    if not comparison.compared:
        known = {
            not_compared(why, comparison.reference) for why in comparison.not_compared.values()
        }
        reasons = sorted(known) or ["there are no sessions"]
        raise Unchecked(f"nothing was compared: {listed(reasons, 2)}")
    lacking = (d for d in comparison.differences if d.severity is not Severity.INFO)
    by_agent = grouped(
        lacking, lambda difference: (difference.group.workspace, difference.member.peer)
    )
    for (workspace, agent), differences in by_agent.items():
        first, sessions = differences[0], sessions_of([d.group for d in differences])
        inferred = " Its role as an agent is inferred." if first.role.basis == "inferred" else ""
        yield CHECK.finding(
            workspace,
            [agent],
            f"{agent} lacks observe_others in {named('session', sessions)}, which the reference "
            f"agent {first.standard.peer} has.{inferred}",
            len(sessions),
            severity=first.severity,
            rows=of_kind("session", sessions),
            extent=rows_named(sessions),
            repair=Repair(changes=merged(difference.change for difference in differences)),
            more=["config"],
        )
