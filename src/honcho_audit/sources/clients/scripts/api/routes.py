"""Honcho's routes: what an HTTP request asks."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..values import HOLE, NOTHING, Value, as_text, atoms, each, just, text_of, under, unknown
from .bodies import field_of
from .calls import (
    Call,
    card_call,
    chat_call,
    peer_call,
    read_call,
    session_context_call,
    store_call,
)

_CHANGES = ("PUT", "PATCH", "DELETE")
_MEMORY_ROUTE = re.compile(
    rf"(?:^/?|{HOLE}/?|workspaces/(?P<workspace>[^/]*)/)"
    r"(?:(?P<owner>peers|sessions)/(?P<name>[^/]*)|conclusions|observations)/"
    rf"(?P<action>[a-z]+(?:/[a-z]+)?)/?(?P<more>{HOLE}*)$"
)
_ANY_ROUTE = re.compile(r"v\d/workspaces(?:/(?P<workspace>[^/]+))?(?P<rest>.*)")
_SEARCH = re.compile(r".*/(search|summaries|messages/list)")
_HOUSEKEEPING = re.compile(
    r"(/(queue/status|deriver/status|schedule_dream|webhooks.*|scopes.*|conclusions(/[^/]+)?"
    r"|(peers|sessions)(/[^/]+(/(sessions|clone|peers.*|messages.*))?)?))?/?"
)
_COMPUTED_ROUTE = re.compile(
    rf"{HOLE}/?$|({HOLE}|workspaces/[^/]+)/(chat|representation|context|card|messages|query|list)$"
)


def request_calls(url: Value, method: str, sent: Sequence[Value]) -> list[Call]:
    """One for each value of the address that is a route of Honcho's."""
    calls = []
    for atom, guard in as_text(url):
        path, _, query = text_of(atom).strip().partition("?")
        bodies = [under(guard, source) or NOTHING for source in sent]
        if "/" in path and not re.search(r'[\s"]', path):
            calls.append(_memory_call(path, method, just(query), bodies) or _other(path, method))
    found = [call for call in calls if call]
    choices = {choice for call in found for choice in call.choices}
    return [replace(call, choices=choices) for call in found]


def is_route(url: Value) -> bool:
    return bool(request_calls(url, "", ()))


def hides_a_route(url: Value, method: str) -> bool:
    """Whether the computed part of an address may be a route that reads or stores."""
    paths = (text_of(atom).partition("?")[0] for atom in atoms(as_text(url)))
    return method not in _CHANGES and any(
        _COMPUTED_ROUTE.search(path) and not _MEMORY_ROUTE.search(path) for path in paths
    )


def _memory_call(path: str, method: str, query: Value, bodies: list[Value]) -> Call | None:
    if method in _CHANGES or not (route := _MEMORY_ROUTE.search(path)):
        return None
    workspace, name = just(route["workspace"] or HOLE), just(route["name"])
    everything = [query, *bodies]
    if route["more"]:
        everything.append(unknown())
    match route["owner"] or "conclusions", route["action"]:
        case "peers", "chat":  # These two ignore a target in the address.
            return chat_call(workspace, name, bodies)
        case "peers", "representation":
            return peer_call(workspace, name, bodies)
        case "peers", "context":
            return read_call(workspace, name, field_of(everything, "target"))
        case "peers", "card":
            return card_call(read_call(workspace, name, field_of(everything, "target")))
        case "sessions", "context":
            return session_context_call(workspace, everything)
        case "sessions", "messages" | "messages/upload" if method != "GET":
            return store_call(workspace, bodies)
        case "conclusions", "query" | "list":
            # A filter that is left out matches every peer.
            by, about = (
                each(field_of(bodies, key, f"{key}_id"), lambda atom: just(text_of(atom)))
                for key in ("observer", "observed")
            )
            return read_call(workspace, by, about)
    return None


def _other(path: str, method: str) -> Call | None:
    if not (route := _ANY_ROUTE.search(path)):
        return None
    workspaces = [route["workspace"]] if route["workspace"] not in (None, "list") else []
    if _SEARCH.fullmatch(route["rest"]):
        return Call("search", workspaces)
    is_known = method in _CHANGES or _HOUSEKEEPING.fullmatch(route["rest"])
    return Call("other" if is_known else "unknown", workspaces)
