"""The pictures in an HTML report."""

from collections import defaultdict
from itertools import accumulate

from honcho_audit.audit import Audit
from honcho_audit.pipeline.latency import measure_latency
from honcho_audit.report import Charts, HeatMap
from honcho_audit.views.drawer_detail import growth_by_drawer

MOST_WORKSPACES = 12
MOST_PEERS = 12
MOST_LINES = 6


def charts_of(audit: Audit) -> Charts:
    cells: dict[str, dict[tuple[str, str], int]] = defaultdict(dict)
    for drawer, row in sorted(audit.drawers.items(), key=lambda item: -item[1].observations):
        cells[drawer.workspace][drawer.observer, drawer.observed] = row.observations
    heat_maps = []
    for workspace, counts in list(cells.items())[:MOST_WORKSPACES]:
        peers = list(dict.fromkeys(peer for pair in counts for peer in pair))
        heat_maps.append(HeatMap(workspace, peers[:MOST_PEERS], counts, len(peers[MOST_PEERS:])))
    times = [t for row in audit.drawers.values() for t in (row.first_at, row.last_at) if t]
    period = "day" if times and (max(times) - min(times)).days > 14 else "hour"
    growth = {
        f"{drawer.workspace}: {drawer}": list(
            zip((row.start for row in rows), accumulate(row.added for row in rows), strict=True)
        )
        for drawer, rows in list(growth_by_drawer(audit, period).items())[:MOST_LINES]
    }
    return Charts(heat_maps, len(cells) - len(heat_maps), growth, measure_latency(audit).histogram)
