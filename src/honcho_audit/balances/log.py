"""The log is clean: no lasting error, refusal or restart, and no call that ends at its cap."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import median

from ..analysis import Audit
from ..analysis.ledger.logged import LoggedEntries, logged_entries
from ..honcho import error_class
from ..honcho.log_digest import HttpCall, ModelWork, Occurrence
from ..present.sentences.apart import span
from ..records import grouped
from ..settings.server_setup import ServerSetup
from ..states import BalanceState, CallKind, MemoryStage, WorkKind
from ..text import counted, duration, listed, minute, tallied
from .balance import Balance, Balances, Weight, broken_if, share, step
from .quoting import call_line, complaint_lines

BASIS = "a healthy Honcho's log"
LONG_AGO, FORGOTTEN = timedelta(days=2), timedelta(days=7)
_SUCCESSES_TO_BE_OVER = 20
_FEWEST_REPEATS = 3
_MINIMAL_CAP = 250
# The deriver says so of all small talk. The rows tell better whether it is too often.
_ROUTINE = re.compile(r"Deriver generated zero observations|No access token|Deleting workspace")
_RETRY = re.compile(r"(?i)\battempt \d+/\d+")
_ERROR_NAME = re.compile(r"\b[A-Z][A-Za-z]{2,40}(?:Error|Exception)\b")
_STATUS = re.compile(r"Error code: (\d{3})")
_CALLS = {
    CallKind.POST: (MemoryStage.CAPTURE, "post", "those turns were not stored"),
    CallKind.OPEN: (MemoryStage.CAPTURE, "session set-up", "those conversations were not stored"),
    CallKind.JOIN: (MemoryStage.CAPTURE, "member set-up", "members are missing"),
    CallKind.CONTEXT: (MemoryStage.RECALL, "context call", "the agent got no memory"),
    CallKind.CHAT: (MemoryStage.RECALL, "chat call", "the agent got no answer"),
    CallKind.LOOK_UP: (MemoryStage.RECALL, "look-up", "the agent got no result"),
}
_OTHER_CALL = (MemoryStage.SETTINGS, "request", "the client's set-up is not applied")
_WORK = {
    WorkKind.CHAT: (MemoryStage.RECALL, "chat answer"),
    WorkKind.DREAM: (MemoryStage.DREAM, "dream step"),
}
_PARTS = {
    MemoryStage.SETTINGS: "The server",
    MemoryStage.CAPTURE: "Storing messages",
    MemoryStage.QUEUE: "The queue",
    MemoryStage.DERIVER: "Deriving",
    MemoryStage.DRAWER: "Filing or embedding",
    MemoryStage.DREAM: "A dream or summary",
    MemoryStage.RECALL: "Recall",
}
_FOR_STATUS = {
    401: "Give the client a key that this server accepts, or see to AUTH_USE_AUTH.",
    403: "Give the client a key for this workspace and peer.",
    404: "Compare the path with the client's address, workspace and release.",
    405: "Compare the path with the client's address and release.",
    422: "See the client's log for the field. A name has only A-Z, a-z, 0-9, _ and -.",
}
_PLAIN_OPTION = re.compile(r"[a-z_]{1,30}=-?[\d.]{1,7}")
_MEANT_FOR_HONCHO = re.compile(r"/(?:workspaces|peers|sessions|apps|messages)\b")


def complaints(audit: Audit, _: ServerSetup) -> Balances:
    log = logged_entries(audit)
    found = (o for o in log.complaints if not _ROUTINE.match(o.complaint.text))
    for stage, here in grouped(found, lambda o: o.stage or MemoryStage.DERIVER).items():
        yield _complaints_of(audit, log, stage, here)
    if routine := [o for o in log.complaints if _ROUTINE.match(o.complaint.text)]:
        yield Balance(
            stage=MemoryStage.DERIVER,
            what="The log's routine warnings",
            expected="some, as for small talk",
            seen=f"{counted(len(routine), 'warning')} in the log, of a kind that is routine:",
            basis=BASIS,
            evidence=complaint_lines(audit, routine, 1),
        )


def _complaints_of(
    audit: Audit, log: LoggedEntries, stage: MemoryStage, found: list[Occurrence]
) -> Balance:
    errors = [occurrence for occurrence in found if occurrence.complaint.is_error]
    times = [o.place.time for o in errors or found if o.place.time]
    is_over = _age(log, times) > LONG_AGO
    counts = tallied({"error": len(errors), "warning": len(found) - len(errors)})
    kind = _kind_of([*errors, *found])
    state = BalanceState.OK
    lasting = [error for error in errors if _age(log, [error.place.time]) <= LONG_AGO]
    if errors and _age(log, times) <= FORGOTTEN:
        state = broken_if(len(lasting) > 1)
    elif not is_over and _warnings_matter(log, found):
        state = BalanceState.ODD
    when = f", {span(min(times), max(times))}" if times else ""
    verb = "failed" if is_over else "fails" if errors else "has trouble"
    loggers = Counter(o.complaint.logger.removeprefix("src.") for o in errors or found)
    source = f" in {listed(filter(None, dict(loggers.most_common())), 2)}" if any(loggers) else ""
    return Balance(
        stage=stage,
        what="The log is clean",
        expected="no lasting warning or error",
        seen=f"{counts}{when}." + (" None came since." if is_over else ""),
        state=state,
        basis=BASIS,
        evidence=complaint_lines(audit, found),
        summary=f"{counts} in the log{kind and f': {kind}'}",
        cause=f"{_PARTS[stage]} {verb}{kind and f' with {kind}'}: Honcho logs {counts}{source}.",
        step=step("Mend what the quoted line names, and restart Honcho if you change a setting."),
        weight=Weight.REMARK if is_over else Weight.USUAL if errors else Weight.SYMPTOM,
    )


def _age(log: LoggedEntries, times: Sequence[datetime | None]) -> timedelta:
    """From the last of them to the end of the log."""
    last = max(filter(None, times), default=None)
    return log.last_time - last if last and log.last_time else timedelta()


def _warnings_matter(log: LoggedEntries, found: list[Occurrence]) -> bool:
    """A call that worked at its second attempt did no harm, unless most calls need one."""
    retries = sum(bool(_RETRY.search(o.complaint.text)) for o in found)
    return len(found) - retries >= _FEWEST_REPEATS or retries >= max(6, len(log.work) / 2)


def _kind_of(found: list[Occurrence]) -> str:
    """Such as 'RateLimitError 429'. Unlike an error's own words, it cannot hold stored text."""
    for complaint in dict.fromkeys(occurrence.complaint for occurrence in found):
        named = _ERROR_NAME.search(complaint.text)
        name = error_class(complaint.reason or (named[0] if named else ""))
        status = _STATUS.search(f"{complaint.reason} {complaint.text}")
        if words := [*([] if " " in name else [name]), *([status[1]] if status else [])]:
            return " ".join(words)
    return ""


