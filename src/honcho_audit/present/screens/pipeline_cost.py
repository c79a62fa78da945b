"""The part of `audit pipeline` on what the models were paid for."""

from collections.abc import Iterator

from ...answers.cost import Cost, DialecticCost
from ...settings.scope import Scope
from ...text import counted, duration, minute
from ..blocks import Block, Cell, Heading, Paragraph, View, aside, table

SCREEN_DAYS = 7
SCREEN_ROUTES = 8
_LOWER_BOUND = (
    "The deriver's tokens are a lower bound from the rows: only messages that left an "
    "observation, without its prompt or the turns around them."
)


def cost_blocks(cost: Cost, scope: Scope, view: View) -> Iterator[Block]:
    if not cost.has_log:
        deriver = cost.deriver
        yield Paragraph(
            f"The deriver made at least {counted(deriver.calls, 'call')} on at least "
            f"{counted(deriver.input_tokens_at_least, 'token')}. --log adds what chat costs.",
            "Cost",
        )
        return
    yield from (Heading("Cost"), _totals(cost))
    if cost.dialectic:
        yield from _chat_notes(cost.dialectic)
    else:
        yield Paragraph("The log has no line of the API server, so its cost is unknown.", "Chat")
    yield from _day_blocks(cost, view)
    yield aside(" ".join(_limits(cost, scope)))
    if cost.refused:
        shown, note = view.first(cost.refused, SCREEN_ROUTES, "routes")
        cells = (
            (row.requests, str(row.status), f"{row.route.split()[0]} {row.path}") for row in shown
        )
        yield from (
            Heading("Refused requests"),
            table(("count", "status"), cells, ["first request"]),
            *note,
        )


def refusals(cost: Cost) -> str:
    """For the end of a headline. Clients look for rows that may be missing, so 404 is left out."""
    count = sum(row.requests for row in cost.refused or () if row.status != 404)
    return f" The log has {counted(count, 'refused request')}." if count else ""


def _time(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else duration(seconds)


def _totals(cost: Cost) -> Block:
    chat, deriver = cost.dialectic, cost.deriver

    def least(count: int) -> Cell:
        return f"at least {count:,}"

    of_chat: list[Cell] = ["-"] * 5
    if chat and (chat.calls or not chat.unmeasured_calls):
        of_chat = [chat.calls, chat.input_tokens, chat.output_tokens]
        of_chat += [_time(chat.latency_p50_seconds), _time(chat.latency_p95_seconds)]
    of_deriver = [
        deriver.calls if deriver.calls_from == "log" else least(deriver.calls),
        least(deriver.input_tokens_at_least),
        "-",
        _time(deriver.latency_p50_seconds),
        _time(deriver.latency_p95_seconds),
    ]
    names = ("calls", "tokens in", "tokens out", "p50", "p95")
    return table(("", "chat>", "deriver>"), zip(names, of_chat, of_deriver, strict=True))


def _chat_notes(chat: DialecticCost) -> Iterator[Block]:
    if call := chat.largest_call:
        when = f" at {minute(call.at)}" if call.at else ""
        yield Paragraph(
            f"One chat call{when} read {counted(call.input_tokens, 'token')}, in "
            f"{_time(call.seconds)}.",
            "Largest",
        )
    for late in chat.over_timeout:
        yield Paragraph(
            f"{late.calls:,} of {counted(chat.calls, 'chat call')} ({late.share:.0%}) took longer "
            f"than the {duration(late.timeout_seconds)} that {late.client} waits. The log does not "
            "say whose they were.",
            "Timeout",
            "warn" if late.calls else "plain",
        )
    if chat.unmeasured_calls:
        yield Paragraph(
            f"The log has no figures for {counted(chat.unmeasured_calls, 'more chat call')}. "
            "Honcho writes them at LOG_LEVEL=INFO, on standard error.",
            "Missing",
            "warn",
        )


def _day_blocks(cost: Cost, view: View) -> Iterator[Block]:
    if not any(row.dialectic_calls or row.deriver_calls for row in cost.days):
        return
    shown, note = view.first(cost.days[::-1], SCREEN_DAYS, "days, the most recent")
    cells = (
        (
            str(row.day),
            row.dialectic_calls or "-",
            row.dialectic_input_tokens or "-",
            row.deriver_calls or "-",
            row.deriver_input_tokens_at_least,
        )
        for row in shown[::-1]
    )
    yield from (table(("day", "chat calls>", "tokens>", "deriver calls>", "tokens>"), cells), *note)


def _limits(cost: Cost, scope: Scope) -> Iterator[str]:
    yield _LOWER_BOUND
    yield "The rest is from the log, which may cover a shorter time."
    if scope.workspace or scope.session or scope.peer:
        yield "Its calls are those of the whole server."
    if cost.untimed_calls:
        window = " and outside any --since or --until" if scope.since or scope.until else ""
        yield (
            f"It has no time for {counted(cost.untimed_calls, 'call')}, counted in the totals "
            f"alone{window}; `docker compose logs -t` adds times."
        )
