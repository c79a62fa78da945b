"""Calls to Honcho's HTTP API, written out for the user to run."""

import json
import shlex
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from ..records import Record

_WHOLE_WORDS: dict[str, Any] = {"break_long_words": False, "break_on_hyphens": False}


def route(workspace: str, *parts: str) -> str:
    """A path in which no name can act as URL or shell syntax."""
    return "/v3/workspaces/" + "/".join(map(_segment, (workspace, *parts)))


def _segment(name: str) -> str:
    return (
        name.replace(".", "%2E")
        if name in (".", "..")
        else quote(name, safe="").replace("~", "%7E")
    )


class ApiCall(Record):
    method: str
    path: str
    body: object

    @property
    def curl(self) -> str:
        return (
            f'curl -fsS -X {self.method} -H "Authorization: Bearer $HONCHO_API_KEY" \\\n'
            f"  -H 'Content-Type: application/json' -d {shlex.quote(json.dumps(self.body))} \\\n"
            f'  "$HONCHO_BASE_URL{self.path}"'
        )


def curl_for_each(call: ApiCall, sessions: Sequence[str]) -> str:
    """The call for the first session, made for all of them. It fails at the first refusal."""
    if not sessions[1:]:
        return call.curl
    parts = call.path.split("/")
    parts[parts.index("sessions", 4) + 1] = "$session"
    names = " \\\n    ".join(textwrap.wrap(" ".join(map(_segment, sessions)), 56, **_WHOLE_WORDS))
    curl = textwrap.indent(replace(call, path="/".join(parts)).curl, "  ")
    return f"(for session in {names}; do\n{curl} || exit\ndone)"


def set_member_setting(workspace: str, session: str, peer: str, name: str, value: bool) -> ApiCall:
    """Honcho merges this into the stored settings, so the other flag is kept."""
    path = route(workspace, "sessions", session, "peers", peer, "config")
    return ApiCall("PUT", path, {name: value})
