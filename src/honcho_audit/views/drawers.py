"""`audit drawers`: how much each drawer holds, and who reads it."""

from collections import defaultdict
from collections.abc import Iterator

from honcho_audit.audit import Audit, DrawerStats
from honcho_audit.checks.runner import ROUTING_CHECKS, run_checks
from honcho_audit.checks.split_drawer import split_drawers
from honcho_audit.honcho.drawer import Drawer
from honcho_audit.report import (
    Bar,
    Block,
    Cell,
    Column,
    Finding,
    FindingList,
    Heading,
    Paragraph,
    Record,
    Report,
    Table,
    cut_list,
    worst_tone,
)
from honcho_audit.text.words import counted, listed, minute
from honcho_audit.views.common import NO_READER, cut_note

SCREEN_ROWS = 15
SCREEN_WORKSPACES = 30
COLUMNS = (
    *("workspace", "observer", "observed", "observations", "share", "levels"),
    *("first_at", "last_at", "last_dream_at", "promised", "read"),
)


def drawers_report(audit: Audit) -> Report:
    audit.require_rows()
    workspaces = drawers_by_workspace(audit)
    findings, checks = run_checks(audit, ROUTING_CHECKS)
    records = drawer_records(audit, workspaces)
    shown = records[: audit.settings.limit_or(None)]
    blocks: list[Block] = [FindingList(brief=True)]
    largest = sorted(workspaces, key=lambda name: -sum(d.observations for d in workspaces[name]))
    on_screen = largest[: audit.settings.limit_or(SCREEN_WORKSPACES)]
    for workspace in on_screen:
        blocks += _workspace_blocks(audit, workspace, workspaces[workspace])
    blocks += cut_note(len(on_screen), len(largest), "workspaces")
    if not audit.readers:
        blocks.append(Paragraph(NO_READER, tone="quiet"))
    if findings:
        blocks.append(Paragraph(findings[0].more, label="Next"))
    return Report(
        "drawers",
        _headline(audit, findings),
        worst_tone(findings),
        blocks,
        data={
            "drawers": shown,
            "recall_checked": bool(audit.readers),
            "lists": {"drawers": cut_list(len(shown), len(records))},
        },
        csv_columns=COLUMNS,
        csv_rows=shown,
        findings=findings,
        checks=checks,
    )


def promised_drawers(audit: Audit) -> set[Drawer]:
    return {drawer for room in audit.all_rooms for drawer in room.promised_drawers()}


def drawers_by_workspace(audit: Audit) -> dict[str, list[DrawerStats]]:
    """Filled drawers and those that the settings promise, largest first."""
    empty = [
        DrawerStats(*drawer)
        for drawer in promised_drawers(audit) - set(audit.drawers)
        if audit.settings.peer in (None, drawer.observer, drawer.observed)
    ]
    grouped: dict[str, list[DrawerStats]] = defaultdict(list)
    for row in sorted(
        [*audit.drawers.values(), *empty], key=lambda d: (d.workspace, -d.observations, d.drawer)
    ):
        grouped[row.workspace].append(row)
    return grouped


def drawer_records(audit: Audit, workspaces: dict[str, list[DrawerStats]]) -> list[Record]:
    promised = promised_drawers(audit)
    totals = {name: sum(row.observations for row in rows) for name, rows in workspaces.items()}
    return [
        {
            **row.drawer._asdict(),
            "observations": row.observations,
            "share": round(row.observations / (totals[workspace] or 1), 4),
            "levels": row.levels,
            "first_at": row.first_at,
            "last_at": row.last_at,
            "last_dream_at": row.last_dream_at,
            "promised": row.drawer in promised,
            "read": row.drawer in audit.readers if audit.readers else None,
        }
        for workspace, rows in workspaces.items()
        for row in rows
    ]


def _headline(audit: Audit, findings: list[Finding]) -> str:
    for finding in findings:
        if finding.check == "split-drawer" and finding.workspace:
            sizes = [audit.size_of(drawer) for drawer in split_drawers(audit, finding.workspace)]
            return (
                f"SPLIT. In workspace {finding.workspace} a recall gets "
                f"{' or '.join(f'{size:,}' for size in sizes[:3])} observations, "
                f"never {'both' if len(sizes) == 2 else 'all'}."
            )
    total = sum(row.observations for row in audit.drawers.values())
    found = f" Found: {listed(dict.fromkeys(f.check for f in findings))}." if findings else ""
    return f"{counted(total, 'observation')} in {counted(len(audit.drawers), 'drawer')}.{found}"


def _workspace_blocks(audit: Audit, workspace: str, rows: list[DrawerStats]) -> Iterator[Block]:
    total = sum(row.observations for row in rows)
    filled = sum(bool(row.observations) for row in rows)
    yield Heading(
        f"workspace {workspace} · {counted(total, 'observation')} in {counted(filled, 'drawer')}"
    )
    split = split_drawers(audit, workspace)
    shown = rows[: audit.settings.limit_or(SCREEN_ROWS)]
    yield Table(
        (
            *(Column("observer"), Column("about"), Column("count", right=True)),
            *(Column("share", right=True), Column(""), Column("note")),
            *(Column(title, detail=True) for title in ("levels", "written", "dreamt")),
        ),
        [_cells(audit, row, total, rows[0].observations, split) for row in shown],
    )
    yield from cut_note(len(shown), len(rows), "drawers")
    if len({m.peer for room in audit.rooms.get(workspace, ()) for m in room.participants}) == 1:
        yield Paragraph("One speaker only: a test here cannot show a split.", tone="quiet")
    read = [drawer for drawer in audit.readers if drawer.workspace == workspace]
    if split or read:
        yield Heading(f"What a recall gets in workspace {workspace}")
        pair = split[:2]
        crossed = [Drawer(workspace, pair[0].observer, pair[1].observed)] if pair else []
        yield Table(
            (Column("call"), Column("observations", right=True), Column("note")),
            [
                (drawer.chat_call, audit.size_of(drawer), "read" if drawer in read else "")
                for drawer in dict.fromkeys([*read, *split[:4], *crossed])
            ],
        )


def _cells(
    audit: Audit, row: DrawerStats, total: int, largest: int, split: list[Drawer]
) -> list[Cell]:
    notes = ["split"] * (row.drawer in split) + ["read"] * (row.drawer in audit.readers)
    about = "itself" if row.drawer.is_own else row.observed
    if not row.observations:
        empty = "promised by the settings, still empty"
        return [row.observer, about, 0, "", Bar(0), ", ".join(["empty", *notes]), empty, None, None]
    share = row.observations / total
    first, last = minute(row.first_at), minute(row.last_at)
    return [
        row.observer,
        about,
        row.observations,
        f"{share:.0%}" if share >= 0.005 else "<1%",
        Bar(row.observations / largest),
        ", ".join(notes),
        ", ".join(f"{count:,} {level}" for level, count in row.levels.items()),
        f"{first[:10]} to {last[5:] if first[:4] == last[:4] else last}",
        f"dreamt {minute(row.last_dream_at)[5:]}" if row.last_dream_at else "no dream",
    ]
