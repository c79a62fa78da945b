from datetime import datetime

from ..analysis import Audit, observed_speakers
from ..findings import Check, Extent, Found, of_kind
from ..records import Record, by_workspace, grouped
from ..states import Flow, Severity, Stage
from ..text import listed, minute

CHECK = Check(
    "silent-deriver",
    32,
    Stage.DERIVER,
    Severity.ERROR,
    heuristic=True,
    flow=Flow.SILENT,
    expects="talk gives observations",
)
FEWEST_MESSAGES = 20
FEWEST_TOKENS = 1000


class UnderivedRun(Record):
    workspace: str
    speakers: list[str]
    messages: int
    tokens: int
    first_id: int
    last_id: int
    began_at: datetime
    examples: list[str]
    from_the_start: bool
    queued: bool
    ended: bool

    @property
    def sure(self) -> bool:
        return not (self.from_the_start and self.ended)


def find(audit: Audit) -> Found:
    all_runs = audit.db.rows(
        "checks/silent_deriver",
        UnderivedRun,
        fewest_messages=FEWEST_MESSAGES,
        fewest_tokens=FEWEST_TOKENS,
        **observed_speakers(audit),
    )
    for every in by_workspace(all_runs).values():
        yield from _findings([run for run in every if run.sure] or every)


def _speakers(runs: list[UnderivedRun]) -> list[str]:
    return sorted({speaker for run in runs for speaker in run.speakers})


def _worst(runs: list[UnderivedRun]) -> UnderivedRun:
    return max(runs, key=lambda run: (not run.ended, run.messages))


def _findings(every: list[UnderivedRun]) -> Found:
    severity = Severity.ERROR if _speakers(every)[1:] else Severity.WARNING
    # Speakers whose runs overlap share one fault.
    shared = {speaker for run in every if run.speakers[1:] for speaker in run.speakers}
    for runs in grouped(every, lambda run: run.speakers[0] in shared or run.speakers[0]).values():
        worst = _worst(runs)
        since = "Derivation has resumed since." if worst.ended else "Nothing was derived since."
        doubt = "" if worst.sure else " Observation may have been off at the time."
        if worst.sure and not worst.queued:
            doubt = " No queue item remains to rule out that they were posted with reasoning off."
        yield CHECK.finding(
            worst.workspace,
            _speakers(runs),
            f"{worst.messages:,} messages in a row by {listed(worst.speakers)} "
            f"({worst.tokens:,} tokens), from {minute(worst.began_at)}, yielded no observation "
            f"and no error. {since}{doubt}",
            worst.messages,
            severity=severity if worst.sure else Severity.INFO,
            ongoing=not worst.ended,
            extent=Extent(newest=max(run.began_at for run in runs)),
            rows=of_kind("message", worst.examples),
            more=["pipeline"],
        )
