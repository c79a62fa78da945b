"""Each hook that recalls gives the agent what it fetched."""

from collections import Counter

from ..analysis.ledger.accounts import Account
from ..sources.stores.claude_hooks import PROMPT_HOOK
from ..sources.stores.discovery import Transcript
from ..states import BalanceState, HookEnd, MemoryStage
from ..text import counted, listed
from ..traits import Trait
from .balance import Balance, Balances, Weight, broken_if, share, step

_MISSES = {
    HookEnd.TIMED_OUT: ("timed out", "Raise the hook's timeout, or make its call quicker."),
    HookEnd.FAILED: ("failed", "Run the hook by hand to see its error."),
    HookEnd.BLOCKED: ("blocked the prompt", "A recall hook must never exit with 2."),
    HookEnd.CUT: ("printed over 10,000 characters", "Have it print less: the rest is left out."),
}
_START_HOOK = "SessionStart"


def _ends(account: Account, event: str) -> Counter[HookEnd]:
    runs = account.capture.hooks.by_event if account.capture else {}
    return sum((r.ends for name, r in runs.items() if name.startswith(event)), Counter())


def _chances(account: Account, event: str) -> int:
    """How often the event came when there was something to recall."""
    if not account.observations:
        return 0
    learned = account.observations[0].created_at
    turns = (turn.traits for turn in account.typed if turn.client is Transcript.CLAUDE_CODE)
    later = [traits for traits in turns if (traits[Trait.TIME] or learned) > learned]
    return sum(event == PROMPT_HOOK or traits[Trait.POSITION] == 1 for traits in later)


def injections(account: Account) -> Balances:
    hooks = {hook.event: (c, hook) for c in account.clients for hook in c.recall_hooks}
    plugin = next((c for c in account.clients if c.kind == "claude-honcho" and c.reads), None)
    for event in (_START_HOOK, PROMPT_HOOK):
        client, hook = hooks.get(event, (plugin if event == PROMPT_HOOK else None, None))
        ends, chances = _ends(account, event), _chances(account, event)
        if misses := [end for end in _MISSES if ends[end]]:
            yield _missed(event, ends, misses)
        elif client and (chances or (hook and hook.is_async)):
            is_async = bool(hook and hook.is_async)
            is_silent = chances >= (4 if event == PROMPT_HOOK else 2) or (is_async and not chances)
            is_silent = is_silent and not ends[HookEnd.DELIVERED]
            how = " is async, and" if is_async else ""
            noun = "prompt" if event == PROMPT_HOOK else "conversation"
            yield Balance(
                stage=MemoryStage.RECALL,
                what=f"The {event} hook injects",
                expected=f"{client.name} reads from Honcho on {event}, so some text for the agent",
                seen=f"{counted(ends[HookEnd.DELIVERED], 'injection')} in "
                f"{counted(chances, noun)} with something to recall."
                + (" Claude Code does not wait for an async hook." if is_async else "")
                + (" It may only mean to warm a cache." if is_silent else ""),
                state=BalanceState.ODD if is_silent else BalanceState.OK,
                basis=f"{client.path.name} and the transcripts",
                summary=f"the {event} hook fetches, and injects nothing",
                cause=f"The {event} hook ({client.name}){how} fetches memory but injects nothing.",
                step=step("Have it print what it fetched as additionalContext, without async."),
                weight=Weight.CAUSE,
            )


def _missed(event: str, ends: Counter[HookEnd], misses: list[HookEnd]) -> Balance:
    count = sum(ends[end] for end in misses)
    part, words = share(count, ends.total(), "run"), listed(_MISSES[end][0] for end in misses)
    is_off = count >= max(2, ends.total() / 10)
    return Balance(
        stage=MemoryStage.RECALL,
        what=f"The {event} hook ends well",
        expected="each run hands its text to the agent",
        seen=f"It {words} in {part}.",
        state=broken_if(2 * count >= ends.total()) if is_off else BalanceState.OK,
        basis="the transcripts",
        summary=f"the {event} hook {words} in {part}",
        cause=f"The {event} hook {words} in {part}, so the agent did not get that memory.",
        step=step(_MISSES[max(misses, key=ends.__getitem__)][1]),
        weight=Weight.CAUSE,
    )
