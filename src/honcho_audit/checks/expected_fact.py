from collections.abc import Iterator
from dataclasses import replace

from honcho_audit.audit import UNSCOPED, Audit
from honcho_audit.checks.base import Check, Skipped
from honcho_audit.errors import AuditError, EmptyScopeError
from honcho_audit.honcho.drawer import Drawer
from honcho_audit.report import Finding, Severity
from honcho_audit.settings.model import Expectation
from honcho_audit.text.matching import Needle
from honcho_audit.text.words import command, counted, duration, listed
from honcho_audit.tracing.search import Search, candidate_rows
from honcho_audit.tracing.trace import Trace, known_readers, trace_text

CHECK = Check(
    id="expected-fact",
    rank=60,
    stage="recall",
    severity=Severity.ERROR,
    finds="A fact under [[expect]] is not stored where its reader looks, took longer than its "
    "budget, or should be gone and is not.",
    cost="The agent does not recall what it should, or recalls what it should not.",
    fix="Trace it to see the stage that failed.",
    limits="Matching is literal, so choose a text that survives rewording, such as a number. An "
    "absent fact that only raw messages still have is a warning.",
)
_ROWS = 20
_PENDING = (
    "Set DERIVER_FLUSH_ENABLED=true on a staging server and use --wait; otherwise a short message "
    "waits 30 minutes at the batch gate."
)


def find(audit: Audit) -> Iterator[Finding]:
    # Text that must be forgotten does not belong in a report, so such a fact goes by its number.
    facts = [
        replace(fact, name=f"expect[{number}]") if fact.absent and not fact.name else fact
        for number, fact in enumerate(audit.settings.expectations, 1)
    ]
    scope = audit.settings.workspace
    wanted = [fact for fact in facts if None in (scope, fact.workspace) or scope == fact.workspace]
    if not facts:
        raise Skipped("the settings file has no [[expect]] entries")
    if outside := len(facts) - len(wanted):
        audit.warnings.append(f"Not checked: {counted(outside, 'expected fact')} outside {scope}.")
    if not wanted:
        raise Skipped(f"no expected fact is in workspace {scope}")
    needles = [Needle.of([fact.text]) for fact in wanted]
    # As in a trace, the scope must not hide a drawer that holds the fact.
    candidates = candidate_rows(audit, needles, **UNSCOPED)
    for fact, needle, among in zip(wanted, needles, candidates, strict=True):
        search = Search(audit, needle, _ROWS, among | {"workspace": fact.workspace or scope})
        try:
            readers = _readers(audit, fact)
        except EmptyScopeError as error:
            raise AuditError(f"In an expected fact: {error.cause}", error.remedy) from None
        trace = trace_text(search, readers)
        if problem := _still_there(fact, trace, search) if fact.absent else _missed(fact, trace):
            severity, message, fix = problem
            reader = [f"--reader={fact.reader}"] if fact.reader else []
            yield CHECK.finding(
                fact.workspace or scope,
                fact.name or fact.text,
                f'"{fact.name or fact.text}" {message}',
                1,
                # With the verdict, so that a baseline that accepts "slow" does not accept "gone".
                key=f"{fact.text} {fact.reader} {fact.absent} {trace.verdict}",
                severity=severity,
                evidence=[*(row.public_id for row in trace.messages), *trace.observation_ids],
                fix=fix,
                ongoing=fact.absent or trace.verdict != "stored",
                more=_trace_command(fact, reader, trace),
            )


def _trace_command(fact: Expectation, reader: list[str], trace: Trace) -> str:
    if fact.name:
        # A named fact keeps its text out of reports.
        ids = [*trace.observation_ids, *(row.public_id for row in trace.messages)]
        words = ["trace", f"--id={ids[0]}", *reader] if ids else ["messages"]
        return command(*words, workspace=fact.workspace)
    workspace = [f"--workspace={fact.workspace}"] if fact.workspace else []
    return command("trace", *reader, *workspace, *["--"] * fact.text.startswith("-"), fact.text)


def _readers(audit: Audit, fact: Expectation) -> frozenset[Drawer] | None:
    audit.require("workspace", fact.workspace)
    if fact.reader:
        return frozenset(audit.drawers_read_by(fact.reader))
    return None if fact.absent else known_readers(audit)


def _missed(fact: Expectation, trace: Trace) -> tuple[Severity, str, str] | None:
    if trace.verdict == "stranded":
        holders = listed(sorted(map(str, trace.holders)))
        return Severity.ERROR, f"is stranded in {holders}, which its reader does not ask.", ""
    if trace.verdict != "stored":
        fates = sorted(trace.fates.values(), key=lambda fate: fate.name != trace.verdict)
        why = f" {fates[0].explanation}" if fates else ""
        fix = _PENDING if trace.verdict == "pending" else ""
        return Severity.ERROR, f"is {trace.verdict.replace('_', ' ')}.{why}", fix
    if fact.max_latency is None:
        return None
    latencies = [
        latency
        for row in trace.observations.values()
        if row.contains_text and not row.deleted and row.drawer in (trace.readers or trace.holders)
        if (latency := trace.derivation(row).latency) is not None
    ]
    budget = fact.max_latency.total_seconds()
    if not latencies:
        return Severity.WARNING, "is stored, but the rows cannot tell how long it took.", ""
    if min(latencies) > budget:
        took = f"took {duration(min(latencies))}, against {duration(budget)} allowed."
        return Severity.ERROR, took, _PENDING
    return None


def _still_there(
    fact: Expectation, trace: Trace, search: Search
) -> tuple[Severity, str, str] | None:
    fix = "Delete its conclusions and its session, and rebuild the card."
    if holders := sorted(map(str, trace.holders & (trace.readers or trace.holders))):
        return Severity.ERROR, f"should be gone, but is in {listed(holders)}.", fix
    if fact.reader:
        return None
    if search.summaries:
        sessions = listed(dict.fromkeys(summary.session for summary in search.summaries))
        return Severity.ERROR, f"should be gone, but is in the summary of {sessions}.", fix
    if search.messages.total:
        left = counted(search.messages.total, "message")
        return Severity.WARNING, f"is in no drawer, but chat can still find it in {left}.", fix
    return None
