"""Small pieces of text that several formats write alike."""

from honcho_audit.render.safety import visible
from honcho_audit.report import Bar, Cell, Report
from honcho_audit.text.words import counted, listed, minute

BAR_WIDTH = 10


def provenance(report: Report) -> str:
    as_of = f"as of {minute(report.as_of)} UTC" if report.as_of else ""
    return " · ".join(filter(None, [report.source, as_of]))


def outcome(report: Report) -> str:
    """'1 error and 2 warnings. Exit 1.'"""
    severities = [
        finding.severity for finding in sorted(report.findings, key=lambda f: f.severity.rank)
    ]
    counts = [
        counted(severities.count(s), "note" if s == "info" else s)
        for s in dict.fromkeys(severities)
    ]
    counts += [f"{counted(len(report.errored), 'check')} not completed"] * bool(report.errored)
    return f"{listed(counts, 4)}. " * bool(counts) + f"Exit {report.exit_code}."


def cell_text(cell: Cell) -> str:
    if isinstance(cell, Bar):
        eighths = max(round(cell.fraction * BAR_WIDTH * 8), cell.fraction > 0)
        return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()
    return f"{cell:,}" if isinstance(cell, int) else visible(cell or "")
