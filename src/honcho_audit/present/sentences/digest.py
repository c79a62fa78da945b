"""The lines of the digest in `audit why --verbose`."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from ...honcho import Client, Drawer, SessionGroup
from ...states import Fate
from ...text import counted, listed, mask_stored
from .apart import span

NOT_KNOWN = " (not a key that we know)"
_MOST_MEMBERS = 6


def client(known: Client, values: Mapping[str, str]) -> str:
    told = [f"{key}={mask_stored(value)[:60]}" for key, value in values.items()]
    told += [f"recalls on {h.event}{' (async)' * h.is_async}" for h in known.recall_hooks]
    told += (
        [f"timeout {known.timeout_seconds:g} s"]
        if known.heuristic and known.timeout_seconds
        else []
    )
    return f"{known.name} in {known.path.name}: {' '.join(told) or 'defaults'}"


def models(transport: str, model: str, address: str | None, parts: Sequence[str]) -> str:
    return f"{model} at {address or transport}: {', '.join(parts)}"


def stored_configuration(workspace: str, configuration: str) -> str:
    return f"stored in {workspace}: {configuration}"


def other_workspaces(names: Sequence[str]) -> str:
    return f"Also asked for, and left out by -w: {listed(names, 5)}."


def model_calls(kind: str, count: int, spreads: Mapping[str, tuple[int, int, int]]) -> str:
    told = (f"{name} {'/'.join(map(str, spread))}" for name, spread in spreads.items())
    return f"{counted(count, f'{kind} call')}, as least/median/most: {', '.join(told)}"


def session(
    workspace: str,
    name: str,
    group: SessionGroup | None,
    said: Mapping[str, int],
    fates: Mapping[Fate, int],
    times: tuple[datetime, datetime],
) -> str:
    members = []
    for member in group.members[:_MOST_MEMBERS] if group else ():
        marks = {
            "not observed": not member.observe_me.effective,
            "observes others": member.observe_others.effective,
            "has left": not member.active,
        }
        told = [f"{said.get(member.peer, 0):,}", *(mark for mark in marks if marks[mark])]
        members.append(f"{member.peer} ({', '.join(told)})")
    outcomes = ", ".join(f"{count:,} {fate.replace('_', ' ')}" for fate, count in fates.items())
    return f"{workspace}/{name}, {span(*times)}: {', '.join(members)}; {outcomes}"


def drawer(
    name: Drawer, size: int, origins: Mapping[str, int], *, is_read: bool, was_dreamt: bool
) -> str:
    told = [f"{size:,}", *(f"{count:,} by {origin}" for origin, count in origins.items() if count)]
    told += [word for word, holds in (("read", is_read), ("dreamt", was_dreamt)) if holds]
    return f"{name.workspace}: {name}: {', '.join(told)}"
