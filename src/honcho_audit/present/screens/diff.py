from collections.abc import Iterator, Sequence

from ...answers.diff import LOSS, DiffAnswer, DrawerChange, SettingChange
from ...findings import Finding
from ...honcho import Drawer
from ...records import grouped
from ...states import Movement
from ...text import counted, named
from ..blocks import Block, Heading, Paragraph, Screen, View, aside, table
from ..findings import check_names, finding_blocks, no_fault, recall_gap, worst_tone

SCREEN_ROWS = 15


def screen(answer: DiffAnswer, view: View) -> Screen:
    blocks = list(finding_blocks(answer, view))
    for label, findings in (("Fixed", answer.fixed), ("Still", answer.remaining)):
        shown, note = view.first(findings, SCREEN_ROWS, "findings")
        blocks += [
            *(Paragraph(_named(finding), label) for finding in shown),
            *note,
        ]
    return Screen(
        _headline(answer),
        worst_tone(
            [*answer.new, *answer.remaining], "good" if answer.recall.recall_checked else "warn"
        ),
        [*blocks, *_drawer_blocks(answer.drawers, view), *_setting_blocks(answer.settings, view)],
        (*Drawer._fields, "before", "after", "change", "new_messages", "lost"),
        answer.drawers,
    )


def _named(finding: Finding) -> str:
    place = f" in {finding.workspace}" if finding.workspace else ""
    return f"{finding.check}{place}: {finding.subject}"


def _headline(answer: DiffAnswer) -> str:
    lists = {"Fixed": answer.fixed, "New or grown": answer.new, "Still": answer.remaining}
    names = {
        label: check_names(f for f in found if f.is_fault and f.check != LOSS)
        for label, found in lists.items()
    }
    lost, had = sum(row.lost for row in answer.drawers), sum(row.before for row in answer.drawers)
    parts = []
    if lost:
        worst = max(answer.drawers, key=lambda row: row.lost)
        parts.append(f"LOST {lost:,} of {counted(had, 'observation')}.")
        if worst.after < worst.before:
            parts.append(f"{worst.drawer} fell from {worst.before:,} to {worst.after:,}.")
    if cards := sum(f.check == LOSS and "card" in f.rows for f in answer.new):
        parts.append(f"LOST most of {counted(cards, 'card')}.")
    parts += [f"{label}: {checks}." for label, checks in names.items() if checks]
    if stopped := sum(row.change is Movement.STOPPED and not row.lost for row in answer.drawers):
        parts.append(f"{counted(stopped, 'drawer')} stopped growing.")
    return (" ".join(parts) or f"{no_fault(answer)} before or after.") + recall_gap(answer.recall)


def _drawer_blocks(drawers: Sequence[DrawerChange], view: View) -> Iterator[Block]:
    changed = [row for row in drawers if row.change is not Movement.IDLE or row.lost]
    changed.sort(key=lambda row: (not row.lost, row.change is not Movement.STOPPED))
    shown, note = view.first(changed, SCREEN_ROWS, "changed drawers")
    for workspace, rows in grouped(shown, lambda row: row.drawer.workspace).items():
        yield Heading(f"Drawers in workspace {workspace}")
        cells = ((*row.drawer[1:], row.before, row.after, _change(row)) for row in rows)
        yield table(("whose memory", "about", "before", "after", ""), cells)
    yield from note
    if idle := len(drawers) - len(changed):
        yield aside(f"Unchanged, with no new talk: {counted(idle, 'drawer')}.")


def _change(row: DrawerChange) -> str:
    if row.lost:
        return f"lost {row.lost:,}, gained {max(0, row.after - row.before + row.lost):,}"
    if row.change is Movement.STOPPED:
        return f"stopped, despite {counted(row.new_messages, 'new message')}"
    return f"{row.change} {row.after - row.before:+,}"


def _setting_blocks(settings: Sequence[SettingChange], view: View) -> Iterator[Block]:
    def described(row: SettingChange) -> str:
        place = "/".join(filter(None, (row.workspace, row.peer)))
        return f"{place}: {row.setting} {str(row.before).lower()} → {str(row.after).lower()}"

    shown, note = view.first([*grouped(settings, described).items()], SCREEN_ROWS, "changes")
    yield Heading("Settings" if settings else "No effective setting changed.")
    for change, rows in shown:
        yield Paragraph(f"{change}, in {named('session', (row.session for row in rows))}")
    yield from note
