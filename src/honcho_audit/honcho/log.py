"""What Honcho's log says: who was asked, what was refused, and what each model call cost."""

from __future__ import annotations

from array import array
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from .drawer import Drawer

LOG_CLIENT = "the client in the log"
_NAMED = {
    **{kind + "s": kind for kind in ("workspace", "peer", "session", "message", "conclusion")},
    **{"scopes": "scope", "webhooks": "webhook"},
}
_VERBS = {"list", "query", "upload", "test"}
_ENDINGS = {
    *("chat", "representation", "context", "card", "search", "summaries", "clone", "config"),
    *("queue", "status", "schedule_dream", "keys"),
}
# Their body names the drawer, or leaves the choice to a model.
_ANY_DRAWER = {("conclusions", "query"), ("conclusions", "list"), ("chat",)}
UNTIMED = 0


class Request(NamedTuple):
    method: str
    version: str
    steps: list[str]
    """The path after the version."""
    query: str
    status: int

    @property
    def workspace(self) -> str | None:
        return unquote(self.steps[1]) if self.route.count("{workspace}") else None

    @property
    def route(self) -> str:
        """Without the names in it, so that it holds nothing that a client chose."""
        shown = [self.version]
        for step in self.steps[:8]:
            if (kind := _NAMED.get(shown[-1])) and step not in _VERBS:
                shown.append(f"{{{kind}}}")
            else:
                shown.append(step if step in {*_NAMED, *_VERBS, *_ENDINGS} else "…")
        return f"{self.method} /{'/'.join(shown)}"


class Call(NamedTuple):
    """One PERFORMANCE entry."""

    name: str
    time: datetime | None
    metrics: dict[str, int]
    """Tokens, counts and milliseconds."""
    drawer: Drawer | None = None
    """Only the rich style names it."""


@dataclass
class Calls:
    """As packed columns, since a log may have millions."""

    keys: array[int] = field(default_factory=lambda: array("q"))
    """The same for one entry in two overlapping files."""
    times: array[int] = field(default_factory=lambda: array("I"))
    """Seconds since 1970, or UNTIMED."""
    milliseconds: array[int] = field(default_factory=lambda: array("I"))
    input_tokens: array[int] = field(default_factory=lambda: array("I"))
    output_tokens: array[int] = field(default_factory=lambda: array("I"))

    def add(self, call: Call, duration: str) -> None:
        self.keys.append(hash((call.name, *call.metrics.values())))
        self.times.append(int(call.time.timestamp()) if call.time else UNTIMED)
        self.milliseconds.append(call.metrics[duration])
        self.input_tokens.append(call.metrics.get("input_tokens", 0))
        self.output_tokens.append(call.metrics.get("output_tokens", 0))


@dataclass
class Log:
    requests: int = 0
    chats: int = 0
    """Chat requests that were answered."""
    named: Counter[Drawer] = field(default_factory=Counter)
    """Reads whose query string names the drawer."""
    hidden: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    """Reads whose target is in the body, by workspace, observer and route."""
    explained: Counter[Drawer] = field(default_factory=Counter)
    """Chat calls whose PERFORMANCE entry names the drawer."""
    anywhere: Counter[str] = field(default_factory=Counter)
    """Reads that hide both peers, by workspace."""
    refused: Counter[tuple[str | None, str, int]] = field(default_factory=Counter)
    """By workspace, route and status."""
    dialectic: Calls = field(default_factory=Calls)
    deriver: Calls = field(default_factory=Calls)

    def add_request(self, request: Request) -> None:
        self.requests += 1
        if request.status >= 400:
            self.refused[request.workspace, request.route, request.status] += 1
        elif request.status == 200 and request.steps[0] == "workspaces" and request.steps[2:]:
            self._add_read(request)

    def _add_read(self, request: Request) -> None:
        workspace, *steps = map(unquote, request.steps[1:])
        query = dict(parse_qsl(request.query))
        self.chats += request.method == "POST" and steps[-1] == "chat" and len(steps) != 2
        match request.method, steps:
            case "POST", ["peers", peer, "chat" | "representation" as route]:
                self.hidden[workspace, peer, route] += 1
            case "GET", ["peers", peer, "context"]:
                self.named[Drawer(workspace, peer, query.get("target", peer))] += 1
            case "GET", ["sessions", _, "context"] if target := query.get("peer_target"):
                scope = query.get("scope") and f"scope.{query['scope']}"
                self.named[
                    Drawer(workspace, scope or query.get("peer_perspective", target), target)
                ] += 1
            case "POST", _ if tuple(steps) in _ANY_DRAWER:
                self.anywhere[workspace] += 1

    def add_call(self, call: Call) -> None:
        if call.name.startswith("dialectic_chat_") and "total_duration" in call.metrics:
            self.dialectic.add(call, "total_duration")
            self.explained.update([call.drawer] if call.drawer else [])
        elif call.name.startswith("minimal_deriver_") and "total_processing_time" in call.metrics:
            self.deriver.add(call, "total_processing_time")

    @property
    def read(self) -> list[Drawer]:
        """The drawers that were certainly read."""
        return sorted({*self.named, *self.explained})

    @property
    def asked_blindly(self) -> list[tuple[str, str]]:
        """(workspace, observer), where the target of some call is unknown."""
        left = self.hidden.copy()
        for drawer, calls in self.explained.items():
            left[drawer.workspace, drawer.observer, "chat"] -= calls
        return sorted({key[:2] for key, calls in left.items() if calls > 0})
