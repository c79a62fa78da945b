import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check, Tally
from honcho_audit.report import Finding, Severity
from honcho_audit.text.words import command, counted

CHECK = Check(
    id="summary-corrupt",
    rank=43,
    stage="deriver",
    severity=Severity.WARNING,
    finds="A session summary that loops, or that holds the model's own reasoning.",
    cost="Clients put the summary into every turn, and the next summary builds on it.",
    fix="Start a new session or clone this one, since no route removes a summary. Use a summary "
    "model that does not loop, with its reasoning output turned off.",
    limits="A loop has at least 60 words, of whose runs of four fewer than 35% are distinct. "
    "Length alone is no fault, nor is a tag that is only mentioned.",
    heuristic=True,
)
_TAG = "think|thinking|reasoning|thought"
_REASONING = re.compile(
    rf"\A\s*<(?:{_TAG})>(?! tag)"
    rf"|(?<![`'\"])</(?:{_TAG})>(?![`'\"]|\s*(?:tag|token|marker|block|태그))"
    r"|<\|channel\|>analysis"
)
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\s\u3040-\u9fff]+")
FEWEST_WORDS = 60
DISTINCT_SHARE = 0.35


@dataclass(frozen=True)
class Summary:
    workspace: str
    session: str
    content: str


def loops(text: str) -> bool:
    words = _WORD.findall(text)
    runs = set(zip(words, words[1:], words[2:], words[3:], strict=False))
    return len(words) >= FEWEST_WORDS and len(runs) < DISTINCT_SHARE * len(words)


def find(audit: Audit) -> Iterator[Finding]:
    tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
    for row in audit.db.stream("checks/summaries", Summary):
        if _REASONING.search(row.content):
            tallies[row.workspace, "leaked reasoning"].add(row.session, row.content)
        elif loops(row.content):
            tallies[row.workspace, "looping text"].add(row.session, row.content)
    for (workspace, fault), tally in tallies.items():
        search = ["grep", "--in=summaries", f"--session={tally.ids[0]}", "--full", "--regex", "^"]
        yield CHECK.finding(
            workspace,
            fault,
            f"Found {fault} in {counted(tally.count, 'summary', 'summaries')}.",
            tally.count,
            evidence=tally.ids,
            quotes=map(audit.quoter.excerpt, tally.texts),
            more=command(*search, workspace=workspace),
        )
