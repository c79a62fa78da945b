"""Each client does what its settings promise, and those settings are read at all."""

import re
from collections import Counter
from math import ceil

from ..analysis.ledger.accounts import Account
from ..honcho import Client
from ..honcho.log_digest import HttpCall
from ..honcho.promises import Promises, UnreadKey
from ..records import grouped
from ..settings.server_setup import host_of
from ..states import BalanceState, CallKind, MemoryStage
from ..text import counted, listed, named
from .balance import Balance, Balances, Weight, broken_if, share, step

FEWEST_TURNS = 6
_LASTING = ("per-repo", "per-directory", "global", "git-branch")
_AN_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-|\d{8}[_-]\d{6}")
_GATEWAY_KEY = re.compile(r"agent-[\w-]+-\d{4,}")


def _plugins(account: Account) -> list[tuple[Client, Promises]]:
    return [(client, client.promises) for client in account.clients if client.promises]


def _answered(account: Account, client: Client) -> dict[CallKind, list[HttpCall]]:
    """A call that names no session is taken to belong to the last one that did."""
    sessions = account.sessions_of(client)
    return {k: [c for c in account.answered[k] if c.session in sessions] for k in CallKind}


def _unread_words(key: UnreadKey) -> str:
    if key.choices:
        return f"{key.key} is none of {listed(key.choices, 5).replace(' and ', ' or ')}"
    if key.belongs_at_the_top:
        return f"{key.key} is read only at the top of the file, not in the host's block"
    return f"{key.key} is not read, though {key.meant} would be"


def keys(account: Account) -> Balances:
    for client, promises in _plugins(account):
        told = list(map(_unread_words, promises.unread_keys))
        recalls = client.reads or client.cards
        is_off = not (client.stores or client.opted_out or recalls or client.blocked)
        told += ["it is turned off there"] if is_off else []
        yield Balance(
            stage=MemoryStage.SETTINGS,
            what=f"{client.name} reads each key",
            expected=f"each key in {client.path.name} is one that {client.name} reads there",
            seen=f"{'; '.join(told[:3])}." if told else "No key is known to be out of place.",
            state=BalanceState.ODD if told else BalanceState.OK,
            basis=f"{client.name}'s source",
            summary=f"{client.path.name}: {listed(told, 1)}",
            cause=f"In {client.name}'s {client.path.name}, {listed(told, 1)}.",
            step=step(f"Correct that in {client.path}, and restart the client."),
            weight=Weight.CAUSE,
        )


def presence(account: Account) -> Balances:
    """A client that is set up for this workspace has left something in it."""
    speakers = {message.peer for message in account.messages}
    for client, promises in _plugins(account):
        if client.opted_out or (not client.stores and client.reads and not client.blocked):
            yield Balance(
                stage=MemoryStage.SETTINGS,
                what=f"{client.name} saves its turns",
                expected="saving is on",
                seen=f"{client.path.name} turns it off.",
                state=BalanceState.ODD,
                basis=client.path.name,
                summary=f"{client.name} is set not to save messages",
                cause=f"{client.path.name} tells {client.name} not to save messages.",
                step=step("If that is not meant, turn saving on.", "clients", str(client.path)),
                weight=Weight.CAUSE,
            )
        elif client.stores and client.agent not in speakers and not account.audit.scope.narrowed:
            address = host_of(promises.address) if promises.address else None
            others, where = listed(sorted(speakers)) or "none", f"Its address is {address}."
            if address in (None, "production"):
                where = "Its file has no address, so it may post to the hosted Honcho."
            if client.kind == "hermes" and client.users_from == "guess":
                where += " With no peerName, releases after 0.19 save only what a gateway sends."
            yield Balance(
                stage=MemoryStage.SETTINGS,
                what=f"{client.name} posts here",
                expected=f"messages of {client.agent}, the agent in {client.path.name}",
                seen=f"There is none; the speakers are {others}. {where}",
                state=broken_if(address in (None, "production")),
                basis=client.path.name,
                summary=f"no message here is by {client.name}'s agent, {client.agent}",
                cause=f"Nothing that {client.name} says arrives in this workspace. {where}",
                step=step("Check its address and names.", "clients", str(client.path)),
                weight=Weight.CAUSE,
            )


