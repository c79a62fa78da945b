"""GitHub Actions annotations. The step summary is the Markdown report."""

from ...text import visible
from ..findings import finding_lines, fresh
from ..report import Report

_DATA = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def _annotation(level: str, title: str, *lines: str) -> str:
    body = "\n".join(map(visible, lines)).translate(_DATA)
    return f"::{level} title={visible(title).translate(_PROPERTY)}::{body}"


def render(report: Report) -> str:
    answer = report.answer
    lines = [_annotation("error", f"{c.id} did not run", c.reason or "") for c in answer.errored]
    lines += [_annotation("warning", "honcho-audit", warning) for warning in answer.warnings]
    for finding in fresh(answer.findings):
        level = finding.severity.value if finding.is_fault else "notice"
        lines.append(_annotation(level, finding.check, *finding_lines(finding)))
    level = "error" if answer.missed else "notice"
    lines.append(_annotation(level, f"audit {report.command}", report.headline, report.outcome))
    return "\n".join(lines) + "\n"
