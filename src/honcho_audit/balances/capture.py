"""Each typed turn is stored whole, and what is stored as speech is speech."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from typing import Any, NamedTuple

from ..analysis import quoter_of
from ..analysis.ledger.accounts import Account
from ..analysis.ledger.rows import LedgerMessage
from ..honcho.log_digest import HttpCall
from ..records import grouped
from ..states import FAULTY_ARRIVALS, Arrival, BalanceState, CallKind, MemoryStage
from ..text import counted, listed, minute, named
from ..traits import Trait
from .balance import Balance, Balances, Weight, broken_if, share, step, what_sets_apart
from .quoting import message_lines

_FEWEST_COPIES, _SHORTEST_SCRIPT = 5, 40
_SHORTEST_CAP = 200
_LISTED = re.compile(r"'([^']{4,})'[,\]]")
_BEFORE_THE_CLIENT = timedelta(hours=1)


def _filter_behind(account: Account, lost: list[str]) -> tuple[str, str] | None:
    """A list in a client's settings with an entry that nearly all of them have, and that entry."""
    for client in account.clients if len(lost) > 1 else ():
        for key, value in client.promises.settings.items() if client.promises else ():
            for entry in _LISTED.findall(value) if value.startswith("[") else ():
                if sum(entry in text for text in lost) >= max(2, 0.75 * len(lost)):
                    return f"{key} in {client.path.name}", entry
    return None


def typed_turns(account: Account) -> Balances:
    turns = account.typed
    if account.messages and not account.audit.scope.narrowed:
        # Transcripts go back to before the client was given a memory.
        start = min(m.created_at for m in account.messages) - _BEFORE_THE_CLIENT
        turns = [t for t in turns if t.workspace or (t.traits[Trait.TIME] or start) >= start]
    if not turns:
        return
    stored = {turn.traits[Trait.PROJECT] for turn in turns if turn.workspace}
    projects = {None, *(stored or (turn.traits[Trait.PROJECT] for turn in turns))}
    is_as_shipped = any(c.promises and c.promises.saves_late for c in account.clients)
    for arrival, words in FAULTY_ARRIVALS.items():
        failing = [turn for turn in turns if turn.arrival is arrival]
        if not failing and arrival is not Arrival.LOST:
            continue
        part = share(len(failing), len(turns), "typed turn")
        apart = what_sets_apart(turns, lambda turn, a=arrival: turn.arrival is a, "turn")  # type: ignore[misc]
        in_use = [turn for turn in failing if turn.traits[Trait.PROJECT] in projects]
        is_sure = arrival is Arrival.LOST and len(in_use) >= 3 and not is_as_shipped
        if failing and not in_use:
            apart += " Nothing of that project is stored here, which may be meant."
        lost, remedy = (
            [turn.lost for turn in failing if turn.lost],
            "Upgrade the client or mend its hook",
        )
        quote, evidence = quoter_of(account.audit).excerpt, []
        if found := _filter_behind(account, [entry.text for _, entry in lost]):
            apart = f"They share a text that is listed under {found[0]}, which may drop them."
            remedy, evidence = "Narrow or remove that entry", [f"{found[0]}: {quote(found[1])}"]
        evidence += [f"{f.path.name}, {entry.place}: {quote(entry.text)}" for f, entry in lost[-2:]]
        yield Balance(
            stage=MemoryStage.CAPTURE,
            what="Each typed turn is stored"
            if arrival is Arrival.LOST
            else "Turns arrive as typed",
            expected=f"{counted(len(turns), 'turn')}, each stored once and whole",
            seen=f"{part} {words}. {apart}" if failing else "All are stored.",
            state=broken_if(is_sure) if failing else BalanceState.OK,
            basis="the transcripts",
            evidence=evidence,
            summary=f"{part} {words}",
            cause=f"{part.capitalize()} {words} in Honcho. {apart}",
            step=step(
                f"{remedy}, then say those things again. To list them:",
                "capture",
                str(lost[-1][0].path.parent) if lost else "PATH",
                workspace=account.workspace,
            ),
            weight=Weight.CAUSE if len(in_use) >= 3 else Weight.REMARK,
        )


class _Prompt(NamedTuple):
    """A session's context was fetched, which a client does for each prompt."""

    was_posted: bool
    traits: dict[Trait, Any]


def _prompts_in(account: Account, calls: list[HttpCall]) -> Iterator[_Prompt]:
    session = calls[0].session or ""
    reads = Counter(call.asks for call in calls if call.kind is CallKind.CONTEXT)
    usual = max(reads, key=reads.__getitem__, default=None)
    began = [message.created_at for message in account.by_session.get(session, ())[:1]]
    # One that fetches for the next turn does so twice more at a conversation's start.
    spare = position = 0
    waiting: HttpCall | None = None
    for call in [*calls, None]:
        is_a_read = call is not None and call.kind is CallKind.CONTEXT and call.asks == usual
        was_posted = call is not None and call.kind is CallKind.POST
        if call and call.kind is CallKind.JOIN and usual is None:
            spare, waiting = 2, None
        if waiting and (was_posted or is_a_read or (call is None and usual)):
            if was_posted or not spare:
                position += 1
                time = max(filter(None, [waiting.place.time, *began]), default=None)
                traits = {Trait.SESSION: session, Trait.POSITION: position, Trait.TIME: time}
                yield _Prompt(was_posted, traits)
            else:
                spare -= 1
            waiting = None
        waiting = call if is_a_read else waiting


