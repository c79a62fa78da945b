"""A stand-in for the routes that a plan calls. It pages and time-stamps as Honcho 3.0.12 does."""

import os
import random
import subprocess
from dataclasses import dataclass, field
from datetime import UTC, datetime
from urllib.parse import parse_qs, unquote, urlsplit

from tests.loopback import serving_routes


@dataclass
class Honcho:
    """Starts with a sample's observations and cards. `rows` are in the order they were stored."""

    rows: list = field(default_factory=list)
    cards: dict = field(default_factory=dict)
    settings: list = field(default_factory=list)
    filters_by_time: bool = True
    cached: dict = field(default_factory=dict)
    """Cards as the API process remembers them, until their observer is changed."""
    metadata: dict = field(default_factory=dict)
    changes_peers: bool = True

    @classmethod
    def holding(cls, sample):
        rows = [
            {"observer_id": row["observer"], "observed_id": row["observed"]}
            | {"id": row["id"], "content": row["content"], "created_at": str(row["created_at"])}
            for row in sample.tables["documents"]
        ]
        cards = {
            (peer["name"], slot.removesuffix("peer_card").rstrip("_") or peer["name"]): lines
            for peer in sample.tables["peers"]
            for slot, lines in peer["internal_metadata"].items()
        }
        return cls(rows, cards)

    def drawer(self, observer):
        return [row for row in self.rows if row["observer_id"] == observer]

    def run(self, script, *, key="k", suffix=""):
        with serving_routes(self._respond) as url:
            variables = {"HONCHO_BASE_URL": url + suffix, "HONCHO_API_KEY": key, "no_proxy": "*"}
            return subprocess.run(
                ["sh", script], env=os.environ | variables, capture_output=True, text=True
            )

    def _respond(self, method, address, body, headers):
        url = urlsplit(address)
        parts, query = [*map(unquote, url.path.split("/"))], parse_qs(url.query)
        if headers["Authorization"] != "Bearer k":
            return 401, {}
        match method, parts[1:3], parts[4:]:
            case "PUT", ["v3", "workspaces"], ["sessions", session, "peers", peer, "config"]:
                self.settings.append((session, peer, body))
                return 204, None
            case "POST", ["v3", "workspaces"], ["conclusions", "list"]:
                return 200, self._page(body["filters"], query)
            case "POST", ["v3", "workspaces"], ["conclusions"]:
                return self._create(body["conclusions"])
            case "DELETE", ["v3", "workspaces"], ["conclusions", row_id]:
                before, self.rows = self.rows, [row for row in self.rows if row["id"] != row_id]
                return (404, {}) if before == self.rows else (204, None)
            case _, ["v3", "workspaces"], ["peers", peer, "card"]:
                slot = (peer, query["target"][0])
                if body:
                    self.cards[slot], self.cached = body["peer_card"], {}
                return 200, {"peer_card": self.cached.get(slot, self.cards.get(slot))}
            case "POST", ["v3", "workspaces"], ["peers"] if self.changes_peers:
                return 200, {"metadata": self.metadata}
            case "PUT", ["v3", "workspaces"], ["peers", _] if self.changes_peers:
                self.cached = self.cached if body["metadata"] == self.metadata else {}
                self.metadata = body["metadata"]
                return 200, {}
        return 404, {}

    def _create(self, rows):
        if len(rows) > 100:
            return 422, {}
        # One request is one transaction, so its rows share their time.
        stamp, start = {"created_at": str(datetime.now(UTC))}, len(self.rows)
        self.rows += [row | stamp | {"id": f"new-{n}"} for n, row in enumerate(rows, start)]
        return 201, []

    def _page(self, filters, query):
        span = filters.pop("created_at", None)
        rows = [row for row in self.rows if filters.items() <= row.items()]
        if span and self.filters_by_time:
            rows = [row for row in rows if span["gte"] <= row["created_at"] <= span["lte"]]
        # Only the time is sorted on, so rows that share it come in another order for each page.
        random.Random(str(query)).shuffle(rows)
        rows.sort(key=lambda row: row["created_at"], reverse="reverse" not in query)
        page, size = int(query["page"][0]), int(query["size"][0])
        items = rows[(page - 1) * size : page * size]
        return {"items": items, "total": len(rows), "pages": -(-len(rows) // size)}