def saving(account: Account) -> Balances:
    for client, promises in _plugins(account):
        if promises.saves_late and client.stores:
            yield Balance(
                stage=MemoryStage.CAPTURE,
                what=f"{client.name} saves from a conversation's start",
                expected="each turn is posted",
                seen="With recallMode tools, it opens its session at the model's first Honcho tool "
                "call. Earlier turns leave no trace in the log or the rows.",
                state=BalanceState.ODD,
                basis=f"{client.name} as it is shipped",
                summary="with recallMode tools, turns before the first tool call are not saved",
                cause=f"With recallMode tools, {client.name} saves nothing of a conversation until "
                "the model first uses a Honcho tool.",
                step=step(f"Set initOnSessionStart to true in {client.path}."),
                weight=Weight.CAUSE,
            )


def reading(account: Account) -> Balances:
    """Whoever stores turns asks for memory too."""
    sides = [(c, _answered(account, c)) for c, p in _plugins(account) if p.recalls_unasked]
    for client, calls in sides if _plugins(account) else [(None, account.answered)]:
        posts, contexts = len(calls[CallKind.POST]), len(calls[CallKind.CONTEXT])
        others = len(calls[CallKind.CHAT]) + len(calls[CallKind.LOOK_UP])
        was_refused = any(c.asks and not c.succeeded for c in account.calls)
        if posts < FEWEST_TURNS or was_refused or (client and not client.reads):
            continue
        # Some fetch only when a conversation starts, and every few minutes.
        never_reads = not contexts and 8 * others <= posts
        name = client.name if client else "The client"
        chats = counted(len(calls[CallKind.CHAT]), "chat call")
        yield Balance(
            stage=MemoryStage.RECALL,
            what=f"{name} reads as well as stores",
            expected="a context call when a conversation starts, if not on each turn",
            seen=f"{counted(posts, 'post')}, {counted(contexts, 'context call')} and {chats}.",
            state=broken_if(client) if never_reads else BalanceState.OK,
            basis=f"{client.path.name}, and what {name} does" if client else "what clients do",
            summary=f"{counted(posts, 'post')}, but no context call and {chats}",
            cause=f"{name} stores its turns but hardly ever reads, so memory reaches no prompt.",
            step=step("Upgrade the client, and see that its recall is on and not left to tools."),
            weight=Weight.CAUSE,
        )


def cadence(account: Account) -> Balances:
    for client, promises in _plugins(account):
        calls = _answered(account, client)
        posts, joins = calls[CallKind.POST], calls[CallKind.JOIN]
        if not (promises.chat_every and promises.recalls_unasked and len(posts) >= FEWEST_TURNS):
            continue
        rebuilt = _rebuilt_sessions(posts, joins)
        if rebuilt:
            yield _rebuilding(client, rebuilt, len(calls[CallKind.CHAT]))
        starts = max(len(joins), len({call.session for call in posts}))
        yield _pace(
            client,
            "chat call",
            f"dialecticCadence {promises.chat_every}",
            turns=len(posts),
            due=ceil(len(posts) / promises.chat_every) * promises.chats_at_once,
            spare=starts * promises.chats_at_once,
            made=len(calls[CallKind.CHAT]),
        )
        if promises.context_every:
            refreshes = Counter(c.asks for c in calls[CallKind.CONTEXT] if c.method == "GET")
            yield _pace(
                client,
                "refresh",
                f"contextCadence {promises.context_every}",
                turns=len(posts),
                due=ceil(len(posts) / promises.context_every),
                spare=2 * starts,
                made=max((count for asks, count in refreshes.items() if asks), default=0),
            )


def _rebuilt_sessions(posts: list[HttpCall], joins: list[HttpCall]) -> dict[str, tuple[int, int]]:
    """Those that are set up anew for nearly every turn, with their set-ups and turns."""
    turns = Counter(call.session or "" for call in posts)
    set_ups = Counter(call.session or "" for call in joins)
    return {
        s: (n, turns[s]) for s, n in set_ups.items() if n >= max(5, 0.8 * turns[s]) and turns[s]
    }


