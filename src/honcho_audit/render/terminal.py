"""A report for a terminal or a pipe. Text is only ever data here, never Rich markup."""

import io
import re
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from honcho_audit.render.phrases import cell_text, finding_title, outcome, provenance
from honcho_audit.report import (
    Block,
    Code,
    Event,
    Finding,
    FindingList,
    Heading,
    Paragraph,
    Quote,
    Report,
    Table,
)
from honcho_audit.text.safety import visible

STYLES = {"plain": "", "good": "green", "warn": "yellow", "bad": "red", "quiet": "dim"}
_GUTTER = 8
_NARROWEST = 40


def render(report: Report, *, width: int = 80, colour: bool = False) -> str:
    if report.script:
        return report.script
    screen = Screen(max(width, _NARROWEST), colour)
    lines = list(screen.wrap(report.headline, style=f"bold {STYLES[report.tone]}"))
    lines += screen.wrap(provenance(report), style="dim")
    for warning in report.warnings:
        lines += screen.labelled("Warning", warning, "yellow")
    for check in report.errored:
        lines += screen.labelled("FAILED", f"{check.id}: {check.reason}", "bold red")
    previous: Block | None = None
    for block in report.blocks:
        if drawn := list(screen.block(block, report)):
            lines += [Text()] * _needs_gap(previous, block) + drawn
            previous = block
    if report.findings or report.exit_code:
        lines += [Text(), *screen.wrap(outcome(report), style="bold")]
    return screen.to_string(lines)


def _needs_gap(previous: Block | None, block: Block) -> bool:
    if previous is None or isinstance(block, Heading | FindingList):
        return True
    if isinstance(previous, Heading | Code) or isinstance(block, Code | Event):
        return False
    if isinstance(block, Paragraph) and isinstance(previous, Paragraph):
        return bool(block.label) != bool(previous.label)
    return True


class Screen:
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

    def wrap(
        self, text: str | Text, indent: int = 0, style: str = "", *, stored: bool = False
    ) -> Iterator[Text]:
        body = text if isinstance(text, Text) else Text(visible(text), style)
        if body.plain:
            # A name that is wider than the screen stays whole, so that it can be copied.
            longest = 0 if stored else max(map(cell_len, body.plain.split()), default=0)
            for line in body.wrap(self.console, max(self.width - indent, longest), overflow="fold"):
                yield Text.assemble(" " * indent, line)

    def labelled(
        self, label: str, text: str, style: str = "bold", tone: str = ""
    ) -> Iterator[Text]:
        gutter = max(_GUTTER, cell_len(label) + 1)
        for number, line in enumerate(self.wrap(text, gutter, tone)):
            yield line if number else Text.assemble((label, style), line[len(label) :])

    def block(self, block: Block, report: Report) -> Iterator[Text]:
        match block:
            case Heading(text):
                yield from self.wrap(text, style="bold")
            case Paragraph(text, label, tone) if label:
                yield from self.labelled(label, text, tone=STYLES[tone])
            case Paragraph(text, _, tone):
                yield from self.wrap(text, style=STYLES[tone])
            case Code(text):
                yield from (Text(f"  {visible(line)}", "cyan") for line in text.split("\n"))
            case Table():
                yield from self.table(block)
            case Event():
                yield from self.event(block)
            case FindingList(brief):
                for number, group in enumerate(report.findings_by_cause()):
                    yield from [Text()] * bool(number and not brief)
                    yield from self.findings(group, brief)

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
        head = Text.assemble((event.when, "dim"), "  " * bool(event.when))
        head.append(f"{visible(event.what):<9} ", f"bold {style}").append(visible(event.who), style)
        row_id = Text(visible(event.row_id), "dim")
        *lines, last = self.wrap(head)
        last.rstrip()
        if last.cell_len + 1 + row_id.cell_len > self.width:
            lines, last = [*lines, last], Text()
        yield from lines
        yield Text.assemble(last, " " * (self.width - last.cell_len - row_id.cell_len), row_id)
        if event.quote:
            yield from self.wrap(self.quote(event.quote), 4, stored=True)
        for note in event.notes:
            yield from self.wrap(note, 4, style if event.tone in ("warn", "bad") else "dim")

    def findings(self, group: list[Finding], brief: bool) -> Iterator[Text]:
        for finding in group:
            style = STYLES[finding.severity.tone]
            yield from self.labelled(
                finding.severity.upper(), finding_title(finding), f"bold {style}"
            )
            yield from self.wrap(finding.message, _GUTTER)
            for quote in () if brief else finding.quotes:
                yield from self.wrap(f"“{quote}”", _GUTTER, "italic", stored=True)
        if not brief:
            first = group[0]
            evidence = dict.fromkeys(row for finding in group for row in finding.evidence)
            yield from self.labelled("  Cost", first.cost, "dim")
            yield from self.labelled("  Rows", ", ".join(evidence), "dim")
            for fix in dict.fromkeys(finding.fix for finding in group):
                yield from self.labelled("  Fix", fix, "dim")
            if first.more:
                yield Text.assemble(("  More  ", "dim"), (visible(first.more), "cyan"))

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
