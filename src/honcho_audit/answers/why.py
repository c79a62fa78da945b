"""`audit why`: seven stages, each judged by its balances, and the one that leads."""

from collections.abc import Sequence
from dataclasses import field
from logging import getLogger
from pathlib import Path

from ..analysis import Audit, quoter_of, readers_of, require_rows
from ..analysis.ignoring import heeded
from ..analysis.ledger.accounts import Account, accounts_of, compared
from ..analysis.ledger.rows import speaker_counts
from ..analysis.ledger.totals import Ledger, ledger_of, summed
from ..analysis.review.judged import reviewed_command
from ..balances.balance import Balance, Weight, WhyStep, step
from ..balances.catalog import Scales, by_likelihood
from ..balances.model import spoilt_answer, traces_fit_nothing
from ..balances.of_findings import stage_of_check
from ..balances.stranded import stranded
from ..checks.catalog import checks_of
from ..checks.client_files import file_findings
from ..checks.running import run_checks
from ..checks.unfinished import INSTALL_FILE
from ..findings import Check, CheckResult
from ..honcho import DEFAULT_REFERENCE
from ..present.sentences import stages as sentences
from ..records import Record, ScreenOnly, by_workspace, grouped
from ..settings.scope import ANY_TIME
from ..settings.server_setup import ServerSetup
from ..sources.install import UnreadFile
from ..states import BalanceState, MemoryStage, Outcome
from .base import Answer
from .rows import DreamRecordRow
from .why_digest import InstallDigest, digest_of
from .why_matches import LooseRow, MatchRow, dropped_line, matches_of


class Inquiry(Record):
    """What was asked, and the files that were found, beyond those in the settings."""

    words: str
    expect: Sequence[str] = ()
    reject: Sequence[str] = ()
    server: ServerSetup = field(default_factory=ServerSetup)
    transcripts: Sequence[Path] = ()
    read: Sequence[Path] = ()
    unread: Sequence[UnreadFile] = ()
    """Those that were named, without which the audit is not complete."""
    passed_over: Sequence[UnreadFile] = ()
    """Those that were merely found."""
    is_windowed: bool = False
    """The audit chose --since itself."""


class StageRow(Record):
    stage: MemoryStage
    state: BalanceState
    summary: str
    balances: Sequence[Balance]
    """The most likely cause first."""


class WhyAnswer(Answer, kw_only=True):
    about_text = True
    findings_can_fail = False

    stage: MemoryStage | None
    """The one most likely behind the trouble."""
    stages: Sequence[StageRow]
    matches: Sequence[MatchRow]
    underived: LooseRow | None
    """A message or typed turn that fits the words better, and gave no such observation."""
    dropped_line: DreamRecordRow | None
    """A line that fits the words, and that a dream took off a card."""
    steps: Sequence[WhyStep]
    ledgers: Sequence[Ledger]
    read: Sequence[str]
    """The files that were read."""
    digest: InstallDigest | None
    """Only with --verbose."""
    lead: ScreenOnly[Balance | None]
    total: ScreenOnly[Ledger]
    transcripts: ScreenOnly[Sequence[str]]
    """Those of `read`."""
    was_asked: ScreenOnly[bool]
    designs: ScreenOnly[Sequence[str]]
    """What only looks like a fault, since a client is shipped that way."""
    would_tell_more: ScreenOnly[str]
    asides: ScreenOnly[Sequence[str]]
    """The warnings that only --verbose shows."""


def why_checks() -> list[Check]:
    return checks_of("check")