def clients_complaints(audit: Audit, _: ServerSetup) -> Balances:
    for stage, found in grouped(logged_entries(audit).client_complaints, lambda o: o.stage).items():
        times = [occurrence.place.time for occurrence in found if occurrence.place.time]
        is_over = bool(times) and audit.scope.as_of - max(times) > LONG_AGO
        count, file = counted(len(found), "warning"), found[0].place.file
        is_capture = stage is MemoryStage.CAPTURE
        doing = "stores turns" if is_capture else "recalls"
        state = broken_if(len(found) >= _FEWEST_REPEATS and not is_over)
        yield Balance(
            stage=stage,
            what="The client's log is clean",
            expected="no warning about Honcho in the client's own log",
            seen=f"{count}{f', {span(min(times), max(times))}' if times else ''}.",
            state=state if found[1:] else BalanceState.OK,
            basis=file,
            evidence=complaint_lines(audit, found),
            summary=f"{count} about Honcho in the client's {file}",
            cause=f"The client has trouble when it {doing}: its {file} has {count} about Honcho."
            + " Each may be a turn that was never stored." * is_capture,
            step=step(
                "Mend what the quoted line names, or upgrade the client."
                + " Then say again what is missing." * is_capture
            ),
            weight=Weight.REMARK if is_over else Weight.USUAL,
        )


