"""Small pieces of text that several formats write alike."""

from honcho_audit.report import Bar, Cell, Finding, Report
from honcho_audit.text.safety import visible
from honcho_audit.text.words import counted, minute, severity_counts

BAR_WIDTH = 10


def provenance(report: Report) -> str:
    as_of = f"as of {minute(report.as_of)} UTC" if report.as_of and report.source else ""
    return " · ".join(filter(None, [report.source, as_of]))


def outcome(report: Report) -> str:
    """'1 error and 2 warnings. Exit 1.'"""
    parts = [severity_counts(f for f in report.findings if f.baseline != "known")]
    parts += [f"{counted(len(report.errored), 'check')} not completed"] * bool(report.errored)
    return ". ".join(filter(None, [*parts, f"Exit {report.exit_code}."]))


def finding_title(finding: Finding) -> str:
    parts = [finding.check + " (heuristic)" * finding.heuristic]
    parts += [f"workspace {finding.workspace}"] if finding.workspace else []
    return " · ".join([*parts, *filter(None, [finding.baseline])])


def finding_lines(finding: Finding) -> list[str]:
    details = {
        "Text": " ".join(f"“{quote}”" for quote in finding.quotes),
        "Cost": finding.cost,
        "Rows": ", ".join(finding.evidence),
        "Fix": finding.fix,
        "More": finding.more,
    }
    lines = [f"{finding.severity}: {finding_title(finding)}", finding.message]
    return [visible(line) for line in (*lines, *(f"{k}: {v}" for k, v in details.items() if v))]


def cell_text(cell: Cell) -> str:
    if isinstance(cell, Bar):
        eighths = max(round(cell.fraction * BAR_WIDTH * 8), cell.fraction > 0)
        return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()
    return f"{cell:,}" if isinstance(cell, int) else visible(cell or "")
