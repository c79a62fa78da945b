"""What a hook script asks of Honcho, as a client."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from ...honcho import LEVELS, Client
from ...text import listed
from .scripts.api.calls import Call
from .scripts.missed import missed_calls
from .scripts.reading import walk_through
from .scripts.walk import Start, Walk

T = TypeVar("T")
_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]*")
_PERSPECTIVE = re.compile("peer_?[pP]erspective")
_MOST_GAPS_SHOWN = 3


def hook_client(path: Path, text: str) -> Client | None:
    return client_of([walk_through(Start(path), text)], path.name, None)


def client_of(walks: Sequence[Walk], name: str, hook_timeout: float | None) -> Client | None:
    """The walks are of one script. None if it neither calls nor mentions Honcho."""
    found = [call for walk in walks for call in walk.calls]
    if not found and not any(walk.mentions_honcho for walk in walks):
        return None
    calls = [call for call in found if call.caller != "unknown"]
    reading, storing = ([c for c in calls if c.kind == kind] for kind in ("read", "store"))
    chats = [call for call in reading if call.levels]
    pairs = _distinct(pair for call in reading for pair in call.drawers)
    named = [pair for pair in pairs if all(map(_NAME.fullmatch, pair))]
    in_full = {pair for call in reading if not call.only_card for pair in call.drawers}
    levels = _distinct(level for call in chats for level in call.levels)
    level = levels[0] if len(levels) == 1 and levels[0] in LEVELS else None
    authors = _distinct(author for call in storing for author in call.authors)
    workspaces = _distinct(name for call in reading + storing or calls for name in call.workspaces)
    gaps = _distinct(_gaps(walks, found))[:_MOST_GAPS_SHOWN]
    doubts = list(_doubts(reading, workspaces, has_unnamed=len(named) < len(pairs)))
    unsettled = {
        "store": not storing and (gaps or any(call.kind == "store" for call in found)),
        "recall": not reading and gaps,
    }
    return Client(
        name,
        "hook",
        walks[0].path,
        workspaces[0] if len(workspaces) == 1 and _plain(workspaces) else None,
        reads=tuple(pair for pair in named if pair in in_full),
        cards=tuple(pair for pair in named if pair not in in_full),
        reasoning_level=level,
        chosen_level=level,
        http_timeout=min(
            filter(None, (c.timeout for c in chats or reading or storing)), default=None
        ),
        hook_timeout=hook_timeout,
        may_chat=bool(chats or gaps),
        searches_with_perspective=any(call.kind == "search" for call in calls)
        and any(_PERSPECTIVE.search(source.text) for walk in walks for source in walk.sources),
        stores=bool(storing),
        writes_as=_plain(authors),
        partly_read=bool(gaps or doubts),
        unsettled=tuple(switch for switch, is_open in unsettled.items() if is_open),
        notes=(*doubts, *gaps, *_remarks(calls, workspaces, levels, authors, bool(gaps))),
    )


def _gaps(walks: Sequence[Walk], calls: list[Call]) -> Iterator[str]:
    """Why there may be calls that were not found."""
    for walk in walks:
        yield from walk.gaps
    yield from missed_calls(walks)
    if all(call.caller == "unknown" for call in calls):
        yield "It mentions Honcho, but no call could be made out."
    if any(call.kind == "unknown" for call in calls):
        yield "It uses a part of Honcho's API that may read any drawer."
    if any(call.kind == "read" and call.caller == "unknown" for call in calls):
        yield "A function that reads a drawer may never be called."


def _doubts(reading: list[Call], workspaces: list[str], has_unnamed: bool) -> Iterator[str]:
    """Why the calls that were found may read other drawers than those listed."""
    if has_unnamed:
        yield "A peer or target is not plain."
    if any(call.body_unseen for call in reading):
        yield "A request's body comes from outside the script, and may name a target."
    if len({peer for call in reading for peer in _with_several_targets(call)}) > 1:
        yield "Its peer and its target both vary, so some of the listed pairs may never be asked."
    if reading and len(_plain(workspaces)) > 1:
        yield "Its drawers are not told apart by workspace."


def _with_several_targets(call: Call) -> list[str]:
    """One condition that is tested twice looks like two, which pairs each peer with each target."""
    return [peer for peer, count in Counter(peer for peer, _ in call.choices).items() if count > 1]


def _remarks(
    calls: list[Call], workspaces: list[str], levels: list[str], authors: list[str], has_gaps: bool
) -> Iterator[str]:
    kinds, known = {call.kind for call in calls}, [level for level in LEVELS if level in levels]
    if len(_plain(workspaces)) < len(workspaces):
        yield "Its workspace is not plain, so every one is assumed."
    if _plain(workspaces) and len(workspaces) > 1:
        yield f"Its workspaces include {listed(_plain(workspaces))}."
    if len(known) < len(levels):
        yield "A reasoning level is not plain."
    if known and len(levels) > 1:
        yield f"Its levels include {listed(known, len(LEVELS))}."
    if len(_plain(authors)) < len(authors):
        yield "A peer that it writes as is not plain."
    if any(call.caller == "outside" for call in calls):
        yield "Its functions are taken to be called from elsewhere."
    if "search" in kinds and "read" not in kinds and not has_gaps:
        yield "It reads messages or summaries, but no drawer."
    elif kinds == {"other"} and not has_gaps:
        yield "It calls Honcho, but neither stores messages nor reads a drawer."


def _plain(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(_NAME.fullmatch, names))


def _distinct(found: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(found))
