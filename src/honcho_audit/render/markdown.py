"""GitHub-flavoured Markdown."""

import html
import re
from collections.abc import Iterator

from tabulate import tabulate

from honcho_audit.render.phrases import cell_text, finding_title, outcome, provenance
from honcho_audit.report import (
    Block,
    Code,
    Event,
    Finding,
    FindingList,
    Heading,
    Paragraph,
    Report,
    Table,
)
from honcho_audit.text.safety import code_block, code_span, visible

# An underscore between two letters is never emphasis, so names such as observe_me stay readable.
_SYNTAX = re.compile(r"[\\`*\[\]|#~$]|(?<![^\W_])_|_(?![^\W_])|^[-+=:]|(?<=^\d)[.)]|(?<=\w):(?=//)")


def escape(text: str) -> str:
    plain = visible(re.sub(r"\s*[\r\n]\s*", " ", text))
    return html.escape(_SYNTAX.sub(r"\\\g<0>", plain), quote=False)


def render(report: Report) -> str:
    parts = [f"## {escape(report.headline)}", escape(provenance(report))]
    parts += [f"**Warning:** {escape(warning)}" for warning in report.warnings]
    parts += [f"**Failed:** {code_span(c.id)} {escape(c.reason or '')}" for c in report.errored]
    for block in report.body:
        parts += _block(block, report)
    return "\n\n".join(filter(None, [*parts, outcome(report)])) + "\n"


def _block(block: Block, report: Report) -> Iterator[str]:
    match block:
        case Heading(text):
            yield f"### {escape(text)}"
        case Paragraph(text, label):
            yield f"**{escape(label)}:** " * bool(label.strip()) + escape(text)
        case Code(text):
            yield code_block(text, "sh")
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
        case FindingList():
            yield from (_finding(f) for group in report.findings_by_cause() for f in group)


def _event(event: Event) -> str:
    head = [event.when, f"**{escape(event.what)}**", escape(event.who), code_span(event.row_id)]
    lines = ["- " + " ".join(filter(None, head))]
    if event.quote:
        pieces = event.quote.pieces()
        text = "".join(f"**{escape(p)}**" if marked else escape(p) for p, marked in pieces)
        lines.append(f"  > {text.strip()}")
    return "\n".join([*lines, *(f"  - {escape(note)}" for note in event.notes)])


def _finding(finding: Finding) -> str:
    details = {
        "Text": " ".join(f"“{escape(quote)}”" for quote in finding.quotes),
        "Cost": escape(finding.cost),
        "Rows": ", ".join(map(code_span, finding.evidence)),
        "Fix": escape(finding.fix),
        "More": code_span(finding.more),
    }
    lines = [
        f"- **{finding.severity}** {escape(finding_title(finding))}: {escape(finding.message)}"
    ]
    return "\n".join([*lines, *(f"  - {name}: {text}" for name, text in details.items() if text)])
