"""The routes that `audit recall` calls. Nothing is retried, since calls cost tokens."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import perf_counter
from typing import Any

import httpx

from ..errors import AuditError, UsageError
from ..honcho import Drawer, route
from ..honcho.retrieval import Conclusion, conclusions_in
from ..records import Record
from ..text import MASK

_STATUSES = {
    401: ("refused the API key", "Set HONCHO_API_KEY to a key for this workspace."),
    403: ("refused the API key", "Set HONCHO_API_KEY to a key for this workspace."),
    404: ("has no such route, workspace or peer", "Check that --url is this database's Honcho 3."),
    422: ("rejected the request", "Check the level, the peer names and the question's length."),
    429: ("is rate limiting", "Wait, or lower --repeat."),
    503: (
        "is unavailable",
        "From 3.2, Honcho answers so when its model provider is down: check the provider and any "
        "proxy before it. If they are up, look at the server's log.",
    ),
}


class ServerTimeout(AuditError):
    """No answer came in time."""


class ServerFault(AuditError):
    """Honcho took the request, and failed on it."""


class Evidence(Record):
    conclusions: Sequence[Conclusion]
    message_ids: Sequence[str]


class Reply(Record):
    text: str | None
    seconds: float
    evidence: Evidence | None
    """What chat read. Releases before 3.2 ignore the request for it."""


class Honcho:
    def __init__(self, url: str, key: str) -> None:
        try:
            base = httpx.URL(url.strip())
        except httpx.InvalidURL:
            base = httpx.URL()
        if base.scheme not in ("http", "https") or not base.host or base.query:
            raise UsageError("Honcho's URL is not an http(s) address.", "Write http://HOST:PORT.")
        self._key = key.strip()
        if not re.fullmatch(r"[ -~]*", self._key):
            raise UsageError("HONCHO_API_KEY has a line break or non-ASCII text.", "Copy it again.")
        self._base = str(base).rstrip("/").removesuffix("/v3")
        self.address = f"{base.scheme}://{base.netloc.decode()}"
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        self.http = httpx.Client(headers=headers)

    def representation(
        self, drawer: Drawer, question: str, most: int, timeout: float
    ) -> list[Conclusion]:
        """The nearest rows. Unless both limits are equal, Honcho fills up with the newest."""
        body = {"search_query": question, "search_top_k": most, "max_conclusions": most}
        document, _ = self._ask(drawer, "representation", body, timeout)
        with self._reading():
            return conclusions_in(self._text(document["representation"] or ""))

    def nearest(
        self, drawer: Drawer, question: str, levels: Sequence[str], most: int, timeout: float
    ) -> list[Conclusion]:
        """One of chat's own searches. It needs a workspace key, and does not hide a failure."""
        filters = {"observer": drawer.observer, "observed": drawer.observed}
        body = {"query": question, "top_k": most, "filters": filters | {"level": {"in": levels}}}
        path = route(drawer.workspace, "conclusions", "query")
        document, _ = self._post(path, "conclusions", body, timeout)
        with self._reading():
            return self._conclusions(document)

    def chat(self, drawer: Drawer, question: str, level: str, timeout: float) -> Reply:
        body = {"query": question, "reasoning_level": level, "stream": False}
        document, seconds = self._ask(drawer, "chat", body | {"include_evidence": True}, timeout)
        with self._reading():
            text = None if document["content"] is None else self._text(document["content"])
        return Reply(text, seconds, self._evidence(document.get("evidence")))

    def _evidence(self, given: Any) -> Evidence | None:
        """A shape that we do not know counts as none, since the answer is still of use."""
        try:
            ids = [self._text(message["id"]) for message in given.get("messages") or ()]
            return Evidence(self._conclusions(given["conclusions"]), ids)
        except (AttributeError, LookupError, TypeError):
            return None

    def _conclusions(self, rows: Any) -> list[Conclusion]:
        if not isinstance(rows, list):
            raise TypeError
        return [
            Conclusion(
                self._text(row["content"]),
                self._text(row.get("level") or "") or None,
                self._text(row["id"]),
            )
            for row in rows
        ]

    def _text(self, value: Any) -> str:
        if not isinstance(value, str):
            raise TypeError
        return value.replace(self._key, MASK) if len(self._key) > 7 else value

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, LookupError, TypeError):
            raise AuditError(
                f"The answer from {self.address} is not Honcho's.", "Check --url."
            ) from None

    def _ask(
        self, drawer: Drawer, name: str, body: dict[str, Any], timeout: float
    ) -> tuple[Any, float]:
        peer, whose = drawer.request
        return self._post(route(drawer.workspace, "peers", peer, name), name, body | whose, timeout)

    def _post(
        self, path: str, name: str, body: dict[str, Any], timeout: float
    ) -> tuple[Any, float]:
        started = perf_counter()
        try:
            response = self.http.post(self._base + path, json=body, timeout=timeout)
        except httpx.ReadTimeout:
            raise ServerTimeout(
                f"Honcho's {name} route timed out after {timeout:g} s.",
                "Raise --http-timeout, or look at the server's log.",
            ) from None
        except httpx.HTTPError as error:
            raise AuditError(
                f"Cannot reach Honcho at {self.address} ({type(error).__name__}).",
                "Check --url, and that the API is running.",
            ) from None
        seconds = perf_counter() - started
        if not response.is_success:
            other = ("failed", "Check --url, and look at the server's log.")
            what, remedy = _STATUSES.get(response.status_code, other)
            if "scope" in body and response.status_code in (401, 403):
                remedy = "A scope needs a workspace or admin key in HONCHO_API_KEY, not a peer's."
            kind = ServerFault if response.status_code == 500 else AuditError
            raise kind(f"Honcho's {name} route {what} (HTTP {response.status_code}).", remedy)
        with self._reading():
            return response.json(), seconds
