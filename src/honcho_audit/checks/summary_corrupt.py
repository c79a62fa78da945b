import re
from collections import defaultdict

from ..analysis import Audit
from ..findings import Check, Found, Tally, of_kind, rows_named
from ..records import Record
from ..states import Severity, Stage
from ..text import counted

CHECK = Check(
    "summary-corrupt",
    43,
    Stage.DERIVER,
    Severity.WARNING,
    heuristic=True,
    expects="a summary is plain prose",
)
_TAG = "think|thinking|reasoning|thought"
_REASONING = re.compile(
    rf"\A\s*<(?:{_TAG})>(?! tag)"
    rf"|(?<![`'\"])</(?:{_TAG})>(?![`'\"]|\s*(?:tag|token|marker|block|태그))"
    r"|<\|channel\|>analysis"
)
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_UNSPACED = re.compile(r"([\u3040-\u9fff])")
FEWEST_WORDS = 60
DISTINCT_SHARE = 0.35


class SummaryText(Record):
    workspace: str
    session: str
    content: str


def loops(text: str) -> bool:
    words = " ".join(_UNSPACED.split(text)).split()
    runs = set(zip(words, words[1:], words[2:], words[3:], strict=False))
    return len(words) >= FEWEST_WORDS and len(runs) < DISTINCT_SHARE * len(words)


def find(audit: Audit) -> Found:
    tallies: dict[tuple[str, str], Tally] = defaultdict(Tally)
    for row in audit.db.stream("checks/summaries", SummaryText):
        if _REASONING.search(row.content):
            tallies[row.workspace, "leaked reasoning"].add(row.session, row.content)
        elif loops(row.content):
            tallies[row.workspace, "looping text"].add(row.session, row.content)
    for (workspace, fault), tally in tallies.items():
        search = ["grep", "--in=summaries", f"--session={tally.ids[0]}", "--full", "--regex", "^"]
        yield CHECK.finding(
            workspace,
            [fault],
            f"Found {fault} in {counted(tally.count, 'summary', 'summaries')}.",
            tally.count,
            rows=of_kind("session", tally.ids),
            quotes=tally.texts,
            extent=rows_named(tally.ids),
            more=search,
        )
