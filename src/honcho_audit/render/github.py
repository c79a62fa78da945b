"""GitHub Actions annotations. The step summary is the Markdown report."""

from honcho_audit.render.phrases import finding_lines, outcome
from honcho_audit.report import Report, Severity
from honcho_audit.text.safety import visible

_DATA = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def _annotation(level: str, title: str, *lines: str) -> str:
    body = "\n".join(map(visible, lines)).translate(_DATA)
    return f"::{level} title={visible(title).translate(_PROPERTY)}::{body}"


def render(report: Report) -> str:
    lines = [_annotation("error", f"{c.id} did not run", c.reason or "") for c in report.errored]
    lines += [_annotation("warning", "honcho-audit", warning) for warning in report.warnings]
    for finding in report.findings:
        if finding.baseline != "known":
            level = "notice" if finding.severity == Severity.INFO else finding.severity.value
            lines.append(_annotation(level, finding.check, *finding_lines(finding)))
    level = "error" if report.missed else "notice"
    lines.append(_annotation(level, f"audit {report.command}", report.headline, outcome(report)))
    return "\n".join(lines) + "\n"
