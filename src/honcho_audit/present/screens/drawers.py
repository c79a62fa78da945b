from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...answers.drawers import (
    ContentRow,
    ContentsAnswer,
    DrawerRow,
    DrawersAnswer,
    GrowthRow,
    Period,
    WorkspaceDrawers,
)
from ...honcho import Drawer
from ...records import grouped
from ...text import counted, minute
from ..blocks import (
    Bar,
    Block,
    Cell,
    Event,
    Heading,
    Paragraph,
    Screen,
    View,
    aside,
    cut_note,
    table,
)
from ..findings import finding_blocks, in_plain_words, worst_tone
from ..rows import derived_event, no_reader_note, source_notes, words_only_note

SCREEN_ROWS = 15
SCREEN_WORKSPACES = 30
SCREEN_PERIODS = 14
SCREEN_DRAWERS = 8
COLUMNS = (
    *Drawer._fields, "observations", "share", "levels",
    "first_at", "last_at", "last_dream_at", "promised", "read",
)  # fmt: skip


def screen(answer: DrawersAnswer, view: View) -> Screen:
    blocks = list(finding_blocks(answer, view, brief=True))
    headline, tone = _headline(answer), worst_tone(answer.findings)
    if answer.period:
        blocks += _growth_blocks(answer.growth or (), answer.period, view)
        columns = (*Drawer._fields, answer.period, "added", "total")
        return Screen(headline, tone, blocks, columns, answer.growth or ())
    largest = sorted(answer.workspaces, key=lambda place: -sum(r.observations for r in place.rows))
    shown, note = view.first(largest, SCREEN_WORKSPACES, "workspaces")
    blocks += [*(block for place in shown for block in _workspace_blocks(place, view)), *note]
    if answer.without_reader:
        blocks.append(no_reader_note(answer.without_reader if answer.recall_checked else ()))
    blocks += [Paragraph(finding.more, "Next") for finding in answer.findings[:1]]
    return Screen(headline, tone, blocks, COLUMNS, answer.drawers)


def _totals(rows: Iterable[DrawerRow]) -> str:
    counts = [row.observations for row in rows if row.observations]
    return f"{counted(sum(counts), 'observation')} in {counted(len(counts), 'drawer')}"


def _headline(answer: DrawersAnswer) -> str:
    for place in (place for place in answer.workspaces if place.splits):
        sizes = {drawer: size for drawer, size, _ in place.recalls}
        gets = " or ".join(f"{sizes[drawer]:,}" for drawer in place.splits[0][:3])
        never = "both" if len(place.splits[0]) == 2 else "all"
        return f"SPLIT. In workspace {place.name} a recall gets {gets} observations, never {never}."
    found = f" {in_plain_words(answer.findings)}" if answer.findings else ""
    return f"{_totals(row for place in answer.workspaces for row in place.rows)}.{found}"


def _workspace_blocks(place: WorkspaceDrawers, view: View) -> Iterator[Block]:
    shown, note = view.first(place.rows, SCREEN_ROWS, "drawers")
    split = {drawer for drawers in place.splits for drawer in drawers}
    cells = (_cells(row, place.rows[0].observations, row.drawer in split) for row in shown)
    yield Heading(f"workspace {place.name} · {_totals(place.rows)}")
    titles = ("whose memory", "about", "count", "share>", "", "note")
    yield from [table(titles, cells, ("levels", "written", "dreamt")), *note]
    if place.one_speaker:
        yield aside("One speaker only: a test here cannot show a split.")
    if calls := [(d.chat_call, size, "read" if read else "") for d, size, read in place.recalls]:
        yield Heading(f"What a recall gets in workspace {place.name}")
        yield table(("call", "observations", "note"), calls)


def _cells(row: DrawerRow, largest: int, split: bool) -> list[Cell]:
    marks = {
        "empty": not row.size,
        "split": split,
        "maybe read" if row.maybe_read else "read": row.read,
    }
    notes = ", ".join(mark for mark, holds in marks.items() if holds)
    names = [row.drawer.observer, "itself" if row.drawer.is_own else row.drawer.observed]
    if not row.observations:
        outside = f"{counted(row.size, 'observation')} outside this scope"
        why = outside if row.size else "promised by the settings, still empty"
        return [*names, 0, "", Bar(0), notes, why, None, None]
    first, last = minute(row.first_at), minute(row.last_at)
    return [
        *names,
        row.observations,
        f"{row.share:.0%}" if row.share >= 0.005 else "<1%",
        Bar(row.observations / largest),
        notes,
        ", ".join(f"{count:,} {level}" for level, count in row.levels.items()),
        f"{first[:10]} to {last[5:] if first[:4] == last[:4] else last}",
        f"dreamt {minute(row.last_dream_at)[5:]}" if row.last_dream_at else "no dream",
    ]


def _growth_blocks(growth: Sequence[GrowthRow], period: Period, view: View) -> Iterator[Block]:
    largest = max((row.added for row in growth), default=1)
    shown, note = view.first(
        [*grouped(growth, lambda r: r.drawer).items()], SCREEN_DRAWERS, "drawers"
    )
    for drawer, rows in shown:
        recent, older = view.first(rows[::-1], SCREEN_PERIODS, f"{period}s")
        cells = [(str(r.start[period]), r.added, r.total, Bar(r.added / largest)) for r in recent]
        yield Heading(f"workspace {drawer.workspace} · {drawer}")
        yield from [table((period, "added", "total", ""), cells[::-1]), *older]
    yield from note


def contents_screen(answer: ContentsAnswer, view: View) -> Screen:
    blocks: list[Block] = []
    for workspace, rows in grouped(answer.observations, lambda r: r.observation.workspace).items():
        blocks += [Heading(f"workspace {workspace}"), *map(_with_source, rows)]
    if answer.words_only:
        blocks.append(words_only_note())
    blocks += cut_note(len(answer.observations), answer.total, "observations, the newest")
    scope = " in this scope" if answer.scope.narrowed else ""
    headline = f"{answer.name} holds {counted(answer.total, 'observation')}{scope}."
    columns = ("id", *Drawer._fields, "session", "level", "created_at", "content")
    sources = ("source_message", "source_basis")
    return Screen(headline, "plain", blocks, (*columns, *sources), answer.observations)


def _with_source(row: ContentRow) -> Event:
    notes = source_notes(row.said, row.source, row.context) if row.said else []
    event = derived_event(row.observation)
    return replace(event, notes=[*event.notes, *notes])
