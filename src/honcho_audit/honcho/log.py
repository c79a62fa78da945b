"""What Honcho's log says: who was asked, what was refused, and what each model call cost."""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote

from .drawer import Drawer
from .log_digest import Digest

LOG_CLIENT = "the client in the log"
_NAMED = {
    **{kind + "s": kind for kind in ("workspace", "peer", "session", "message", "conclusion")},
    **{"scopes": "scope", "webhooks": "webhook"},
}
_VERBS = {"list", "query", "upload", "test"}
_ENDINGS = {
    "chat", "representation", "context", "card", "search", "summaries", "clone", "config",
    "queue", "status", "schedule_dream", "keys",
}  # fmt: skip
# Their body names the drawer, or leaves the choice to a model.
_ANY_DRAWER = {("conclusions", "query"), ("conclusions", "list"), ("chat",)}
UNTIMED = 0


def _seconds(time: datetime | None) -> int:
    return int(time.timestamp()) if time else UNTIMED


@lru_cache(maxsize=256)
def _options(query: str) -> Mapping[str, str]:
    return {_one_word(key): _one_word(value) for key, value in parse_qsl(query)}


def _one_word(text: str) -> str:
    """Anyone can request any name, and one with spaces would read as a sentence of ours."""
    return "%20".join(text.split())


def _name(step: str) -> str:
    return _one_word(unquote(step))


class LoggedRequest(NamedTuple):
    method: str
    version: str
    steps: list[str]
    """The path after the version."""
    query: str

    @property
    def workspace(self) -> str | None:
        return _name(self.steps[1]) if self.route.count("{workspace}") else None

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

    @property
    def in_workspace(self) -> list[str]:
        """The steps after the workspace's name."""
        return list(map(_name, self.steps[2:])) if self.steps[0] == "workspaces" else []

    @property
    def options(self) -> Mapping[str, str]:
        """Its query, less the text searched for."""
        options = _options(self.query)
        return {**options, "search_query": ""} if "search_query" in options else options

    @property
    def asks(self) -> tuple[str, str | None] | None:
        """The observer of a recall, and the observed peer unless the body hides it."""
        query = _options(self.query)
        match self.method, self.in_workspace:
            case "POST", ["peers", peer, "chat" | "representation"]:
                return peer, None
            case "GET", ["peers", peer, "context"]:
                return peer, query.get("target", peer)
            case "GET", ["sessions", _, "context"] if target := query.get("peer_target"):
                scope = query.get("scope") and f"scope.{query['scope']}"
                return scope or query.get("peer_perspective", target), target
        return None


class ModelCall(NamedTuple):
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

    def add(self, call: ModelCall, duration: str) -> None:
        self.keys.append(hash((call.name, *call.metrics.values())))
        self.times.append(_seconds(call.time))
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
    refused: defaultdict[tuple[str | None, str, int], array[int]] = field(
        default_factory=lambda: defaultdict(lambda: array("I"))
    )
    """The times of refused requests, by workspace, route and status."""
    refused_paths: dict[tuple[str | None, str, int], str] = field(default_factory=dict)
    """Likewise, the first path as it was requested."""
    refused_reads: dict[tuple[str, str], Counter[int]] = field(default_factory=dict)
    """The statuses, by workspace and observer."""
    dialectic: Calls = field(default_factory=Calls)
    deriver: Calls = field(default_factory=Calls)
    digest: Digest | None = None
    """Filled only if it is there when the log is read."""

    def add_refusal(
        self, request: LoggedRequest, status: int, time: datetime | None, path: str
    ) -> None:
        self.requests += 1
        self.refused_paths.setdefault((request.workspace, request.route, status), path)
        self.refused[request.workspace, request.route, status].append(_seconds(time))
        if request.workspace and (asked := request.asks):
            self.refused_reads.setdefault((request.workspace, asked[0]), Counter())[status] += 1

    def add_request(self, request: LoggedRequest, status: int) -> None:
        self.requests += 1
        if status != 200 or not (steps := request.in_workspace):
            return
        workspace, is_post = _name(request.steps[1]), request.method == "POST"
        self.chats += is_post and steps[-1] == "chat" and len(steps) != 2
        match request.asks:
            case observer, None:
                self.hidden[workspace, observer, steps[-1]] += 1
            case observer, str(observed):
                self.named[Drawer(workspace, observer, observed)] += 1
            case _ if is_post and tuple(steps) in _ANY_DRAWER:
                self.anywhere[workspace] += 1

    def add_call(self, call: ModelCall) -> None:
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

    @cached_property
    def recalls(self) -> Counter[tuple[str, str]]:
        """The answered ones, by workspace and observer."""
        requested, explained = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        for key, calls in (*self.named.items(), *self.hidden.items()):
            requested[key[:2]] += calls
        for drawer, calls in self.explained.items():
            explained[drawer[:2]] += calls
        # A chat in the rich style is in both, unless the access log is off.
        return requested | explained
