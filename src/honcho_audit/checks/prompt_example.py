from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check
from honcho_audit.report import Finding, Severity, by_workspace
from honcho_audit.text.matching import byte_hints
from honcho_audit.text.words import command, counted, listed

CHECK = Check(
    id="prompt-example",
    rank=42,
    stage="deriver",
    severity=Severity.WARNING,
    finds="Examples from the deriver's prompt are stored as facts, in observations or cards.",
    cost="The agent believes things about a peer that nobody said.",
    fix="Delete those conclusions and rebuild the card. Upgrade Honcho, whose later prompts warn "
    "the model off its examples, or use a stronger model.",
    limits="These can be true, so the messages must lack the example's key words. In a card, or "
    "for messages in another script, it takes two different examples about one peer.",
    heuristic=True,
)
_NEW_YORK = r"nyc|new york|\mny\M|manhattan|brooklyn|queens|bronx|harlem|nueva york|뉴욕|纽约|нью"
_DOG = (
    r"dog|pup|\mpet|\mvet|walk|leash|bark|hound|terrier|retriever|beagle|poodle|collie|spaniel"
    r"|corgi|husky|shepherd|labrador|hund|chien|perr[oa]|cane\M|cachorro|강아지|반려견|犬|狗|собак"
)
# The claim, and the words that would make it true.
EXAMPLES = {
    r"\m25 years old|^\W*(?:\w+: )*age:? 25\M": r"\m25|twenty.?five|스물 ?다섯|\mborn\M",
    r"birthday\D{1,12}june 21": r"june|6월|\m21|birthday|생일",
    r"\mhas a dog\W*$": _DOG,
    r"\m(?:lives|lived|dog) in nyc": _NEW_YORK,
    "completed high school or equivalent": "school|college|universit|degree|graduat|학교|대학",
    "job interview at the pharmacy": "pharmac|interview|약국|면접",
    r"^alice\M": "alice|앨리스",
}
_HINTS = ("25 years", "une 21", "as a dog", "in NYC", "or equivalent", "the pharmacy")


@dataclass(frozen=True)
class Echo:
    workspace: str
    observed: str
    id: str
    content: str
    example: int
    in_latin_script: bool


def find(audit: Audit) -> Iterator[Finding]:
    by_peer: dict[tuple[str, str], list[Echo]] = defaultdict(list)
    for row in audit.db.stream(
        "checks/prompt_example",
        Echo,
        claims=list(EXAMPLES),
        grounds=list(EXAMPLES.values()),
        hints=[b"_lice %", *byte_hints(_HINTS)],
        input_tokens=audit.settings.thresholds.batch_input_tokens,
    ):
        by_peer[row.workspace, row.observed].append(row)
    echoes = [
        row
        for rows in by_peer.values()
        if len({row.example for row in rows}) > 1 or any(row.in_latin_script for row in rows)
        for row in rows
    ]
    for workspace, rows in by_workspace(echoes).items():
        peers = list(dict.fromkeys(row.observed for row in rows))
        claims = len({(row.observed, row.content) for row in rows})
        yield CHECK.finding(
            workspace,
            listed(peers),
            f"The deriver prompt's examples show in {counted(claims, 'claim')} about "
            f"{listed(peers)}, with nothing like them in the messages.",
            claims,
            key="",
            evidence=[row.id for row in rows],
            quotes=[audit.quoter.excerpt(row.content) for row in rows[:6]],
            more=command("drawers", peers[0], workspace=workspace),
        )
