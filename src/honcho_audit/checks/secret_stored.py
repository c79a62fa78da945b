from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from honcho_audit.audit import Audit
from honcho_audit.checks.base import MOST_EVIDENCE, Check
from honcho_audit.report import Finding, Severity
from honcho_audit.text.credentials import HINTS, find_credentials
from honcho_audit.text.matching import byte_hints
from honcho_audit.text.words import command, listed, tallied

CHECK = Check(
    id="secret-stored",
    rank=24,
    stage="capture",
    severity=Severity.ERROR,
    finds="Credentials in messages, observations, cards, summaries or dream history.",
    cost="Any recall can repeat them, and they have gone to the model and embedding providers.",
    fix="Rotate the credential first. Then delete its conclusions and its session, rebuild the "
    "card, and have the client redact what it saves.",
    limits="Matches the shape of values, with the patterns that also mask output. Placeholders, "
    "code and plain words do not count, so a weak password can be missed.",
    heuristic=True,
)
_PUNCTUATION = ":-_='\""


@dataclass(frozen=True)
class Suspect:
    workspace: str
    place: str
    id: str
    content: str


def find(audit: Audit) -> Iterator[Finding]:
    places: dict[str, Counter[str]] = defaultdict(Counter)
    kinds: dict[str, set[str]] = defaultdict(set)
    examples: dict[str, list[tuple[bool, str]]] = defaultdict(list)
    punctuated = [hint for hint in HINTS if set(hint) & set(_PUNCTUATION)]
    for row in audit.db.stream(
        "checks/secret_stored",
        Suspect,
        punctuation=byte_hints(_PUNCTUATION),
        punctuated_hints=byte_hints(punctuated),
        plain_hints=byte_hints(sorted(set(HINTS) - set(punctuated))),
    ):
        if found := {c.kind for c in find_credentials(row.content) if c.certain}:
            places[row.workspace][row.place] += 1
            kinds[row.workspace] |= found
            example = (row.place not in ("message", "observation"), row.id)
            examples[row.workspace] = sorted([*examples[row.workspace], example])[:MOST_EVIDENCE]
    for workspace, counts in sorted(places.items()):
        has_no_id, first = examples[workspace][0]
        more = (
            ["grep", "--in=cards,summaries", "--regex", "^"]
            if has_no_id
            else ["trace", f"--id={first}"]
        )
        yield CHECK.finding(
            workspace,
            "credentials",
            f"Credentials ({listed(sorted(kinds[workspace]))}) are stored in "
            f"{tallied(dict(sorted(counts.items())))}.",
            counts.total(),
            evidence=[row_id for _, row_id in examples[workspace]],
            more=command(*more, workspace=workspace),
        )
