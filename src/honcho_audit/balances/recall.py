"""A recall delivers what it should: in time, within its cap, and to the right audience."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ..analysis import quoter_of, readers_of
from ..analysis.ledger.accounts import Account
from ..analysis.ledger.logged import logged_entries
from ..analysis.memory.cards import cards_about
from ..honcho import Drawer, as_flag
from ..honcho.log_digest import HttpCall
from ..present.sentences import projects as sentences
from ..records import grouped
from ..states import BalanceState, CallKind, MemoryStage, WorkKind
from ..text import counted, duration, listed
from .balance import Balance, Balances, Weight, broken_if, share, step
from .quoting import call_line, observation_lines

_USUAL_ROWS, _PLUGINS_ROWS = 100, 15
_BYTES_PER_TOKEN, _TOKENS_PER_STAMP = 4.3, 14
_MOST_DRAWERS = 20
_FEWEST_TO_CROWD = 15


def _context_calls(account: Account) -> dict[Drawer, list[HttpCall]]:
    """Those that name a drawer, the busiest first."""
    by_drawer = defaultdict(list)
    for call in account.answered[CallKind.CONTEXT]:
        match call.asks:
            case observer, str(observed):
                by_drawer[Drawer(account.workspace, observer, observed)].append(call)
    return dict(sorted(by_drawer.items(), key=lambda pair: -len(pair[1]))[:_MOST_DRAWERS])


def _number(call: HttpCall, option: str) -> int | None:
    text = call.options.get(option, "")
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _rows_returned(account: Account, call: HttpCall) -> int:
    usual = account.server.number("DERIVER_WORKING_REPRESENTATION_MAX_OBSERVATIONS", "api")
    return _number(call, "max_conclusions") or usual or _USUAL_ROWS


def _is_unscoped(call: HttpCall) -> bool:
    return not as_flag(call.options.get("limit_to_session"))


def _recalled_size(account: Account, drawer: Drawer, call: HttpCall | None) -> tuple[int, str]:
    """About how many tokens a call returns of a drawer, and what they are."""
    rows = [row for row in account.observations if row.drawer == drawer]
    if call:
        rows = [row for row in rows if _is_unscoped(call) or row.session == call.session]
    rows = rows[-(_rows_returned(account, call) if call else _USUAL_ROWS) :]
    cards = cards_about(account.audit, account.workspace, [drawer.observed])
    lines = [line for card in cards if card.drawer == drawer for line in card.lines]
    size = sum(row.bytes for row in rows) + sum(len(line.encode()) for line in lines)
    tokens = int(round(size / _BYTES_PER_TOKEN + _TOKENS_PER_STAMP * len(rows), -1))
    card = f" and {counted(len(lines), 'card line')}" if lines else ""
    return tokens, (
        f"{counted(len(rows), 'observation')}{card} of {drawer} come to about {tokens:,} tokens, "
        "by their length and with Honcho's timestamps."
    )


def token_cap(account: Account) -> Balances:
    for drawer, calls in _context_calls(account).items():
        last = calls[-1]
        if not (cap := _number(last, "tokens")) or not last.names_session:
            continue
        tokens, seen = _recalled_size(account, drawer, last)
        yield Balance(
            stage=MemoryStage.RECALL,
            what="A recall stays within its cap",
            expected=f"at most {cap:,} tokens, as the context call asks ({last.place})",
            seen=seen,
            state=BalanceState.ODD if tokens > 0.95 * cap else BalanceState.OK,
            basis="the logged call",
            summary=f"about {tokens:,} tokens of memory, for a cap of {cap:,}",
            cause=f"Observations and the card fill about {tokens:,} tokens of a {cap:,}-token "
            "context. Honcho does not cut them, so no room is left for messages or the summary.",
            step=step("Have the client send max_conclusions, or a higher `tokens`."),
            weight=Weight.CAUSE,
        )


def clients_cap(account: Account) -> Balances:
    for client in account.clients:
        cap = client.promises.context_tokens if client.promises else None
        filled = (d for d in account.read if d in account.drawers and d.observed != client.agent)
        drawer = max(filled, key=lambda name: account.drawers[name].size, default=None)
        if cap and drawer:
            tokens, seen = _recalled_size(account, drawer, None)
            yield Balance(
                stage=MemoryStage.RECALL,
                what=f"What {client.name} fetches fits its cap",
                expected=f"at most {cap:,} tokens, by contextTokens",
                seen=seen,
                state=BalanceState.ODD if tokens > 1.5 * cap else BalanceState.OK,
                basis=client.path.name,
                summary=f"about {tokens:,} tokens of memory, for contextTokens {cap:,}",
                cause=f"{client.name} cuts what it injects at contextTokens {cap:,}, and the "
                f"memory is about {tokens:,} tokens, so the end, such as the card, is left out.",
                step=step(f"If that is not meant, raise contextTokens in {client.path}."),
            )


def _whole_drawer_reads(account: Account) -> Iterator[tuple[Drawer, int]]:
    """Each drawer that is read without regard to the session, with the rows that a call takes."""
    logged = _context_calls(account)
    for drawer, calls in logged.items():
        if _is_unscoped(calls[-1]):
            yield drawer, _rows_returned(account, calls[-1])
    if not account.calls:
        is_a_plugin = any(client.kind == "claude-honcho" for client in account.clients)
        rows = _PLUGINS_ROWS if is_a_plugin else _USUAL_ROWS
        yield from ((drawer, rows) for drawer in account.read[:_MOST_DRAWERS])


def crowding(account: Account) -> Balances:
    """One session's observations push those of the others out of a recall."""
    active = Counter(message.session for message in account.spoken)
    for drawer, rows in _whole_drawer_reads(account):
        sizes = account.drawers[drawer].by_session if drawer in account.drawers else Counter()
        top, most = max(
            ((s, n) for s, n in sizes.items() if s), key=lambda p: p[1], default=("", 0)
        )
        if most < _FEWEST_TO_CROWD or 2 * most <= sizes.total():
            continue
        others = [session for session, turns in active.items() if session != top and turns >= 2]
        if drawer.is_own and drawer.observer in account.agents:
            if others and _is_one_sitting(account, top) and most >= 0.65 * sizes.total():
                yield _self_image(account, drawer, top, most, sizes.total())
        elif most > rows and (small := [s for s in others if 0 < 6 * sizes[s] <= most]):
            yield _crowded_out(drawer, top, sizes, min(small, key=sizes.__getitem__), rows)


