from collections import Counter

from ...answers.export import ExportAnswer
from ...text import counted, listed, tallied
from ..blocks import Paragraph, Screen, View
from ..rows import words_only_note


def screen(answer: ExportAnswer, view: View) -> Screen:
    states = Counter(f"{row.state} file" for row in answer.files)
    states.update(f"{row.state} card file" for row in answer.cards)
    blocks = [Paragraph(f"{tallied(states) or 'No file'}, in {answer.folder}.")]
    if removed := listed(answer.removed, 10):
        blocks.append(Paragraph(f"Removed, as their drawers or cards are now empty: {removed}."))
    if stale := listed(answer.stale, 10):
        why = "They were edited, are in another format, or are of drawers that this database lacks."
        note = f"Left from an earlier export, and may hold what was forgotten since: {stale}. {why}"
        blocks.append(Paragraph(note, tone="warn"))
    if answer.words_only:
        blocks.append(words_only_note())
    drawers = counted(answer.exported_drawers, "drawer")
    return Screen(
        f"Exported {counted(answer.total, 'observation')} from {drawers}.", "good", blocks
    )