def why_answer(audit: Audit, inquiry: Inquiry) -> WhyAnswer:
    # With a log or a client's file, an empty database is itself the thing to explain.
    if not inquiry.read:
        require_rows(audit, **ANY_TIME)
    settings = audit.settings
    findings, checks = run_checks(audit, [c for c in why_checks() if c.id not in settings.skip])
    reference = (settings.reference or DEFAULT_REFERENCE).rpartition("/")[2]
    findings += file_findings(settings.clients, reference)
    capture = compared(audit, inquiry.transcripts) if inquiry.transcripts else None
    getLogger(__name__).info("Drawing up the ledger")
    accounts, scales = accounts_of(audit, inquiry.server, capture), Scales(audit)
    scales.weigh(inquiry.server, accounts, heeded(settings, findings))
    # A forgotten fact is often an old one.
    with audit.db.binding(since=None if inquiry.is_windowed else audit.scope.since):
        matches, underived = matches_of(
            audit, accounts, inquiry.words, inquiry.expect, inquiry.reject
        )
        dropped = dropped_line(audit, " ".join([inquiry.words, *inquiry.expect]))
    designs = [finding for finding in heeded(settings, findings) if finding.is_by_design]
    balances = by_likelihood(scales.balances)
    sound = [match for match in matches if not match.is_judged_wrong]
    if not any(balance.is_off and balance.weight > Weight.SYMPTOM for balance in balances):
        asked = list(stranded(sound, designs))
        if underived:
            asked += spoilt_answer(underived.model_answer, underived.workspace)
        balances = by_likelihood([*balances, *asked])

    speakers = by_workspace(speaker_counts(audit))
    ledgers = [ledger_of(account, speakers.get(account.workspace, [])) for account in accounts]
    damaged = [
        UnreadFile(file.path, sentences.unreadable(file.path, file.reason), (MemoryStage.CAPTURE,))
        for file in (capture.unreadable if capture else ())
    ]
    gaps = _gaps(audit, inquiry, accounts, damaged, checks, scales)
    total = summed(ledgers)
    stages = [_stage(audit, stage, balances, total, gaps.get(stage)) for stage in MemoryStage]
    lead = _lead(audit, balances, matches)
    failures = [INSTALL_FILE.result(failure=file.problem) for file in inquiry.unread]
    worst = {"error": [BalanceState.BROKEN], "warning": [BalanceState.BROKEN, BalanceState.ODD]}
    steps = [balance.step for balance in [lead, *balances] if balance and balance.is_off]
    steps[:0] = _step_for_a_wrong_fact(audit, inquiry, matches, has_a_lead=bool(lead))
    alike = grouped((found for found in steps if found), lambda found: found.text)
    return WhyAnswer(
        stage=lead.stage if lead else None,
        stages=stages,
        matches=matches,
        underived=underived,
        dropped_line=dropped,
        steps=[same[0] for same in alike.values()][:5]
        or [_step_without_a_lead(inquiry, matches, underived)],
        ledgers=ledgers,
        read=list(map(str, inquiry.read)),
        digest=digest_of(audit, inquiry.server, accounts) if settings.verbose else None,
        lead=lead,
        total=total,
        transcripts=list(map(str, inquiry.transcripts)),
        was_asked=bool(inquiry.words or inquiry.expect or inquiry.reject),
        designs=[sentences.as_shipped(designs)] if designs else [],
        would_tell_more=sentences.would_tell_more(
            has_log=bool(settings.log or inquiry.unread),
            has_server=bool(inquiry.server),
            has_client=bool(settings.clients),
            has_transcripts=bool(total.typed),
        ),
        asides=readers_of(audit).warnings,
        findings=findings,
        checks=[*checks, *failures, *(result for _, result in scales.failures)],
        warnings=[file.problem for file in (*inquiry.passed_over, *damaged)],
        missed=any(row.state in worst.get(settings.fail_on, ()) for row in stages),
    )


def _lead(audit: Audit, balances: list[Balance], matches: Sequence[MatchRow]) -> Balance | None:
    """Among several workspaces, that of the fact which was asked about comes first."""
    off = [balance for balance in balances if balance.is_off]
    homes = [None, *(match.workspace for match in matches[:1] if match.is_sure)]
    near = [balance for balance in off if balance.workspace in homes and homes[1:]]
    first = next(iter(near or off), None)
    found = [match for match in matches[:1] if match.is_sure and match.has_vector is not False]
    is_filed = any(readers_of(audit).surely_reads(at) for match in found for at in match.drawers)
    if first and first.stage is MemoryStage.DRAWER and is_filed:
        # Whatever is wrong with other drawers, this fact is where it should be.
        failing = (b for b in near if b.stage is MemoryStage.RECALL and b.state is first.state)
        return next(failing, first)
    return first


