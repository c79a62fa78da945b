"""What recall and the deriver cost, from Honcho's log and the rows."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime
from typing import Literal

from ..analysis import Audit, quoter_of
from ..analysis.logged_calls import CallTotals, in_window
from ..honcho.log import Log
from ..present.sentences import gaps
from ..records import Record, ScreenOnly


class LargestCall(Record):
    at: datetime | None
    input_tokens: int
    output_tokens: int
    seconds: float


class OverTimeout(Record):
    client: str
    timeout_seconds: float
    calls: int
    share: float


class DialecticCost(Record):
    calls: int
    input_tokens: int
    output_tokens: int
    latency_p50_seconds: float | None
    latency_p95_seconds: float | None
    largest_call: LargestCall | None
    over_timeout: Sequence[OverTimeout]
    unmeasured_calls: int
    """Chat requests in the log that left no PERFORMANCE entry."""


class DeriverCost(Record):
    calls: int
    calls_from: Literal["log", "rows"]
    input_tokens_at_least: int
    latency_p50_seconds: float | None
    latency_p95_seconds: float | None
    batches: int
    """Those that left an observation, to which the tokens belong."""


class DayCost(Record):
    """What comes from the log is null on a day for which it has no call."""

    day: date
    dialectic_calls: int | None
    dialectic_input_tokens: int | None
    dialectic_output_tokens: int | None
    deriver_calls: int | None
    deriver_batches: int
    deriver_input_tokens_at_least: int


class Refused(Record):
    route: str
    status: int
    requests: int
    path: str
    """The first of them, as it was requested."""


class Cost(Record):
    dialectic: DialecticCost | None
    """Null without the API server's log."""
    deriver: DeriverCost
    days: Sequence[DayCost]
    untimed_calls: int
    """They are in the totals, and in no day."""
    refused: Sequence[Refused] | None
    has_log: ScreenOnly[bool]


class _DerivedOnDay(Record):
    day: date
    batches: int
    tokens: int


def cost_of(audit: Audit) -> Cost:
    derived = {row.day: row for row in audit.db.rows("pipeline/derived_tokens", _DerivedOnDay)}
    batches, tokens = (
        sum(r.batches for r in derived.values()),
        sum(r.tokens for r in derived.values()),
    )
    deriver = DeriverCost(
        calls=batches,
        calls_from="rows",
        input_tokens_at_least=tokens,
        latency_p50_seconds=None,
        latency_p95_seconds=None,
        batches=batches,
    )
    if (log := audit.settings.log) is None:
        return Cost(None, deriver, _days(derived, [{}] * 4), 0, None, has_log=False)
    chats, passes = CallTotals(log.dialectic, audit.scope), CallTotals(log.deriver, audit.scope)
    if log.deriver.keys:
        latencies = passes.seconds_at(50), passes.seconds_at(95)
        deriver = DeriverCost(passes.count, "log", tokens, *latencies, batches)
    logged = [*map(chats.by_day, (None, "input_tokens", "output_tokens")), passes.by_day()]
    return Cost(
        _dialectic(audit, log, chats) if log.requests or log.dialectic.keys else None,
        deriver,
        _days(derived, logged),
        chats.untimed + passes.untimed,
        _refused(audit, log) if log.requests else None,
        has_log=True,
    )


def cost_warnings(audit: Audit) -> list[str]:
    scope = audit.scope
    if audit.settings.log and (scope.workspace or scope.session or scope.peer):
        return [gaps.LOG_IS_NOT_NARROWED]
    return []


def _dialectic(audit: Audit, log: Log, chats: CallTotals) -> DialecticCost:
    clients = audit.settings.clients if chats.count else ()
    asking = (c for c in clients if c.may_chat and (c.reads or c.partly_read))
    waits = {client.name: wait for client in asking if (wait := client.timeout_seconds)}
    late = {name: chats.longer_than(wait) for name, wait in waits.items()}
    return DialecticCost(
        calls=chats.count,
        input_tokens=chats.total("input_tokens"),
        output_tokens=chats.total("output_tokens"),
        latency_p50_seconds=chats.seconds_at(50),
        latency_p95_seconds=chats.seconds_at(95),
        largest_call=LargestCall(*chats.largest()) if chats.count else None,
        over_timeout=[
            OverTimeout(name, waits[name], n, round(n / chats.count, 4)) for name, n in late.items()
        ],
        unmeasured_calls=max(0, log.chats - len(log.dialectic.keys)),
    )


def _days(derived: dict[date, _DerivedOnDay], logged: list[dict[date, int]]) -> list[DayCost]:
    calls, read, written, passes = logged
    rows = (
        derived.get(day, _DerivedOnDay(day, 0, 0)) for day in sorted({*derived, *calls, *passes})
    )
    return [
        DayCost(
            day=row.day,
            dialectic_calls=calls.get(row.day),
            dialectic_input_tokens=read.get(row.day),
            dialectic_output_tokens=written.get(row.day),
            deriver_calls=passes.get(row.day),
            deriver_batches=row.batches,
            deriver_input_tokens_at_least=row.tokens,
        )
        for row in rows
    ]


def _refused(audit: Audit, log: Log) -> list[Refused]:
    counts: Counter[tuple[str, int]] = Counter()
    paths: dict[tuple[str, int], str] = {}
    for (workspace, route, status), times in log.refused.items():
        if workspace is None or audit.scope.workspace in (None, workspace):
            paths.setdefault((route, status), log.refused_paths[workspace, route, status])
            counts[route, status] += int(in_window(times, audit.scope).sum())
    ordered = sorted(+counts, key=lambda key: (-counts[key], key))
    return [Refused(*key, counts[key], quoter_of(audit).error(paths[key])) for key in ordered]
