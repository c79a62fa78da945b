import re
from collections.abc import Sequence
from dataclasses import replace

from ..analysis import Audit, drawers_read_by, once, readers_of, require
from ..analysis.matching import Search, searches_for
from ..analysis.rows import CardLine, Message, Observation
from ..analysis.tracing.fates import grounds_of
from ..analysis.tracing.trace import Trace, trace_text
from ..concerns import AuditCommand
from ..errors import AuditError, EmptyScopeError
from ..findings import Check, Finding, Found, Private, Skipped, of_kind, rows_named
from ..honcho import Drawer
from ..present.sentences.tracing import explanation
from ..records import Record
from ..settings.model import Expectation
from ..settings.scope import ANY_TIME
from ..states import Severity, Stage, Verdict
from ..text import Needle, Quote, counted, duration, listed, named, nfc, tallied

CHECK = Check(
    "expected-fact",
    60,
    Stage.RECALL,
    Severity.ERROR,
    expects="each expected fact is where its reader looks",
)
_ROWS, _ALL_ROWS = 20, 2000
_PENDING = (
    "Set DERIVER_FLUSH_ENABLED=true on a staging server and use --wait; otherwise a short message "
    "waits 30 minutes at the batch gate."
)


_FORGET = (
    "`audit plan --forget TEXT` writes a script that takes it out of drawers, cards and the dream "
    "history, and lists doubtful matches. If they are other facts, give this one more words."
)
_WITH_ITS_SESSION = (
    "Only deleting the whole session removes that, along with every observation from it. "
    "`audit plan --forget TEXT` counts them."
)
_KEPT_BY_DREAMS = (
    "No route removes an old card or a dream's note. They go with their workspace, or when the "
    "dream history is pruned. Until then, a baseline can accept this."
)


class Problem(Record):
    severity: Severity
    message: str
    verdict: Verdict
    fix: str = ""
    """Empty for the usual one."""
    messages: Sequence[str] = ()
    observations: Sequence[str] = ()
    places: Sequence[str] = ()
    """Where a fact that should be gone still is."""


class Wanted(Record):
    facts: list[Expectation]
    warnings: list[str]


@once
def _wanted(audit: Audit) -> Wanted:
    scope, expected = audit.scope.workspace, audit.settings.expectations
    facts = [f for f in expected if None in (scope, f.workspace) or scope == f.workspace]
    outside = len(expected) - len(facts)
    warning = f"Not checked: {counted(outside, 'expected fact')} outside {scope}."
    return Wanted(facts, [warning] if outside else [])


def find(audit: Audit) -> Found:
    if not audit.settings.expectations:
        raise Skipped("no fact is given by --expect or [[expect]]")
    if not (facts := _wanted(audit).facts):
        raise Skipped(f"no expected fact is in workspace {audit.scope.workspace}")
    needles = [Needle.of([fact.text]) for fact in facts]
    absent = [needle for fact, needle in zip(facts, needles, strict=True) if fact.absent]
    # As in a trace, the window must not hide a drawer that holds the fact.
    searches = searches_for(audit, needles, _ROWS, **ANY_TIME)
    near = iter(searches_for(audit, [needle.nearly() for needle in absent], _ALL_ROWS, **ANY_TIME))
    for fact, everywhere in zip(facts, searches, strict=True):
        workspace = fact.workspace or audit.scope.workspace
        search, reader = everywhere.within(workspace=workspace), _reader(audit, fact)
        if fact.absent:
            wider = next(near).within(workspace=workspace, live_only=True)
            exact = replace(search, limit=_ALL_ROWS).within(live_only=True)
            problem = _still_there(fact, exact, wider, reader)
        else:
            problem = _missed(fact, trace_text(search, reader))
        if problem:
            yield _finding(fact, workspace, problem)


def _finding(fact: Expectation, workspace: str | None, problem: Problem) -> Finding:
    name = fact.name or fact.text
    return CHECK.finding(
        workspace,
        [name],
        f'"{name}" {problem.message}',
        keys=[fact.key(problem.verdict)],
        severity=problem.severity,
        rows=of_kind("message", problem.messages) + of_kind("observation", problem.observations),
        fix=problem.fix,
        ongoing=fact.absent or problem.verdict is not Verdict.STORED,
        more=_trace_command(fact, [*problem.observations, *problem.messages]),
        extent=rows_named(problem.places),
    )


def _trace_command(fact: Expectation, ids: list[str]) -> AuditCommand:
    reader = [f"--reader={fact.reader}"] if fact.reader else []
    if fact.name:
        # A named fact keeps its text out of reports.
        words = ["trace", f"--id={ids[0]}", *reader] if ids else ["messages"]
        return AuditCommand(words, fact.workspace)
    workspace = [f"--workspace={fact.workspace}"] if fact.workspace else []
    text = ["--", fact.text] if fact.text.startswith("-") else [fact.text]
    return AuditCommand(["trace", *reader, *workspace, *text])


def _reader(audit: Audit, fact: Expectation) -> frozenset[Drawer] | None:
    try:
        require(audit, "workspace", fact.workspace)
        if fact.reader:
            return frozenset(drawers_read_by(audit, fact.reader))
    except EmptyScopeError as error:
        raise AuditError(f"In an expected fact: {error.cause}", error.remedy) from None
    return None


def _missed(fact: Expectation, trace: Trace) -> Problem | None:
    problem = _not_held(trace) or _too_slow(fact, trace)
    problem = problem or _left_to_the_unknown(trace) or _out_of_reach(fact, trace)
    said = [case.message.public_id for case in trace.cases] if problem else []
    return problem and replace(problem, messages=said, observations=trace.observation_ids)