def _step_for_a_wrong_fact(
    audit: Audit, inquiry: Inquiry, matches: Sequence[MatchRow], *, has_a_lead: bool
) -> list[WhyStep]:
    """Mending a stage first could deliver it to more clients."""
    for match in matches[:2]:
        if match.is_judged_wrong and (match.is_sure or match.is_near or not has_a_lead):
            words = reviewed_command(audit, match.workspace).words
            return [step(sentences.FORGET_THE_JUDGED, *words, workspace=match.workspace)]
    for match in (match for match in matches if match.is_rejected):
        texts = (f"--forget={quoter_of(audit).whole(text)}" for text in inquiry.reject)
        return [step(sentences.FORGET_THE_REJECTED, "plan", *texts, workspace=match.workspace)]
    return []


def _step_without_a_lead(
    inquiry: Inquiry, matches: Sequence[MatchRow], underived: LooseRow | None
) -> WhyStep:
    if unread := [*inquiry.unread, *inquiry.passed_over]:
        return WhyStep(sentences.mend_the_file(unread[0].path))
    if matches and matches[0].is_the_fact:
        words = ["trace", f"--id={matches[0].id}"]
        return step(sentences.FOLLOW_THE_MATCH, *words, workspace=matches[0].workspace)
    if underived and underived.workspace:
        words = ["trace", f"--id={underived.place}"]
        return step(sentences.FOLLOW_THE_MESSAGE, *words, workspace=underived.workspace)
    return WhyStep(sentences.READ_THE_DIGEST)


def _gaps(
    audit: Audit,
    inquiry: Inquiry,
    accounts: list[Account],
    damaged: list[UnreadFile],
    checks: list[CheckResult],
    scales: Scales,
) -> dict[MemoryStage, str]:
    """The stages that cannot be called ok, each with what it lacks."""
    gaps: dict[MemoryStage, str] = {}
    if not (inquiry.server or audit.settings.clients):
        gaps[MemoryStage.SETTINGS] = sentences.NO_SETTINGS
    if not any(account.calls or account.capture for account in accounts):
        gaps[MemoryStage.RECALL] = sentences.no_recalls(
            knows_a_reader=bool(readers_of(audit).drawers)
        )
    if traces_fit_nothing(audit, accounts):
        gaps[MemoryStage.DERIVER] = sentences.TRACES_FIT_NOTHING
    if not any(account.messages for account in accounts):
        gaps |= dict.fromkeys(list(MemoryStage)[1:-1], sentences.NO_MESSAGES)
    for file in (*inquiry.unread, *inquiry.passed_over, *damaged):
        gaps |= dict.fromkeys(file.stages, sentences.lacks(file.path))
    errored = [(stage_of_check(c.id), c) for c in checks if c.outcome is Outcome.ERRORED]
    for stage, result in (*errored, *scales.failures):
        gaps[stage] = sentences.did_not_finish(result.id)
    return gaps


def _stage(
    audit: Audit, stage: MemoryStage, balances: list[Balance], total: Ledger, gap: str | None
) -> StageRow:
    own = [balance for balance in balances if balance.stage is stage]
    if own and own[0].is_off:
        return StageRow(stage, own[0].state, own[0].summary, own)
    if gap:
        return StageRow(stage, BalanceState.UNCHECKED, gap, own)
    settings = audit.settings
    files = [*(file.path for file in settings.servers), *(c.path for c in settings.clients)]
    summary = sentences.in_order(stage, vars(total), audit.scope.as_of, files)
    return StageRow(stage, BalanceState.OK, summary, own)
