"""Copying the past into a drawer, without a credential, an old value or a fact in doubt."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

from ...honcho import Drawer, InDrawer
from ...records import Record, columns, grouped
from ...text import mask, safe_json
from ..audit import Audit, quoter_of
from ..readers import readers_of
from ..secrets import learn_secrets_in
from ..session_groups import comparison_of, session_groups_of
from ..tracing.lineage import NUMBER

MOST_COPIES = 20_000


class Missing(InDrawer):
    content: str
    wording: str
    ids: list[str]
    session: str | None
    was_member: bool
    created_at: datetime
    outdated: bool
    """The drawer has a later value in the same words, which a copy would seem to replace."""
    total: int


class DrawerCopy(Record):
    """What to copy into one drawer, and what is left out."""

    drawer: Drawer
    rows: Sequence[Missing]
    outdated: Sequence[Missing]
    with_credentials: int
    doubted: Sequence[Missing]
    doubted_by: Sequence[str]


class Copies(Record):
    drawers: Sequence[DrawerCopy]
    read: int
    total: int
    is_cut: bool


Distrust = Callable[[Audit, Sequence[Missing]], Mapping[str, str]]
"""Gives the ids of those that may be wrong, each with the check that says so."""


def _with_credentials(audit: Audit, rows: list[Missing]) -> set[str]:
    """The texts that have one, even if only another row says what it is."""
    quoter, texts = quoter_of(audit), {row.content for row in rows}
    for text in texts:
        quoter.secrets.learn(text)
    if texts:
        learn_secrets_in(audit, texts, [row.ids[0] for row in rows])
    # The script's lines are masked too, and a masked copy would be a false one.
    return {t for t in texts if quoter.secrets.are_in(t) or mask(safe_json(t)) != safe_json(t)}


def _doubts(audit: Audit, rows: list[Missing], distrust: Distrust) -> dict[str, str]:
    """By text, since one doubted row casts doubt on its repeats."""
    reasons = distrust(audit, rows)
    return {row.content: reasons[i] for row in rows for i in row.ids if i in reasons}


def _missing(
    audit: Audit, targets: Sequence[Drawer], everything: list[bool], limit: int | None
) -> list[Missing]:
    values = columns(targets, "workspaces", "observers", "speakers")
    values |= {"everything": everything, "limit": limit, "number": NUMBER}
    return audit.db.rows("repair/missing_copies", Missing, **values) if targets else []


def withheld_from(
    audit: Audit, targets: Sequence[Drawer], distrust: Distrust
) -> list[tuple[str, str]]:
    """(observer, observation id) for what a plan would not copy."""
    rows = _missing(audit, targets, [False] * len(targets), MOST_COPIES)
    unfit = {*_with_credentials(audit, rows), *_doubts(audit, rows, distrust)}
    return [(r.observer, i) for r in rows if r.outdated or r.content in unfit for i in r.ids]


def copies_into(audit: Audit, targets: list[Drawer], distrust: Distrust) -> Copies:
    if not targets:
        return Copies(drawers=[], read=0, total=0, is_cut=False)
    agents, roles = session_groups_of(audit).agents(), comparison_of(audit).roles
    agents |= {(w, peer) for w in roles for peer, role in roles[w].items() if role.kind == "agent"}
    # A fellow user gets only what was said in sessions that it belongs to.
    everything = [d[:2] in agents or readers_of(audit).surely_reads(d) for d in targets]
    rows = _missing(audit, targets, everything, audit.settings.limit_or(MOST_COPIES))
    secret = set() if audit.settings.reveal else _with_credentials(audit, rows)
    doubts, total = _doubts(audit, rows, distrust), rows[0].total if rows else 0
    by_drawer = grouped(rows, lambda row: row.drawer)
    return Copies(
        drawers=[_sorted_out(drawer, by_drawer[drawer], secret, doubts) for drawer in by_drawer],
        read=len(rows),
        total=total,
        is_cut=total > len(rows) and not rows[-1].outdated,
    )


def _sorted_out(
    drawer: Drawer, missing: list[Missing], secret: set[str], doubts: Mapping[str, str]
) -> DrawerCopy:
    current = [row for row in missing if not row.outdated]
    safe = [row for row in current if row.content not in secret]
    doubted = [row for row in safe if row.content in doubts]
    return DrawerCopy(
        drawer=drawer,
        rows=[row for row in safe if row.content not in doubts],
        outdated=[row for row in missing if row.outdated],
        with_credentials=len(current) - len(safe),
        doubted=doubted,
        doubted_by=sorted({doubts[row.content] for row in doubted}),
    )
