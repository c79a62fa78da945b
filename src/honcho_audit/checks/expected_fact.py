from dataclasses import replace

from ..analysis import Audit, drawers_read_by, once, readers_of, require
from ..analysis.matching import Search, searches_for
from ..analysis.tracing.fates import explain
from ..analysis.tracing.trace import Trace, trace_text
from ..errors import AuditError, EmptyScopeError
from ..findings import Check, Found, Skipped, of_kind
from ..honcho import Drawer
from ..records import Record
from ..settings.model import Expectation
from ..settings.scope import UNSCOPED
from ..states import Severity, Stage, Verdict
from ..text import Needle, command, counted, duration, listed, named

CHECK = Check("expected-fact", 60, Stage.RECALL, Severity.ERROR)
Problem = tuple[Severity, str, str]
"""With what is wrong, and its fix if that is not the usual one."""
_ROWS = 20
_PENDING = (
    "Set DERIVER_FLUSH_ENABLED=true on a staging server and use --wait; otherwise a short message "
    "waits 30 minutes at the batch gate."
)


class Wanted(Record):
    facts: list[Expectation]
    warnings: list[str]


@once
def _wanted(audit: Audit) -> Wanted:
    scope, expected = audit.scope.workspace, audit.settings.expectations
    # Text that must be forgotten does not belong in a report, so such a fact goes by its number.
    facts = [
        replace(fact, name=f"expect[{number}]") if fact.absent and not fact.name else fact
        for number, fact in enumerate(expected, 1)
        if None in (scope, fact.workspace) or scope == fact.workspace
    ]
    outside = len(expected) - len(facts)
    warning = f"Not checked: {counted(outside, 'expected fact')} outside {scope}."
    return Wanted(facts, [warning] if outside else [])


def find(audit: Audit) -> Found:
    if not audit.settings.expectations:
        raise Skipped("no fact is given by --expect or [[expect]]")
    if not (facts := _wanted(audit).facts):
        raise Skipped(f"no expected fact is in workspace {audit.scope.workspace}")
    # As in a trace, the scope must not hide a drawer that holds the fact.
    searches = searches_for(audit, [Needle.of([fact.text]) for fact in facts], _ROWS, **UNSCOPED)
    for fact, everywhere in zip(facts, searches, strict=True):
        workspace = fact.workspace or audit.scope.workspace
        search = everywhere.within(workspace=workspace)
        trace = trace_text(search, _reader(audit, fact))
        if problem := _still_there(fact, trace, search) if fact.absent else _missed(fact, trace):
            severity, message, fix = problem
            said = [case.message.public_id for case in trace.cases]
            noted = trace.observation_ids if trace.drawers or not fact.absent else []
            yield CHECK.finding(
                workspace,
                [fact.name or fact.text],
                f'"{fact.name or fact.text}" {message}',
                # With the verdict, so that a baseline that accepts "slow" does not accept "gone".
                key=f"{fact.text} {fact.reader} {fact.absent} {trace.verdict}",
                severity=severity,
                rows=of_kind("message", said) + of_kind("observation", noted),
                fix=fix,
                ongoing=fact.absent or trace.verdict is not Verdict.STORED,
                more=_trace_command(fact, [*noted, *said]),
            )


def _trace_command(fact: Expectation, ids: list[str]) -> str:
    reader = [f"--reader={fact.reader}"] if fact.reader else []
    if fact.name:
        # A named fact keeps its text out of reports.
        words = ["trace", f"--id={ids[0]}", *reader] if ids else ["messages"]
        return command(*words, workspace=fact.workspace)
    workspace = [f"--workspace={fact.workspace}"] if fact.workspace else []
    text = ["--", fact.text] if fact.text.startswith("-") else [fact.text]
    return command("trace", *reader, *workspace, *text)


def _reader(audit: Audit, fact: Expectation) -> frozenset[Drawer] | None:
    try:
        require(audit, "workspace", fact.workspace)
        if fact.reader:
            return frozenset(drawers_read_by(audit, fact.reader))
    except EmptyScopeError as error:
        raise AuditError(f"In an expected fact: {error.cause}", error.remedy) from None
    return frozenset() if fact.absent else None


def _missed(fact: Expectation, trace: Trace) -> Problem | None:
    if trace.verdict is Verdict.STRANDED:
        holders = listed(sorted(map(str, trace.holders)))
        return Severity.ERROR, f"is stranded in {holders}, which its reader does not ask.", ""
    if trace.verdict is not Verdict.STORED:
        why = "".join(f" {explain(trace.audit, *pair)}" for pair in trace.deciding_first[:1])
        fix = _PENDING if trace.verdict is Verdict.PENDING else ""
        return Severity.ERROR, f"is {trace.verdict.replace('_', ' ')}.{why}", fix
    return _too_slow(fact, trace) or _out_of_reach(fact, trace)


def _out_of_reach(fact: Expectation, trace: Trace) -> Problem | None:
    if fact.workspace or trace.readers or not readers_of(trace.audit).drawers:
        return None
    places = named("workspace", sorted({drawer.workspace for drawer in trace.holders}))
    fix = "Name a reader there, or give the fact its workspace."
    return Severity.WARNING, f"is stored only in {places}, where no reader is known.", fix


def _too_slow(fact: Expectation, trace: Trace) -> Problem | None:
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


def _still_there(fact: Expectation, trace: Trace, search: Search) -> Problem | None:
    fix = (
        "`audit plan --forget TEXT` writes a script that takes it out of drawers and cards. If "
        "what is left has the text only inside other words, give the fact more of its words."
    )
    if holders := sorted(map(str, trace.holders & (trace.readers or trace.holders))):
        return Severity.ERROR, f"should be gone, but is in {listed(holders)}.", fix
    if fact.reader:
        return None
    fix = (
        "Only deleting the whole session removes that, along with every observation from it. "
        "`audit plan --forget TEXT` counts them."
    )
    if search.summaries.total:
        sessions = listed(dict.fromkeys(summary.session for summary in search.summaries.found))
        return Severity.ERROR, f"should be gone, but is in the summary of {sessions}.", fix
    if search.messages.total:
        left = counted(search.messages.total, "message")
        return Severity.WARNING, f"is in no drawer, but chat can still find it in {left}.", fix
    return None
