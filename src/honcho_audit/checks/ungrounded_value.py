from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check, Tally
from honcho_audit.report import Finding, Severity
from honcho_audit.text.numbers import ungrounded_values
from honcho_audit.text.words import command, counted

CHECK = Check(
    id="ungrounded-value",
    rank=41,
    stage="deriver",
    severity=Severity.WARNING,
    finds="An observation states a number or version that is in none of the messages the deriver "
    "saw, from any speaker, the one before the batch included.",
    cost="The agent recalls a value that nobody said.",
    fix="Compare each with its messages, delete the conclusion if it is wrong, and say the right "
    "value again. If it recurs, use a stronger deriver model.",
    limits="Dates, times, peer names and integers under 100 do not count. 1,250 is 1250, 25k is "
    "25000 and 85% is 0.85; values that the messages may spell in words are not judged. A value "
    "that the deriver worked out correctly, such as a sum, is reported too.",
    heuristic=True,
)


@dataclass(frozen=True)
class Doubtful:
    id: str
    workspace: str
    session: str
    observed: str
    content: str
    created_at: datetime
    seen: str | None
    peers: list[str]


def find(audit: Audit) -> Iterator[Finding]:
    tallies: dict[str, Tally] = defaultdict(Tally)
    input_tokens = audit.settings.thresholds.batch_input_tokens
    for row in audit.db.stream("checks/ungrounded_value", Doubtful, input_tokens=input_tokens):
        names = {row.observed, *row.peers}
        if row.seen is not None and ungrounded_values(row.content, row.seen, names):
            tallies[row.workspace].add(row.id, row.content)
    for workspace, tally in sorted(tallies.items()):
        yield CHECK.finding(
            workspace,
            "observations",
            "A number that the deriver was not shown is stated in "
            f"{counted(tally.count, 'observation')}.",
            tally.count,
            evidence=tally.ids,
            quotes=map(audit.quoter.excerpt, tally.texts),
            more=command("trace", f"--id={tally.ids[0]}", workspace=workspace),
        )
