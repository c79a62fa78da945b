from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check
from honcho_audit.pipeline.routes import observed_speakers
from honcho_audit.report import Finding, Severity, by_workspace
from honcho_audit.text.words import command, listed, minute

CHECK = Check(
    id="silent-deriver",
    rank=32,
    stage="deriver",
    severity=Severity.ERROR,
    finds="20 or more observed messages in a row, 1,000 tokens in all, yielded no observation.",
    cost="Every service looks healthy while nothing is remembered.",
    fix="Use a model that follows the JSON schema, or set structured_output_mode to json_object. "
    "Before 3.1 a failed embedding looks the same, so read the deriver's log too.",
    limits="A warning if only one speaker is affected. Runs that dedup explains are left out. A "
    "run that opens a speaker's history and has ended is a note, since observation may have been "
    "off then. Deleting many observations in a row looks the same.",
    heuristic=True,
)
FEWEST_MESSAGES = 20
FEWEST_TOKENS = 1000


@dataclass(frozen=True)
class Run:
    workspace: str
    speakers: list[str]
    messages: int
    tokens: int
    first_id: int
    last_id: int
    began_at: datetime
    examples: list[str]
    from_the_start: bool
    ended: bool


def find(audit: Audit) -> Iterator[Finding]:
    all_runs = audit.db.rows(
        "checks/silent_deriver",
        Run,
        fewest_messages=FEWEST_MESSAGES,
        fewest_tokens=FEWEST_TOKENS,
        **observed_speakers(audit),
    )
    for workspace, runs in by_workspace(all_runs).items():
        sure = [run for run in runs if not (run.from_the_start and run.ended)]
        speakers = sorted({speaker for run in sure or runs for speaker in run.speakers})
        worst = max(sure or runs, key=lambda run: (not run.ended, run.messages))
        severity = Severity.ERROR if len(speakers) > 1 else Severity.WARNING
        since = "Derivation has resumed since." if worst.ended else "Nothing was derived since."
        doubt = "" if sure else " Observation may have been off at the time."
        yield CHECK.finding(
            workspace,
            listed(speakers),
            f"{worst.messages:,} messages in a row by {listed(worst.speakers)} "
            f"({worst.tokens:,} tokens), from {minute(worst.began_at)}, yielded no observation "
            f"and no error. {since}{doubt}",
            worst.messages,
            key="",
            severity=severity if sure else Severity.INFO,
            ongoing=not worst.ended,
            evidence=worst.examples,
            more=command("pipeline", workspace=workspace),
        )
