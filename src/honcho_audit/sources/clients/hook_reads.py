"""Which drawers the calls in a hook read."""

import re

from .script_cleanup import TARGET_KEY
from .script_text import Statement

QUOTES = r"""[\\"'`]*"""
PEER_ROUTE = re.compile(
    r"peers/([^/\s]+)/(chat|representation|context|card)\b"
    r"|\.peer\(\s*(?:id\s*=\s*)?([^(),]+?)\s*(?:,[^()]*)?\)\)?\s*(?:\.aio)?"
    r"\.(?:get_?)?((?i:chat|representation|context|card))(?:_?[sS]tream)?\("
)
_SESSION_ROUTE = re.compile(r"sessions/\S+/context\b|\.(?:get_?)?[cC]ontext\(")
_PEER_TARGET, _PEER_PERSPECTIVE = "peer_?[tT]arget", "peer_?[pP]erspective"
_UNKNOWN = "?"


def is_read(statement: Statement) -> bool:
    return bool(PEER_ROUTE.search(statement.text) or _session_read(statement))


def drawers_asked(calls: list[Statement], acting: list[Statement]) -> list[tuple[str, str]]:
    """Observer and observed. What could not be worked out is not a valid peer name."""
    asked = [
        (re.sub(r"""["'`]""", "", by_url) or _sdk_peer(by_sdk), _target(call, acting))
        for call in calls
        for by_url, _, by_sdk, _ in PEER_ROUTE.findall(call.text)
    ]
    attached = {target for _, target in asked if target}
    elsewhere = [_field("target", s) for s in acting if TARGET_KEY.search(s.text)]
    loose = [target for target in elsewhere if target and target not in attached]
    if loose and not attached and len({peer for peer, _ in asked}) == 1:
        # With one call, a target anywhere in the script can only be meant for it.
        asked = [(asked[0][0], target) for target in loose]
    elif loose:
        asked = [(peer, target or _UNKNOWN) for peer, target in asked]
    pairs = [(peer, target or peer) for peer, target in asked]
    return list(dict.fromkeys([*pairs, *filter(None, map(_session_read, calls))]))


def _sdk_peer(argument: str) -> str:
    return argument[1:-1] if argument[0] in "\"'`" else _UNKNOWN


def _session_read(call: Statement) -> tuple[str, str] | None:
    """Without a peer_target, session context holds only messages and a summary."""
    target = _field(_PEER_TARGET, call) if _SESSION_ROUTE.search(call.text) else None
    return (_field(_PEER_PERSPECTIVE, call) or target, target) if target else None


def _target(call: Statement, acting: list[Statement]) -> str | None:
    body_file = re.search(
        r"""(?:-d|--data[\w-]*|--json)[ =]?["']?@["']?([^\s"')]{2,})""", call.text
    )
    if (target := _field("target", call)) or not body_file or body_file[1] == "/dev/stdin":
        return target
    writes = re.compile(rf"""(?:>|\btee )\s*["']?{re.escape(body_file[1])}(?![\w.])""")
    before = acting[: acting.index(call) + 1] if call in acting else acting
    writers = [statement for statement in before if writes.search(statement.text)]
    return _field("target", writers[-1]) if writers else _UNKNOWN


def _field(key: str, statement: Statement) -> str | None:
    pattern = (
        rf"([?&]?)\b{key}{QUOTES}\]?\s*[:=]\s*(?:(?:await )?[\w.]+\.peer\(\s*)?"
        rf"({QUOTES})([^\s,&\\\"'`}})]*)"
    )
    for in_url, quote, value in re.findall(pattern, statement.text):
        if value in ("", "None", "null", "undefined"):
            continue
        is_expression = not (quote or in_url) and (statement.language == "code" or "." in value)
        return _UNKNOWN if is_expression else str(value)
    return None