def refusals(audit: Audit, _: ServerSetup) -> Balances:
    log = logged_entries(audit)
    calls = [call for call in log.calls if _MEANT_FOR_HONCHO.search(call.path)]
    for (workspace, kind), alike in grouped(calls, lambda c: (c.workspace, c.kind)).items():
        refused = [call for call in alike if not call.succeeded]
        if alike[-1].succeeded:
            refused = [call for call in refused if _age(log, [call.place.time]) <= FORGOTTEN]
        if refused:
            yield _refusals_of(audit, workspace, kind, alike, refused)


def _option_behind(calls: list[HttpCall], refused: list[HttpCall]) -> str:
    """A number in the query that each refused call has, and no answered one."""
    answered = [call for call in calls if call.succeeded]
    for key, value in refused[0].options.items() if answered else ():
        is_plain = _PLAIN_OPTION.fullmatch(f"{key}={value}")
        others = {call.options.get(key, "") for call in answered}
        if is_plain and value not in others and all(c.options.get(key) == value for c in refused):
            usual = sorted(other for other in others if _PLAIN_OPTION.fullmatch(f"{key}={other}"))
            had = listed(usual, 2) if usual else "none"
            return f" Each has {key}={value}, where the answered ones had {had}."
    return ""


def _refusals_of(
    audit: Audit,
    workspace: str | None,
    kind: CallKind,
    calls: list[HttpCall],
    refused: list[HttpCall],
) -> Balance:
    stage, noun, harm = _CALLS.get(kind, _OTHER_CALL)
    by_route = sorted(
        grouped(refused, lambda c: (c.status, c.path.rpartition("/")[2])).values(), key=len
    )[::-1]
    status, count = by_route[0][0].status, len(refused)
    is_a_probe = count < _FEWEST_REPEATS and kind is not CallKind.POST
    is_a_probe = is_a_probe and all(call.status < 500 for call in refused)
    is_common = 5 * count >= len(calls) or (count >= _FEWEST_REPEATS and not calls[-1].succeeded)
    is_common = is_common or (kind is CallKind.POST and count >= _FEWEST_REPEATS)
    is_over = all(call.succeeded for call in calls[-_SUCCESSES_TO_BE_OVER:])
    state = broken_if(is_common and not is_over and (kind in _CALLS or not calls[-1].succeeded))
    times = [call.place.time for call in refused if call.place.time]
    when = f", {span(min(times), max(times))}" if times else ""
    sessions = {call.session for call in refused if call.names_session and call.session}
    where = ""
    if sessions and sessions < {call.session for call in calls}:
        where = f" They are in {listed(sorted(sessions), 2)} alone."
    log = logged_entries(audit)
    reasons = [o for o in log.client_complaints if o.stage is stage]
    if status >= 500:
        reasons = [o for o in log.complaints if o.stage is stage and o.complaint.is_error]
    statuses = listed(sorted({str(call.status) for call in refused}))
    part = share(count, len(calls), noun)
    remedy = _FOR_STATUS.get(status, "Mend the error that the API logs beside that line.")
    if status == 401 and any(client.kind == "hermes" for client in audit.settings.clients):
        remedy += " To a local address, Hermes sends an apiKey only if it is in its host block."
    option = _option_behind(calls, refused) if status in (400, 422) else ""
    if option:
        remedy = "Have the client send what the answered ones had, and report errors."
    return Balance(
        stage=stage,
        workspace=workspace,
        what=f"Each {noun} is answered",
        expected=f"each {noun} succeeds",
        seen=f"{part} got {statuses}{when}.{where}{option}" + " Later ones succeeded." * is_over,
        state=BalanceState.OK if is_a_probe else state,
        basis=BASIS,
        evidence=[
            *(call_line(audit, alike) for alike in by_route[:2]),
            *complaint_lines(audit, reasons, 1),
        ],
        summary=f"{part} failed with {statuses}",
        cause=f"Honcho refused {part} with status {statuses}, so {harm}.{option}",
        step=step(remedy),
        weight=Weight.CAUSE,
    )


