"""`audit drawers OBSERVER` and `audit drawers --by`: one drawer's contents, and growth."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import accumulate

from honcho_audit.audit import Audit
from honcho_audit.honcho.drawer import Drawer, InDrawer, Reader
from honcho_audit.report import Bar, Block, Column, FindingList, Heading, Report, Table, cut_list
from honcho_audit.text.words import counted
from honcho_audit.tracing.rows import Observation
from honcho_audit.views.common import cut_note
from honcho_audit.views.drawers import drawers_report
from honcho_audit.views.grep import DEFAULT_LIMIT, derived_row

SCREEN_PERIODS = 14
SCREEN_DRAWERS = 8


@dataclass(frozen=True)
class Growth(InDrawer):
    start: datetime
    added: int


def _narrow_to(audit: Audit, name: Reader) -> dict[str, str | None]:
    workspace = name.workspace or audit.settings.workspace
    audit.require("workspace", workspace)
    for peer in (name.observer, name.observed):
        audit.require("peer", peer, workspace)
    return {"workspace": workspace, "observer": name.observer, "observed": name.observed}


def contents_report(audit: Audit, name: Reader, *, full: bool) -> Report:
    wanted = _narrow_to(audit, name)
    audit.require_rows()
    limit = audit.settings.limit_or(DEFAULT_LIMIT)
    rows = audit.db.rows("drawer_contents", Observation, **wanted, limit=limit)
    drawers = [
        stats
        for drawer, stats in audit.drawers.items()
        if drawer == name.drawer_in(wanted["workspace"] or drawer.workspace)
    ]
    total = sum(stats.observations for stats in drawers)
    records = []
    by_workspace: dict[str, list[Block]] = defaultdict(list)
    for row in reversed(rows):
        record, event = derived_row(audit, row, None, full=full)
        del record["excerpt"]
        records.append(record | {"content": audit.quoter.whole(row.content)})
        by_workspace[row.workspace].append(event)
    blocks: list[Block] = []
    for workspace, events in by_workspace.items():
        blocks += [Heading(f"workspace {workspace}"), *events]
    return Report(
        "drawers",
        f"{name.drawer_in('')} holds {counted(total, 'observation')}.",
        blocks=[*blocks, *cut_note(len(rows), total, "observations, the newest")],
        data={
            "drawers": [{**d.drawer._asdict(), "observations": d.observations} for d in drawers],
            "total": total,
            "observations": records,
            "lists": {"observations": cut_list(len(rows), total)},
        },
        csv_columns=("id", *Drawer._fields, "session", "level", "created_at", "content"),
        csv_rows=records,
        about_text=True,
    )


def growth_by_drawer(audit: Audit, period: str, **wanted: str | None) -> dict[Drawer, list[Growth]]:
    """Largest drawer first."""
    grouped: dict[Drawer, list[Growth]] = defaultdict(list)
    for row in audit.db.rows("drawer_growth", Growth, period=period, **wanted):
        grouped[row.drawer].append(row)
    return dict(sorted(grouped.items(), key=lambda item: -sum(row.added for row in item[1])))


def growth_report(audit: Audit, period: str, name: Reader | None) -> Report:
    grouped = growth_by_drawer(audit, period, **(_narrow_to(audit, name) if name else {}))
    report = drawers_report(audit)
    largest = max((row.added for rows in grouped.values() for row in rows), default=1)
    columns = (Column(period), Column("added", True), Column("total", True), Column(""))
    on_screen = list(grouped)[: audit.settings.limit_or(SCREEN_DRAWERS)]
    records = []
    blocks: list[Block] = [FindingList(brief=True)]
    for drawer, rows in grouped.items():
        steps = list(zip(rows, accumulate(row.added for row in rows), strict=True))
        records += [
            {**drawer._asdict(), period: row.start.date(), "added": row.added, "total": total}
            for row, total in steps
        ]
        if drawer in on_screen:
            recent = steps[-(audit.settings.limit_or(SCREEN_PERIODS) or 0) :]
            cells = [
                (str(r.start.date()), r.added, total, Bar(r.added / largest)) for r, total in recent
            ]
            blocks += [Heading(f"workspace {drawer.workspace} · {drawer}"), Table(columns, cells)]
            blocks += cut_note(len(recent), len(steps), f"{period}s")
    return replace(
        report,
        blocks=[*blocks, *cut_note(len(on_screen), len(grouped), "drawers")],
        data=report.data | {"growth": records},
        csv_columns=(*Drawer._fields, period, "added", "total"),
        csv_rows=records,
    )
