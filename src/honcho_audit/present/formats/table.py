"""A report for a terminal or a pipe. Text is only ever data here, never Rich markup."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ...text import Quote, visible
from ..blocks import (
    Block,
    Code,
    Event,
    FindingBlock,
    FlowChart,
    Heading,
    Lead,
    Paragraph,
    Quoted,
    Sheet,
    Table,
    cell_text,
)
from ..cutting import MOST_CHARACTERS, cut_to
from ..report import Report
from ..shell_lines import folded

STYLES = {"plain": "", "good": "green", "warn": "yellow", "bad": "red", "quiet": "dim"}
STORED_MARK = "│ "
_GUTTER = 8
_NARROWEST = 40
_NARROWEST_COLUMN = 36


def render(report: Report, *, width: int = 80, colour: bool = False, fits: bool = False) -> str:
    """With `fits`, it has at most MOST_CHARACTERS. A script is never cut."""
    if report.screen.script:
        return report.screen.script
    screen = Terminal(max(width, _NARROWEST), colour)
    opening, body, ending = list(_opening(report, screen)), screen.blocks(report.body), []
    answer = report.answer
    has_an_outcome = answer.exit_code or (answer.findings and not report.screen.ends_itself)
    if has_an_outcome and not report.screen.provenance:
        ending = [Text(), *screen.wrap(report.outcome, style="bold")]
    if fits and _size([*opening, *body, *ending]) > MOST_CHARACTERS:
        sizes = accumulate(len(line) + 1 for line in opening)
        opening = opening[: sum(size <= MOST_CHARACTERS // 3 for size in sizes)]
        room = MOST_CHARACTERS - _size([*opening, *ending])
        body = screen.blocks(cut_to(room, report.body, lambda b: _size(screen.block(b)) + 1))
    return screen.to_string([*opening, *body, *ending])


def _size(lines: Iterable[Text]) -> int:
    return sum(len(line.plain.rstrip()) + 1 for line in lines)


def _opening(report: Report, screen: "Terminal") -> Iterator[Text]:
    own_provenance = report.screen.provenance
    yield from screen.wrap(report.headline, style=f"bold {STYLES[report.tone]}")
    yield from screen.wrap(own_provenance or report.provenance, style="dim")
    for check in report.answer.errored:
        yield from screen.labelled("FAILED", f"{check.id}: {check.reason}", "bold red")
    for warning in () if own_provenance else report.answer.warnings:
        yield from screen.labelled("Warning", warning, "yellow")


def needs_gap(previous: Block | None, block: Block) -> bool:
    if isinstance(block, Quoted | FlowChart):
        return False
    if isinstance(block, Paragraph) and block.starts_a_group:
        return True
    if isinstance(block, FindingBlock):
        return not (block.brief and isinstance(previous, FindingBlock))
    if previous is None or isinstance(block, Heading):
        return True
    if isinstance(previous, Heading | Code) or isinstance(block, Code | Event):
        return False
    if isinstance(block, Paragraph) and isinstance(previous, Paragraph):
        return bool(block.label) != bool(previous.label)
    return True


class Terminal:
    def __init__(self, width: int, colour: bool) -> None:
        self.width, self.colour = width, colour
        self.output = io.StringIO()
        self.console = Console(
            file=self.output,
            width=width,
            force_terminal=colour,
            color_system="standard" if colour else None,
        )

    def to_string(self, lines: list[Text]) -> str:
        for line in lines:
            line.rstrip()
            # A CI runner obeys a line that starts with "::", however it is indented.
            if command := re.match(r"\s*(?=::)", line.plain):
                line.plain = f"{command[0]}\\{line.plain.lstrip()}"
        if not self.colour:
            return "".join(f"{line.plain}\n" for line in lines)
        self.console.print(Text("\n").join(lines), soft_wrap=True)
        return self.output.getvalue()

    def wrap(self, text: str | Text, indent: int = 0, style: str = "") -> Iterator[Text]:
        body = text if isinstance(text, Text) else Text(visible(text), style)
        if body.plain:
            # A name that is wider than the screen stays whole, so that it can be copied.
            longest = max(map(cell_len, body.plain.split()), default=0)
            for line in body.wrap(self.console, max(self.width - indent, longest), overflow="fold"):
                yield Text.assemble(" " * indent, line)

    def stored(self, text: str | Text, indent: int, style: str = "") -> Iterator[Text]:
        """Each line has a mark, so that none can pass for ours."""
        body = text if isinstance(text, Text) else Text(visible(text), style)
        margin = Text.assemble(" " * (indent - len(STORED_MARK)), (STORED_MARK, "dim"))
        if body:
            for line in body.wrap(self.console, self.width - indent, overflow="fold"):
                yield Text.assemble(margin, line)

    def labelled(
        self, label: str, text: str, style: str = "bold", tone: str = ""
    ) -> Iterator[Text]:
        gutter = max(_GUTTER, cell_len(label) + 1)
        for number, line in enumerate(self.wrap(text, gutter, tone)):
            yield line if number else Text.assemble((label, style), line[len(label) :])

    def blocks(self, blocks: Sequence[Block]) -> list[Text]:
        lines = []
        for previous, block in zip([None, *blocks], blocks, strict=False):
            if needs_gap(previous, block):
                lines.append(Text())
            lines += self.block(block)
        return lines

    def block(self, block: Block) -> Iterator[Text]:
        match block:
            case Heading(text):
                yield from self.wrap(text, style="bold")
            case Paragraph(text, label, tone) if label:
                yield from self.labelled(label, text, tone=STYLES[tone])
            case Paragraph(text, _, tone):
                yield from self.wrap(text, style=STYLES[tone])
            case Code(text, folds):
                for line in (f"  {visible(line)}" for line in text.split("\n")):
                    parts = folded(line, self.width) if folds else [line]
                    yield from (Text(part, "cyan") for part in parts)
            case Quoted(text):
                yield from self.stored(text, 4)
            case Sheet(lines):
                yield from (Text(visible(line)) for line in lines)
            case Table():
                yield from self.table(block)
            case Event():
                yield from self.event(block)
            case Lead():
                yield from self.lead(block)
            case FindingBlock():
                yield from self.finding(block)

    def quote(self, quote: Quote) -> Text:
        text = Text()
        for piece, marked in quote.pieces():
            shown = visible(piece.replace("\r\n", "\n"), keep="\n\t")
            if marked:
                text.append(shown if self.colour else f"[{shown}]", "bold reverse")
            else:
                text.append(shown)
        return text

    def event(self, event: Event) -> Iterator[Text]:
        style = STYLES[event.tone]
        head = Text.assemble((event.when, "dim"), "  " if event.time else "")
        head.append(f"{visible(event.what):<9} ", f"bold {style}").append(visible(event.who), style)
        row_id = Text(visible(event.row_id), "dim")
        *lines, last = self.wrap(head)
        last.rstrip()
        if last.cell_len + 1 + row_id.cell_len > self.width:
            lines, last = [*lines, last], Text()
        yield from lines
        yield Text.assemble(last, " " * (self.width - last.cell_len - row_id.cell_len), row_id)
        if event.quote:
            yield from self.stored(self.quote(event.quote), 4)
        for note in event.notes:
            lines_of = self.stored if "“" in note else self.wrap
            yield from lines_of(note, 4, style if event.tone in ("warn", "bad") else "dim")

    def lead(self, lead: Lead) -> Iterator[Text]:
        half = (self.width - 2) // 2
        if lead.side_by_side and half >= _NARROWEST_COLUMN:
            column = Terminal(half, self.colour)
            # A column has no room for the id beside the time.
            sides = (
                column.event(replace(e, who="", row_id="", notes=[*e.notes, f"id {e.row_id}"]))
                for e in lead.events
            )
            for left, right in zip_longest(*sides, fillvalue=Text()):
                yield Text.assemble(left, " " * (half + 2 - left.cell_len), right)
        else:
            yield from (line for event in lead.events for line in self.event(event))
        yield from self.block(Code("\n".join(lead.commands)))

    def finding(self, block: FindingBlock) -> Iterator[Text]:
        yield from self.labelled(block.severity.upper(), block.title, f"bold {STYLES[block.tone]}")
        yield from self.wrap(block.message, _GUTTER)
        if not block.brief:
            for quote in block.quotes:
                yield from self.stored(f"“{quote}”", _GUTTER, "italic")
            for label, text, is_command in block.details:
                if is_command:
                    yield Text.assemble(
                        (f"  {label}".ljust(_GUTTER), "dim"), (visible(text), "cyan")
                    )
                else:
                    yield from self.labelled(f"  {label}", text, "dim")

    def table(self, table: Table) -> Iterator[Text]:
        titles = [visible(column.title).upper() for column in table.columns]
        rows = [[cell_text(cell) for cell in row] for row in table.rows]
        used = [i for i in range(len(titles)) if any(row[i] for row in rows)]
        widths = {i: max(cell_len(row[i]) for row in (titles, *rows)) for i in used}

        def fits(columns: Sequence[int]) -> bool:
            return sum(widths[i] + 2 for i in columns) - 2 <= self.width

        # Nothing is cut: details move to a second line, then the last columns follow them.
        main = used if fits(used) else [i for i in used if not table.columns[i].detail]
        while len(main) > 1 and not fits(main):
            main = main[:-1]

        def line(row: list[str], style: str) -> Iterator[Text]:
            text = Text(style=style)
            for i in main:
                padding = " " * (widths[i] - cell_len(row[i]))
                cell = padding + row[i] if table.columns[i].right else row[i] + padding
                text.append(f"{cell}  ")
            text.rstrip()
            return self.wrap(text)

        yield from line(titles, "dim")
        for row in rows:
            yield from line(row, "")
            moved = [
                row[i] if table.columns[i].detail else f"{table.columns[i].title} {row[i]}".strip()
                for i in used
                if i not in main and row[i]
            ]
            yield from self.wrap(" · ".join(moved), 2, "dim")
