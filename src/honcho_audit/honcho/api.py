"""Calls to Honcho's HTTP API, written out for the user to run."""

import json
import shlex
from urllib.parse import quote

from ..records import Record


def route(workspace: str, *parts: str) -> str:
    """A path in which no name can act as URL or shell syntax."""
    return "/v3/workspaces/" + "/".join(map(_segment, (workspace, *parts)))


def _segment(name: str) -> str:
    return name.replace(".", "%2E") if name in (".", "..") else quote(name, safe="")


class ApiCall(Record):
    method: str
    path: str
    body: object

    @property
    def shell_body(self) -> str:
        return shlex.quote(json.dumps(self.body))

    @property
    def curl(self) -> str:
        return (
            f'curl -X {self.method} -H "Authorization: Bearer $HONCHO_API_KEY" \\\n'
            f"  -H 'Content-Type: application/json' -d {self.shell_body} \\\n"
            f'  "$HONCHO_BASE_URL{self.path}"'
        )


def set_member_setting(workspace: str, session: str, peer: str, name: str, value: bool) -> ApiCall:
    """Honcho merges this into the stored settings, so the other flag is kept."""
    path = route(workspace, "sessions", session, "peers", peer, "config")
    return ApiCall("PUT", path, {name: value})