def _not_held(trace: Trace) -> Problem | None:
    verdict = trace.verdict
    if verdict is Verdict.STORED:
        return None
    if verdict is Verdict.STRANDED:
        holders = listed(sorted(map(str, trace.holders)))
        message = f"is stranded in {holders}, which its reader does not ask."
        return Problem(Severity.ERROR, message, verdict)
    why = ""
    for case, fate in trace.deciding_first[:1]:
        why = f" {explanation(fate, grounds_of(trace.audit, case))}"
    fix = _PENDING if verdict is Verdict.PENDING else ""
    return Problem(Severity.ERROR, f"is {verdict.replace('_', ' ')}.{why}", verdict, fix)


def _left_to_the_unknown(trace: Trace) -> Problem | None:
    readers, places = readers_of(trace.audit), {drawer.workspace for drawer in trace.holders}
    read = [drawer for drawer in readers.beside_unknown if drawer.workspace in places]
    if trace.readers or not read or not trace.holders.isdisjoint(read):
        return None
    message = (
        f"is stored where {listed(readers.clients(read))} cannot read it, though a client that is "
        "not understood may."
    )
    return Problem(Severity.WARNING, message, Verdict.STORED, "Name its drawers with --reader.")


def _out_of_reach(fact: Expectation, trace: Trace) -> Problem | None:
    readers = readers_of(trace.audit)
    is_read = not trace.holders.isdisjoint(readers.beside_unknown)
    if fact.workspace or trace.readers or is_read or not readers.drawers:
        return None
    places = named("workspace", sorted({drawer.workspace for drawer in trace.holders}))
    message = f"is stored only in {places}, where no reader is known."
    fix = "Name a reader there, or give the fact its workspace."
    return Problem(Severity.WARNING, message, Verdict.STORED, fix)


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
        message = "is stored, but the rows cannot tell how long it took."
        return Problem(Severity.WARNING, message, Verdict.STORED)
    if min(latencies) > budget:
        took = f"took {duration(min(latencies))}, against {duration(budget)} allowed."
        return Problem(Severity.ERROR, took, Verdict.STORED, _PENDING)
    return None


def _still_there(
    fact: Expectation, exact: Search, wider: Search, reader: frozenset[Drawer] | None
) -> Problem | None:
    """The worst place is told, and a baseline gets all. `wider` also has the near matches."""
    places = [_in_drawers(exact, reader, "is in"), _in_drawers(wider, reader, "a near match is in")]
    if not fact.reader:
        places += [_beside_drawers(exact, "is in"), _beside_drawers(wider, "a near match is in")]
        places += [_in_messages(exact, "it"), _in_messages(wider, "a near match")]
    if found := [problem for problem in places if problem]:
        verdict = trace_text(exact, reader or frozenset()).verdict
        return replace(found[0], verdict=verdict, places=[p for f in found for p in f.places])
    if inside := exact.observations.set_aside + exact.cards.set_aside:
        _wanted(exact.audit).warnings.append(
            f'"{fact.name}" counts as absent, but is part of a longer word or number in '
            f"{counted(inside, 'row')}. `audit grep --substring --in all TEXT` shows where."
        )
    return None


def _in_messages(search: Search, it: str) -> Problem | None:
    hits = search.messages
    if not hits.total:
        return None
    rows = search.audit.db.rows("messages_by_id", Message, ids=hits.found)
    said = [row.public_id for row in rows]
    return Problem(
        Severity.WARNING,
        f"is in no drawer, but chat can still find {it} in {counted(hits.total, 'message')}.",
        Verdict.LOST,
        _WITH_ITS_SESSION,
        messages=said,
        places=said,
    )


def _place_of(line: CardLine, needle: Needle) -> Private:
    """By its other words, since a dream moves lines, and a baseline must not hold the text."""
    pieces = Quote(text := nfc(line.content), tuple(needle.spans(text))).pieces()
    rest = re.sub(r"\d", "", "".join(piece for piece, is_match in pieces if not is_match))
    return Private(f"card {line.workspace} {line.drawer} {rest}")


def _in_drawers(search: Search, reader: frozenset[Drawer] | None, is_in: str) -> Problem | None:
    cards = [line for line in search.cards.found if not reader or line.drawer in reader]
    drawers = {drawer for drawer in search.observations.drawers if not reader or drawer in reader}
    if not (holders := drawers | {line.drawer for line in cards}):
        return None
    rows = search.audit.db.rows("trace/observations", Observation, ids=search.observations.found)
    ids = [row.id for row in rows if row.drawer in drawers]
    return Problem(
        Severity.ERROR,
        f"should be gone, but {is_in} {listed(sorted(map(str, holders)))}.",
        Verdict.STORED,
        _FORGET,
        observations=ids,
        places=[*ids, *(_place_of(line, search.needle) for line in cards)],
    )


def _beside_drawers(search: Search, is_in: str) -> Problem | None:
    records, summaries = search.dream_records, search.summaries.found
    ids = [row.id for row in records if row.id]
    places = [f"summary {row.workspace} {row.session}" for row in summaries]
    places += [row.id or f"{row.kind} {row.workspace} {row.drawer}" for row in records]
    if ids:
        where, fix = f"{counted(len(ids), 'observation')} that the dream history keeps", _FORGET
    elif summaries:
        sessions = listed(dict.fromkeys(summary.session for summary in summaries))
        where, fix = f"the summary of {sessions}", _WITH_ITS_SESSION
    elif records:
        cards = sum(row.kind == "card" for row in records)
        where = tallied({"old card line": cards, "dream note": len(records) - cards})
        fix = _KEPT_BY_DREAMS
    else:
        return None
    message = f"should be gone, but {is_in} {where}."
    return Problem(Severity.ERROR, message, Verdict.LOST, fix, observations=ids, places=places)
