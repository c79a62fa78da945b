from datetime import datetime, timedelta
from typing import Any

from ..analysis import Audit
from ..analysis.rows import Touched
from ..findings import Check, Extent, Found, of_kind
from ..honcho import InDrawer
from ..honcho.queueing import LONGEST_DREAM
from ..records import columns
from ..settings.scope import unscoped
from ..states import Severity, Stage
from ..text import counted, minute

CHECK = Check(
    "double-dream",
    51,
    Stage.DERIVER,
    Severity.WARNING,
    heuristic=True,
    also_in=["trace", "memory"],
    expects="a dream runs once",
)
# Closer than this, two writes are steps of one run.
SHORTEST_GAP = timedelta(seconds=15)
CLEAR_GAP = timedelta(minutes=2)


class Repeats(InDrawer):
    repeats: int
    last_at: datetime
    examples: list[str]
    earlier: str
    """The conclusion that the first example repeats."""
    texts: list[str]


def find(audit: Audit) -> Found:
    return _findings(audit, ids=None)


def touching(audit: Audit, rows: Touched) -> Found:
    dreamt = [row for row in rows.observations if row.level != "explicit"]
    # One look serves all the rows of one dream.
    looks: list[tuple[str, str, datetime]] = []
    for look in sorted((row.observer, row.observed, row.created_at) for row in dreamt):
        if not looks or looks[-1][:2] != look[:2] or look[2] - looks[-1][2] > LONGEST_DREAM:
            looks.append(look)
    if looks:
        around = columns(looks, "observers", "subjects", "times")
        ids = [row.id for row in dreamt]
        yield from _findings(audit, ids=ids, **around, **unscoped(rows.workspace))


def _findings(audit: Audit, **values: Any) -> Found:
    gaps = {"shortest": SHORTEST_GAP, "clear": CLEAR_GAP, "longest": LONGEST_DREAM}
    for row in audit.db.rows("checks/double_dream", Repeats, **gaps, **values):
        yield CHECK.finding(
            row.workspace,
            list(dict.fromkeys([row.observer, row.observed])),
            f"A dream seems to have run more than once on {row.drawer}: "
            f"{counted(row.repeats, 'conclusion')} came again from the same premises within "
            f"minutes, most recently at {minute(row.last_at)}.",
            row.repeats,
            keys=[f"{row.observer}:{row.observed}"],
            rows=of_kind("observation", [row.earlier, *row.examples]),
            quotes=row.texts,
            extent=Extent(newest=row.last_at),
            more=["trace", f"--id={row.examples[0]}"],
        )