def posted_turns(account: Account) -> Balances:
    """A refused post has a balance of its own, and counts as made."""
    if account.typed or any(not client.stores for client in account.clients if client.reads):
        return
    calls = (c for c in account.calls if c.names_session and (c.succeeded or not c.asks))
    by_session = grouped(calls, lambda call: call.session).values()
    prompts = [prompt for calls in by_session for prompt in _prompts_in(account, calls)]
    if not prompts:
        return
    missing = sum(not prompt.was_posted for prompt in prompts)
    is_off = missing >= max(4, len(prompts) / 4)
    part = share(missing, len(prompts), "prompt")
    apart = what_sets_apart(prompts, lambda prompt: not prompt.was_posted, "prompt")
    yield Balance(
        stage=MemoryStage.CAPTURE,
        what="Each prompt is posted",
        expected="a post after each call for a session's context",
        seen=f"{part} had none. {apart} An interrupted turn looks the same."
        if is_off
        else f"{share(len(prompts) - missing, len(prompts), 'prompt')} had one.",
        state=broken_if(missing >= 8 and account.clients) if is_off else BalanceState.OK,
        basis="what clients do on each turn",
        summary=f"{part} fetched memory and were never posted",
        cause=f"{part.capitalize()} were never posted to Honcho. {apart}",
        step=step("Upgrade the client. Its transcripts, with --from, would name the lost turns."),
        weight=Weight.CAUSE,
    )


def accepted_posts(account: Account) -> Balances:
    """Each post that Honcho accepted has at least one message."""
    scope = account.audit.scope
    posts = [
        c for c in account.answered[CallKind.POST] if (c.place.time or scope.as_of) < scope.as_of
    ]
    if scope.narrowed or not posts or any(call.kind is CallKind.DELETE for call in account.calls):
        return
    counts = Counter(call.session or "" for call in posts)
    short = {s: n - len(account.by_session.get(s, ())) for s, n in counts.items()}
    if short := {session: missing for session, missing in short.items() if missing > 2}:
        part = share(sum(short.values()), len(posts), "accepted post")
        yield Balance(
            stage=MemoryStage.CAPTURE,
            what="Each accepted post is stored",
            expected=f"a message for each of {counted(len(posts), 'post')} in the log",
            seen=f"At least {part} have none, in {named('session', short)}.",
            state=BalanceState.ODD,
            basis="Honcho's log",
            summary=f"{part} are not in this database",
            cause="Honcho accepted messages that this database lacks: it was reset or restored, "
            "or the server uses another.",
            step=step("Compare this database with the server's DB_CONNECTION_URI and its volume."),
            weight=Weight.CAUSE,
        )


def scripted(account: Account) -> list[LedgerMessage]:
    """The long texts that a person seems to have typed again and again."""
    long = (m for m in account.spoken if m.characters >= _SHORTEST_SCRIPT and not m.is_cloned)
    alike = grouped(long, lambda message: (message.peer, message.fingerprint)).values()
    repeated = [message for same in alike if len(same) >= _FEWEST_COPIES for message in same]
    return repeated if len(repeated) >= max(8, len(account.spoken) / 5) else []


def varied_speech(account: Account) -> Balances:
    if not (repeated := scripted(account)):
        return
    ids, texts = {m.id for m in repeated}, {m.fingerprint: m for m in repeated}
    conversations = len({m.conversation for m in repeated if m.conversation})
    spread = f", in {counted(conversations, 'conversation')}" if conversations > 1 else ""
    part, people = share(len(ids), len(account.spoken), "message"), {m.peer for m in repeated}
    apart = what_sets_apart(account.spoken, lambda message: message.id in ids, "message")
    yield Balance(
        stage=MemoryStage.CAPTURE,
        what="Speech is varied",
        expected="people do not repeat long texts word for word",
        seen=f"{part} by people are just {counted(len(texts), 'text')}{spread}. {apart}",
        state=BalanceState.ODD,
        basis="how people write",
        evidence=message_lines(account.audit, list(texts.values())[:2]),
        summary=f"{part} by people repeat {counted(len(texts), 'text')} word for word",
        cause=f"A job or script seems to post as {listed(sorted(people))}: "
        f"{counted(len(ids), 'message')} repeat {counted(len(texts), 'text')}{spread}.",
        step=step(
            "Run that job without the Honcho plugin, or under a peer of its own. To see them:",
            "messages",
            f"--session={Counter(m.session for m in repeated).most_common(1)[0][0]}",
            workspace=account.workspace,
        ),
        weight=Weight.CAUSE,
        covers=["duplicate-messages"],
    )


def whole_messages(account: Account) -> Balances:
    """Texts vary in length, so several different ones of the greatest length were cut there."""
    texts = list({m.fingerprint: m for m in account.messages if not m.is_machine_text}.values())
    for peer, own in grouped(texts, lambda message: message.peer).items():
        longest = max(message.characters for message in own)
        cut = [message for message in own if message.characters >= longest - 1]
        near = sum(0.97 * longest <= message.characters for message in own)
        is_a_wall = (
            len(cut) >= max(3, 0.8 * near) and len(cut) < len(own) and longest >= _SHORTEST_CAP
        )
        if is_a_wall and min(-longest % 50, longest % 50, longest % 128) <= 3:
            yield Balance(
                stage=MemoryStage.CAPTURE,
                what="Messages arrive whole",
                expected="messages of many lengths",
                seen=f"{share(len(cut), len(own), 'text')} by {peer} end at {longest:,} "
                f"characters, the last on {minute(cut[-1].created_at)}, and none is longer.",
                state=BalanceState.ODD,
                basis="how people and agents write",
                evidence=message_lines(account.audit, cut[-1:]),
                summary=f"{counted(len(cut), 'message')} by {peer} end at {longest:,} characters",
                cause=f"The client seems to cut {peer}'s messages at {longest:,} characters.",
                step=step("Raise the client's limit on a message's length, or upgrade it."),
            )
