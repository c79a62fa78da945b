"""The two routes that `audit recall` calls. Nothing is retried, since calls cost tokens."""

import re
from time import perf_counter
from typing import Any

import httpx

from ..errors import AuditError, UsageError
from ..honcho import Drawer, route
from ..records import Record
from ..text import MASK

_STATUSES = {
    401: ("refused the API key", "Set HONCHO_API_KEY to a key for this workspace."),
    403: ("refused the API key", "Set HONCHO_API_KEY to a key for this workspace."),
    404: ("has no such route, workspace or peer", "Check that --url is this database's Honcho 3."),
    422: ("rejected the request", "Check the level, the peer names and the question's length."),
    429: ("is rate limiting", "Wait, or lower --repeat."),
}


class ServerTimeout(AuditError):
    """No answer came in time."""


class Reply(Record):
    text: str | None
    seconds: float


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

    def representation(self, drawer: Drawer, question: str, timeout: float) -> Reply:
        return self._ask(drawer, "representation", "representation", timeout, search_query=question)

    def chat(self, drawer: Drawer, question: str, level: str, timeout: float) -> Reply:
        body = {"query": question, "reasoning_level": level, "stream": False}
        return self._ask(drawer, "chat", "content", timeout, **body)

    def _ask(self, drawer: Drawer, name: str, key: str, timeout: float, **body: Any) -> Reply:
        url = self._base + route(drawer.workspace, "peers", drawer.observer, name)
        target = {} if drawer.is_own else {"target": drawer.observed}
        started = perf_counter()
        try:
            response = self.http.post(url, json=body | target, timeout=timeout)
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
            raise AuditError(f"Honcho's {name} route {what} (HTTP {response.status_code}).", remedy)
        try:
            text = response.json()[key]
            if not isinstance(text, str | None):
                raise TypeError
        except (ValueError, LookupError, TypeError):
            raise AuditError(
                f"The answer from {self.address} is not Honcho's.", "Check --url."
            ) from None
        return Reply(
            text.replace(self._key, MASK) if text and len(self._key) > 7 else text, seconds
        )