def projects(account: Account) -> Balances:
    for mixed in account.mixed[:1]:
        told = sentences.mixes(mixed.session, mixed.projects)
        others = len(account.mixed) - 1
        yield Balance(
            stage=MemoryStage.RECALL,
            what="A session holds one project",
            expected="a session for each project, so that a recall can be limited to it",
            seen=f"{told}, by {mixed.told_by}."
            + (f" The same goes for {counted(others, 'other session')}." * bool(others)),
            state=BalanceState.ODD,
            basis=mixed.told_by,
            evidence=[quoter_of(account.audit).whole(sentences.project_list(mixed.projects))[:300]],
            summary=told,
            cause=f"{told}, so its summary and any recall mix them.",
            step=step(sentences.HOW_TO_SPLIT),
        )


def _is_one_sitting(account: Account, session: str) -> bool:
    times = [message.created_at for message in account.by_session.get(session, ())]
    return bool(times) and (max(times) - min(times)).total_seconds() <= 1800


def _crowded_out(
    drawer: Drawer, top: str, sizes: Counter[str | None], small: str, rows: int
) -> Balance:
    part = share(sizes[top], sizes.total(), "observation")
    return Balance(
        stage=MemoryStage.RECALL,
        what="A recall is about the project at hand",
        expected=f"each session has a part in the {rows:,} rows that a recall takes",
        seen=f"{part} in {drawer} are from {top}, against {sizes[small]:,} from {small}. One main "
        "project is normal too.",
        state=BalanceState.ODD,
        basis="the call, which names no session",
        summary=f"{part} that are read come from {top}",
        cause=f"Recall reads all of {drawer}, and {top} holds {sizes[top] / sizes.total():.0%} of "
        f"it, which crowds out {small}.",
        step=step(
            "Give the projects a workspace each, or limit recall to the session. To measure it:",
            "recall",
            "--replay",
            f"--reader={drawer.argument}",
            workspace=drawer.workspace,
        ),
        weight=Weight.SYMPTOM,
    )


def _self_image(account: Account, drawer: Drawer, top: str, most: int, total: int) -> Balance:
    rows = [row for row in account.observations if row.drawer == drawer and row.session == top]
    part = share(most, total, "observation")
    return Balance(
        stage=MemoryStage.DRAWER,
        what="An agent's memory of itself is not one sitting",
        expected="lasting facts, from many conversations",
        seen=f"{part} in {drawer} come from a few minutes of session {top}, and that drawer is "
        "read on each turn. A work log looks the same.",
        state=BalanceState.ODD,
        basis="what the client reads",
        evidence=observation_lines(account.audit, [row.id for row in rows[-2:]]),
        summary=f"{part} in {drawer} are from one sitting",
        cause=f"{drawer.observer} observes itself and reads that back, and its passing remarks in "
        f"session {top} make up {most / total:.0%} of what it knows of itself.",
        step=step(
            "If they are passing remarks, forget them and turn off its observe_me. To judge them:",
            "drawers",
            drawer.argument,
            f"--session={top}",
            workspace=drawer.workspace,
        ),
        weight=Weight.SYMPTOM,
    )