def restarts(audit: Audit, _: ServerSetup) -> Balances:
    for process, starts in grouped(logged_entries(audit).starts, lambda start: start[0]).items():
        times = sorted({place.time for _, place in starts if place.time})[-10:]
        gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(times)]
        if len(gaps) >= 4 and median(gaps) < 600:
            yield Balance(
                stage=MemoryStage.QUEUE if process == "deriver" else MemoryStage.SETTINGS,
                what="Honcho stays up",
                expected=f"the {process} starts once",
                seen=f"It started {len(starts):,} times, about every {duration(median(gaps))}, "
                f"the last at {minute(times[-1])} ({starts[-1][1]}).",
                state=BalanceState.ODD,
                basis=BASIS,
                summary=f"the {process} started {len(starts):,} times",
                cause=f"The {process} keeps restarting.",
                step=step("See why it stops: read the lines before a start, and `docker ps -a`."),
            )


def caps(audit: Audit, server: ServerSetup) -> Balances:
    """Answers vary in length, so several of one round length were cut there."""
    known = {part.output_cap: part.name for part in server.model_parts() if part.output_cap}
    if cap := server.number("DIALECTIC_MAX_OUTPUT_TOKENS", "api"):
        known[cap] = "chat"
    known.setdefault(_MINIMAL_CAP, "chat minimal")
    for kind, (stage, noun) in _WORK.items():
        done = [w for w in logged_entries(audit).work_of(kind) if "output_tokens" in w.metrics]
        for workspace, work in grouped(done, lambda entry: entry.workspace).items():
            yield _cap_of(audit, work, known, stage, noun, workspace)


def _cap_of(
    audit: Audit,
    work: list[ModelWork],
    known: dict[int, str],
    stage: MemoryStage,
    noun: str,
    workspace: str | None,
) -> Balance:
    lengths = Counter(entry.metrics["output_tokens"] for entry in work)
    round_ones = (n for n in lengths if n in known or not n or (n > 32 and not (n % 50 and n % 64)))
    cap = max(round_ones, key=lengths.__getitem__, default=0)
    count, state = lengths[cap], BalanceState.OK
    if count >= max(2 if cap in known else _FEWEST_REPEATS, len(work) / 5):
        state = broken_if(2 * count > len(work) and (cap in known or not cap))
    part = share(count, len(work), noun)
    ending = f"ended at exactly {cap:,} tokens" if cap else "had no token"
    whose = f", the cap of {known[cap].replace('chat ', 'level ')}" if cap in known else ""
    choosing = (c for c in audit.settings.clients if f"chat {c.reasoning_level}" == known.get(cap))
    chosen = next((f" {c.path.name} has {c.name} ask at that level." for c in choosing), "")
    first = next((e.place for e in work if e.metrics["output_tokens"] == cap), None)
    return Balance(
        stage=stage,
        workspace=workspace,
        what="No call ends at its cap",
        expected=f"each {noun} ends by itself",
        seen=f"{part} {ending} ({first}).{chosen}"
        if state is not BalanceState.OK
        else f"{counted(len(work), noun)} of {min(lengths):,} to {max(lengths):,} tokens.",
        state=state,
        basis="Honcho's output caps",
        summary=f"{part} {ending}",
        cause=f"{part.capitalize()} {ending}{whose}, so they came back cut off or empty.",
        step=step("Ask at a higher reasoning level, or raise that part's MAX_OUTPUT_TOKENS."),
        weight=Weight.CAUSE,
    )
