"""Makes the calls of a plan. It is part of each script, and needs only Python 3.8."""

from __future__ import annotations

import hashlib
import http.client
import itertools
import json
import os
import re
import sys
import time
import urllib.error
import urllib.parse
import urllib.request
from typing import Any

PAGE = 100
MARK = "honcho_audit_refresh"
REMEDIES = {
    400: "If a session is full of observers, raise SESSION_OBSERVERS_LIMIT or drop one.",
    401: "Set HONCHO_API_KEY to a key for the workspace or an admin. A peer's key is not enough.",
    403: "Set HONCHO_API_KEY to a key for the workspace or an admin.",
    404: "Check that HONCHO_BASE_URL is the Honcho that was audited, then make a new plan.",
    429: "Wait, then run the script again.",
}


class Stopped(Exception):
    def __init__(self, reason: str, status: int = 0) -> None:
        super().__init__(reason)
        self.status = status


class NoRedirect(urllib.request.HTTPRedirectHandler):
    """A redirect would take the key to another address."""

    def redirect_request(self, *_: Any) -> None:
        return None


def call(method: str, path: str, body: Any = None) -> Any:
    base = re.sub(r"(/v3)?/*$", "", os.environ["HONCHO_BASE_URL"].strip(), count=1)
    headers = {"Content-Type": "application/json"}
    if os.getenv("HONCHO_API_KEY"):
        headers["Authorization"] = "Bearer " + os.environ["HONCHO_API_KEY"].strip()
    data = None if body is None else json.dumps(body).encode()
    try:
        request = urllib.request.Request(base + path, data, headers, method=method)
        with urllib.request.build_opener(NoRedirect).open(request, timeout=120) as response:
            return json.loads(response.read() or "null")
    except urllib.error.HTTPError as error:
        # The server's own words are left out, since they can repeat stored text.
        remedy = REMEDIES.get(error.code, "Check HONCHO_BASE_URL, and see Honcho's log.")
        reason = f"Honcho refused {method} {path} with HTTP {error.code}. {remedy}"
        raise Stopped(reason, error.code) from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise Stopped(
            f"No answer from Honcho's API ({type(error).__name__}). Check that it runs, and that "
            "HONCHO_BASE_URL is its address, with http:// or https://."
        ) from None


def listing(path: str, filters: Any, page: int, size: int = PAGE, order: str = "") -> Any:
    return call("POST", f"{path}/list?page={page}&size={size}{order}", {"filters": filters})


def held_in(path: str, drawer: Any) -> set[str]:
    """Honcho pages by time alone, so it skips rows that share their time across a page's end."""
    held: dict[str, str] = {}
    for size, order in itertools.product((PAGE, 97, 89, 83), ("", "&reverse=true")):
        page, pages = 0, 1
        edges: set[str] = set()
        while page < pages:
            page += 1
            answer = listing(path, drawer, page, size, order)
            pages, items = answer["pages"], answer["items"]
            held.update((item["id"], item["content"]) for item in items)
            edges.update(item["created_at"] for item in items[-1:])
        if len(held) < answer["total"]:
            for moment in sorted(edges):
                filters = {**drawer, "created_at": {"gte": moment, "lte": moment}}
                items = listing(path, filters, 1)["items"]
                held.update((item["id"], item["content"]) for item in items)
        if len(held) >= answer["total"]:
            return set(held.values())
    raise Stopped("Honcho did not list the whole drawer, and a copy could repeat a row.")


def copy(path: str, pair: str) -> str:
    """Rows that were stored together are posted together, and the rest in their order."""
    drawer, wanted = json.loads(pair), [json.loads(line) for line in sys.stdin.buffer]
    held, posted_at = held_in(path, drawer), dict.fromkeys((r.get("series") for r in wanted), -1e9)
    missing = [row for row in wanted if row["content"] not in held]
    for _, together in itertools.groupby(missing, lambda row: row["batch"]):
        rows = list(together)
        series = {row["series"] for row in rows if "series" in row}
        # Recall shows times to the second, and must see which value is the newer.
        time.sleep(max([0, *(posted_at[name] + 1 - time.monotonic() for name in series)]))
        bodies = [{"content": r["content"], "session_id": r["session_id"], **drawer} for r in rows]
        for start in range(0, len(bodies), PAGE):
            call("POST", path, {"conclusions": bodies[start : start + PAGE]})
        posted_at.update(dict.fromkeys(series, time.monotonic()))
    return f"Copied {len(missing)}; {len(wanted) - len(missing)} were there already."


def put(path: str, body: str) -> str:
    call("PUT", path, json.loads(body))
    return f"Set {body} at {path}."


def delete(path: str) -> str:
    # Past this call, a 404 means that the row is gone and not that the address is wrong.
    listing(path, {}, 1, size=1)
    ids, gone = [json.loads(line) for line in sys.stdin.buffer], 0
    for row_id in ids:
        try:
            call("DELETE", f"{path}/{urllib.parse.quote(row_id, safe='')}")
        except Stopped as error:
            if error.status != 404:
                raise
            gone += 1
    return f"Deleted {len(ids) - gone}; {gone} were not there."


def refresh(card_path: str) -> None:
    """Honcho's API may serve a card from before the last dream, until its peer is changed."""
    peers, _, name = card_path.partition("/card?")[0].rpartition("/")
    try:
        stored = call("POST", peers, {"id": urllib.parse.unquote(name)}).get("metadata")
    except Stopped as error:
        if error.status in (404, 405, 422):
            return
        raise
    if stored is None:
        return
    # An earlier run may have been stopped between the two calls.
    metadata = {key: value for key, value in stored.items() if key != MARK}
    if MARK not in stored:
        call("PUT", f"{peers}/{name}", {"metadata": {**metadata, MARK: True}})
    call("PUT", f"{peers}/{name}", {"metadata": metadata})


def prune(path: str) -> str:
    """Takes lines off a card. It knows the card by a digest, so the script does not hold it."""
    edit = json.load(sys.stdin.buffer)
    # This also stops at a peer that is not there, which the next call would create.
    call("GET", path)
    refresh(path)
    lines = call("GET", path)["peer_card"] or []
    digest = hashlib.pbkdf2_hmac(
        "sha256", json.dumps(lines).encode(), path.encode(), edit["rounds"]
    )
    if digest.hex() == edit["after"]:
        return f"Took 0 off the card, which is as planned and keeps {len(lines)}."
    if digest.hex() != edit["before"]:
        raise Stopped(
            "Honcho's API gives another card than the one that this plan saw, so it was not "
            "written. A dream may have changed it: make a new plan. If that stops here too, the "
            "API still serves an old card: wait five minutes."
        )
    kept = [line for at, line in enumerate(lines) if at not in edit["remove"]]
    if "add" in edit:
        kept.insert(edit["remove"][0], edit["add"])
    call("PUT", path, {"peer_card": kept})
    added = " and put the right fact on" if "add" in edit else ""
    return f"Took {len(edit['remove'])} off the card{added}, which keeps {len(kept)}."


if __name__ == "__main__":
    try:
        print(globals()[sys.argv[1]](*sys.argv[2:]))
    except Stopped as error:
        sys.exit(f"Stopped. {error} What was done so far stays, and it is safe to run this again.")