def _rebuilding(client: Client, sessions: dict[str, tuple[int, int]], chats: int) -> Balance:
    set_ups, turns = (sum(column) for column in zip(*sessions.values(), strict=True))
    where = named("session", sessions)
    return Balance(
        stage=MemoryStage.RECALL,
        what=f"{client.name} lives from turn to turn",
        expected="one set-up for each conversation, since it fetches memory for the next turn",
        seen=f"{where} was set up {set_ups:,} times in {counted(turns, 'turn')}. There were "
        f"{counted(chats, 'chat call')} in all. The server cannot see whether an answer was used.",
        state=BalanceState.ODD,
        basis=f"{client.name} as it is shipped",
        summary=f"{client.name} is set up anew on each turn of {where}",
        cause=f"{client.name} is rebuilt on every turn of {where}, so the memory that it fetches "
        "for the next turn is probably thrown away.",
        step=step("Keep one agent alive for the whole conversation, or upgrade the client."),
        weight=Weight.CAUSE,
    )


def _pace(
    client: Client, noun: str, setting: str, *, turns: int, due: int, spare: int, made: int
) -> Balance:
    """`spare` allows for the calls at each conversation's start."""
    too_many, too_few = made > 1.5 * (due + spare) + 1, 3 * made < due - 3
    calls = counted(made, noun, "refreshes" if noun == "refresh" else "")
    harm = "which costs model calls" if too_many else "so its memory goes stale"
    return Balance(
        stage=MemoryStage.SETTINGS if too_many else MemoryStage.RECALL,
        what=f"{client.name} keeps its {setting.split()[0]}",
        expected=f"about {due:,} in {counted(turns, 'turn')}, at {setting}",
        seen=f"{calls}." + (" The model's own tool calls count too." if too_many else ""),
        state=BalanceState.ODD if too_many or too_few else BalanceState.OK,
        basis=client.path.name,
        summary=f"{calls} in {counted(turns, 'turn')}, at {setting}",
        cause=f"{client.name} does not keep {setting}: it made {calls} in "
        f"{counted(turns, 'turn')}, {harm}.",
        step=step(
            f"Put {setting.split()[0]} at the top of {client.path.name} as well, or upgrade: some "
            "releases do not read it in the host's block."
        ),
    )


def sessions(account: Account) -> Balances:
    for client, promises in _plugins(account):
        if (strategy := promises.session_strategy) not in _LASTING:
            continue
        names = sorted(account.sessions_of(client) & account.by_session.keys())
        names = [name for name in names if not _GATEWAY_KEY.match(name)]
        strays = [name for name in names if _is_of_one_chat(account, client, name)]
        if strategy == "global" and client.kind == "hermes":
            strays = [name for name in names if not name.endswith(account.workspace)]
        is_off = len(strays) >= 2 and 5 * len(strays) >= 2 * len(names)
        part = share(len(strays), len(names), "session")
        yield Balance(
            stage=MemoryStage.SETTINGS,
            what=f"{client.name} keeps its session strategy",
            expected=f"sessions that last, by sessionStrategy {strategy}",
            seen=f"{part} are named after one chat, such as {listed(strays, 2)}."
            if is_off
            else f"{counted(len(names), 'session')}.",
            state=BalanceState.ODD if is_off else BalanceState.OK,
            basis=client.path.name,
            summary=f"{part} are named after one chat, although the strategy is {strategy}",
            cause=f"Each chat's title or id names a session of its own, although sessionStrategy "
            f"is {strategy}, so a new chat starts without the earlier ones' messages.",
            step=step(
                f"Map the folder to one session under `sessions` in {client.path.name}, or upgrade."
            ),
        )


def _is_of_one_chat(account: Account, client: Client, name: str) -> bool:
    """Named like a sentence or an id, and never returned to."""
    words = re.findall("[^-_]+", name)
    is_a_title = client.kind == "hermes" and len(words) >= (3 if name[:1].isupper() else 4)
    days = grouped(account.by_session[name], lambda message: message.created_at.date())
    return bool(is_a_title or _AN_ID.search(name)) and len(days) <= 2
