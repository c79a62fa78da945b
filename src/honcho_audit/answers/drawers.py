"""`audit drawers`: how much each drawer holds and who reads it, its growth, or its contents."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import Literal

from ..analysis import (
    Audit,
    DrawerStats,
    drawers_of,
    growth_of,
    readers_of,
    require,
    require_rows,
    session_groups_of,
    size_of,
)
from ..analysis.meaning.sources import LikelySource, sources_of
from ..analysis.rows import Observation
from ..checks import split_drawer
from ..checks.catalog import checks_of
from ..checks.running import run_checks
from ..honcho import Drawer, Reader
from ..records import IfAny, Inline, Record, ScreenOnly, by_workspace
from ..text import stored_time
from .base import DEFAULT_LIMIT, Answer, cut
from .rows import DrawerSize, MessageRow, ObservationRow, Quoting, SourceRow, source_row

Period = Literal["day", "week", "month"]


class DrawerRow(Record):
    drawer: Inline[Drawer]
    observations: int
    """Live observations in scope."""
    share: float
    levels: Mapping[str, int]
    first_at: datetime | None
    last_at: datetime | None
    last_dream_at: datetime | None
    promised: bool
    read: bool | None
    """Null where no reader is known."""
    size: ScreenOnly[int]
    maybe_read: IfAny[bool] = None
    """It counts as read only because the log hides a call's target."""


class GrowthRow(Record):
    drawer: Inline[Drawer]
    start: Inline[Mapping[Period, date]]
    added: int
    total: int


class WorkspaceDrawers(Record):
    name: str
    rows: Sequence[DrawerRow]
    one_speaker: bool
    splits: Sequence[Sequence[Drawer]]
    recalls: Sequence[tuple[Drawer, int, bool]]
    """What a call gets, and whether a reader makes it."""


class DrawersAnswer(Answer):
    drawers: Sequence[DrawerRow]
    recall_checked: bool
    workspaces: ScreenOnly[Sequence[WorkspaceDrawers]]
    without_reader: ScreenOnly[Sequence[str]]
    growth: IfAny[Sequence[GrowthRow]] = None
    period: ScreenOnly[Period | None] = None


class ContentRow(Record):
    observation: Inline[ObservationRow]
    source: Inline[SourceRow]
    said: ScreenOnly[MessageRow | None]
    context: IfAny[MessageRow]
    """Another speaker's message that it cites, such as the proposal behind a "yes"."""


class ContentsAnswer(Answer):
    about_text = True

    drawers: Sequence[DrawerSize]
    total: int
    observations: Sequence[ContentRow]
    words_only: bool
    """Some of the sources were chosen without stored vectors."""
    name: ScreenOnly[Drawer]


def drawers_answer(audit: Audit) -> DrawersAnswer:
    require_rows(audit)
    filled, readers = drawers_of(audit), readers_of(audit)
    promised = {
        drawer for group in session_groups_of(audit).all for drawer in group.promised_drawers()
    }
    empty = [DrawerStats(*d) for d in promised - set(filled) if audit.scope.peer in (None, *d[1:])]
    stats = sorted(
        [*filled.values(), *empty], key=lambda d: (d.workspace, -d.observations, d.drawer)
    )
    findings, checks = run_checks(audit, checks_of("drawers"))
    splits = by_workspace(f for f in findings if f.check == split_drawer.CHECK.id)
    workspaces = [
        _workspace(
            audit, rows, promised, [f.repair.ask for f in splits.get(name, ()) if f.repair.ask]
        )
        for name, rows in by_workspace(stats).items()
    ]
    shown = [row for place in workspaces for row in place.rows][: audit.settings.limit_or(None)]
    return DrawersAnswer(
        shown,
        bool(readers.drawers),
        workspaces,
        readers.unknown_in(place.name for place in workspaces),
        findings=findings,
        checks=checks,
        lists={"drawers": cut(shown, len(stats))},
    )


def _workspace(
    audit: Audit, stats: list[DrawerStats], promised: set[Drawer], splits: list[Sequence[Drawer]]
) -> WorkspaceDrawers:
    name, total = stats[0].workspace, sum(row.observations for row in stats) or 1
    read, unsure = dict.fromkeys(readers_of(audit).in_workspace(name)), readers_of(audit).unsure
    rows = [
        DrawerRow(
            drawer=row.drawer,
            observations=row.observations,
            share=round(row.observations / total, 4),
            levels=row.levels,
            first_at=row.first_at,
            last_at=row.last_at,
            last_dream_at=stored_time(row.dreamt),
            promised=row.drawer in promised,
            read=row.drawer in read if read else None,
            size=size_of(audit, row.drawer),
            maybe_read=row.drawer in readers_of(audit).in_doubt or None,
        )
        for row in stats
    ]
    groups = session_groups_of(audit).by_workspace.get(name, ())
    alone = len({member.peer for group in groups for member in group.participants}) == 1
    crossed = [Drawer(name, split[0].observer, split[1].observed) for split in splits[:1]]
    own = [drawer for split in splits for drawer in split][:4]
    sure = dict.fromkeys(drawer for drawer in read if drawer not in unsure)
    recalls = [(d, size_of(audit, d), d in sure) for d in dict.fromkeys([*sure, *own, *crossed])]
    return WorkspaceDrawers(name, rows, alone, splits, recalls)


def growth_answer(audit: Audit, period: Period, name: Reader | None) -> DrawersAnswer:
    growth = growth_of(audit, period, **(_narrowed_to(audit, name) if name else {}))
    rows = (row for its_rows in growth.values() for row in its_rows)
    steps = [GrowthRow(r.drawer, {period: r.start.date()}, r.added, r.total) for r in rows]
    return replace(drawers_answer(audit), growth=steps, period=period)


def contents_answer(audit: Audit, name: Reader) -> ContentsAnswer:
    wanted, limit = _narrowed_to(audit, name), audit.settings.limit_or(DEFAULT_LIMIT)
    require_rows(audit)
    rows = audit.db.rows("drawer_contents", Observation, **wanted, limit=limit)
    drawers = [
        DrawerSize(drawer, stats.observations)
        for drawer, stats in drawers_of(audit).items()
        if drawer == name.drawer_in(wanted["workspace"] or drawer.workspace)
    ]
    total = sum(drawer.observations for drawer in drawers)
    sources = sources_of(audit, [row.id for row in rows])
    shown = [_content_row(audit, row, sources.get(row.id)) for row in reversed(rows)]
    words_only = any(source.by_words_alone for source in sources.values())
    lists = {"observations": cut(shown, total)}
    return ContentsAnswer(drawers, total, shown, words_only, name.drawer_in(""), lists=lists)


def _content_row(audit: Audit, row: Observation, source: LikelySource | None) -> ContentRow:
    quoting = Quoting(audit)
    said = quoting.behind(source.message, row.content) if source else None
    context = quoting.context(source, row.content)
    return ContentRow(quoting.observation(row, whole=True), source_row(source), said, context)


def _narrowed_to(audit: Audit, name: Reader) -> dict[str, str | None]:
    workspace = name.workspace or audit.scope.workspace
    require(audit, "workspace", workspace)
    for peer in (name.observer, name.observed):
        require(audit, "peer", peer, workspace)
    return {"workspace": workspace, "observer": name.observer, "observed": name.observed}