def audience(account: Account) -> Balances:
    """What was said before some people reaches a prompt before others."""
    people = {s: {m.peer for m in ms} - account.agents for s, ms in account.by_session.items()}
    for drawer, calls in _context_calls(account).items():
        if drawer.observed in account.agents or drawer not in account.drawers:
            continue
        sources = [s for s, n in account.drawers[drawer].by_session.items() if n and s in people]
        unscoped = grouped(filter(_is_unscoped, calls), lambda call: call.session)
        crossings = (
            (source or "", target, strangers)
            for target in list(unscoped)[-_MOST_DRAWERS:]
            if drawer.observed in people.get(target, ())
            for source in sources[:_MOST_DRAWERS]
            if (strangers := people.get(target, set()) - people[source or ""] - {drawer.observed})
        )
        for source, target, strangers in crossings:
            count = sum(map(len, unscoped.values()))
            yield Balance(
                stage=MemoryStage.RECALL,
                what="A recall is for this audience",
                expected="limit_to_session, where a person talks before different people",
                seen=f"{counted(count, 'context call')} read {drawer} without it. What was said in "
                f"{source} is recalled in {target}, before {listed(sorted(strangers))}.",
                state=BalanceState.ODD,
                basis="the logged calls, and who spoke where",
                evidence=[call_line(account.audit, unscoped[target])],
                summary=f"what {drawer.observed} said in one channel is recalled in another",
                cause=f"Recall is not limited to the session, so what {drawer.observed} said in "
                f"one channel reaches another, where {listed(sorted(strangers))} never heard it.",
                step=step(
                    "Have the client send limit_to_session, or give each channel a workspace."
                ),
                weight=Weight.CAUSE,
            )
            return


def empty_reads(account: Account) -> Balances:
    """The drawer that is asked about a person is not far emptier than another about them."""
    readers = readers_of(account.audit)
    for drawer, calls in _context_calls(account).items():
        is_empty = drawer not in account.drawers or not account.drawers[drawer].size
        if not is_empty or drawer.observed in account.agents or len(calls) < 3:
            continue
        filled = {d: c.size for d, c in account.drawers.items() if d.observed not in account.agents}
        unread = [d for d in filled if filled[d] and not readers.surely_reads(d)]
        has_spoken = any(message.peer == drawer.observed for message in account.spoken)
        unread = [d for d in unread if d.observed == drawer.observed or not has_spoken]
        if fullest := max(unread, key=filled.__getitem__, default=None):
            yield Balance(
                stage=MemoryStage.RECALL,
                what="The drawer that is asked is filled",
                expected=f"observations in {drawer}",
                seen=f"{counted(len(calls), 'call')} asked it, and it is empty. {fullest} holds "
                f"{filled[fullest]:,}.",
                state=broken_if(len(calls) >= 5),
                basis="the logged calls",
                evidence=[call_line(account.audit, calls)],
                summary=f"the client asks {drawer}, which is empty",
                cause=f"The client asks {drawer}, which is empty. The facts are in {fullest}.",
                step=step(
                    f"If the facts are right, have it ask {fullest.chat_call} too. See:",
                    "drawers",
                    workspace=account.workspace,
                ),
                weight=Weight.CAUSE,
                covers=["unread-drawer"] if len(calls) >= 5 else (),
            )


def timeouts(account: Account) -> Balances:
    chats = logged_entries(account.audit).work_of(WorkKind.CHAT)
    mine = (w for w in chats if w.workspace in (None, account.workspace))
    seconds = sorted(work.metrics.get("total_duration", 0) / 1000 for work in mine)
    for client in (client for client in account.clients if client.may_chat and client.reads):
        in_background = client.is_plugin and not client.waits_for_chat
        wait = client.http_timeout if in_background else client.timeout_seconds
        if not (wait and seconds):
            continue
        late = sum(length > wait for length in seconds)
        part = share(late, len(seconds), "chat answer")
        is_off = late >= max(2, len(seconds) / 10)
        yield Balance(
            stage=MemoryStage.RECALL,
            what=f"Answers come before {client.name} gives up",
            expected=f"an answer within {duration(wait)}",
            seen=f"{part} took longer; the slowest took {duration(seconds[-1])}.",
            state=broken_if(2 * late > len(seconds)) if is_off else BalanceState.OK,
            basis=client.path.name,
            summary=f"{part} came after {client.name}'s {duration(wait)} timeout",
            cause=f"{part.capitalize()} took longer than the {duration(wait)} that {client.name} "
            "waits, so they were paid for and never used.",
            step=step("Raise the client's timeout, or ask at a lower level or a faster model."),
            weight=Weight.CAUSE,
        )
