"""GitHub-flavoured Markdown."""

import html
import re
from collections.abc import Iterator

from tabulate import tabulate

from ...text import code_block, code_span, visible
from ..blocks import (
    Block,
    Code,
    Event,
    FindingBlock,
    Heading,
    Lead,
    Paragraph,
    Quoted,
    Sheet,
    Table,
    cell_text,
)
from ..report import Report

# An underscore between two letters is never emphasis, so names such as observe_me stay readable.
_SYNTAX = re.compile(r"[\\`*\[\]|#~$]|(?<![^\W_])_|_(?![^\W_])|^[-+=:]|(?<=^\d)[.)]|(?<=\w):(?=//)")


def escape(text: str) -> str:
    plain = visible(re.sub(r"\s*[\r\n]\s*", " ", text))
    return html.escape(_SYNTAX.sub(r"\\\g<0>", plain), quote=False)


def render(report: Report) -> str:
    parts = [f"## {escape(report.headline)}", escape(report.provenance)]
    parts += [f"**Warning:** {escape(warning)}" for warning in report.answer.warnings]
    parts += [
        f"**Failed:** {code_span(c.id)} {escape(c.reason or '')}" for c in report.answer.errored
    ]
    for block in report.body:
        parts += _block(block)
    return "\n\n".join(filter(None, [*parts, report.outcome])) + "\n"


def _block(block: Block) -> Iterator[str]:
    match block:
        case Heading(text):
            yield f"### {escape(text)}"
        case Paragraph(text, label):
            yield (
                f"**{escape(' '.join(label.split()))}:** {escape(text)}"
                if label.strip()
                else escape(text)
            )
        case Code(text):
            yield code_block(text, "sh")
        case Quoted(text):
            yield f"> {escape(text)}"
        case Sheet(lines):
            yield code_block("\n".join(lines), "text")
        case Table(columns, rows) if rows:
            yield tabulate(
                [[escape(cell_text(cell)) for cell in row] for row in rows],
                headers=[escape(column.title) for column in columns],
                colalign=["right" if column.right else "left" for column in columns],
                tablefmt="pipe",
                disable_numparse=True,
            )
        case Event():
            yield _event(block)
        case Lead(events, commands):
            yield "\n".join(map(_event, events))
            yield code_block("\n".join(commands), "sh")
        case FindingBlock():
            yield _finding(block)


def _event(event: Event) -> str:
    head = [event.when, f"**{escape(event.what)}**", escape(event.who), code_span(event.row_id)]
    lines = ["- " + " ".join(filter(None, head))]
    if event.quote:
        pieces = event.quote.pieces()
        text = "".join(f"**{escape(p)}**" if marked else escape(p) for p, marked in pieces)
        lines.append(f"  > {text.strip()}")
    return "\n".join([*lines, *(f"  - {escape(note)}" for note in event.notes)])


def _finding(block: FindingBlock) -> str:
    lines = [f"- **{block.severity}** {escape(block.title)}: {escape(block.message)}"]
    lines += [f"  - Text: “{escape(quote)}”" for quote in block.quotes]
    lines += [
        f"  - {name}: {(code_span if code else escape)(text)}" for name, text, code in block.details
    ]
    return "\n".join(lines)
