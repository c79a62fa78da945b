"""Which findings count, and the exit code that follows."""

from honcho_audit.report import Finding, Report, Severity


def fails(finding: Finding, fail_on: str) -> bool:
    return fail_on != "never" and finding.severity.rank <= Severity(fail_on).rank


def exit_code(report: Report, fail_on: str) -> int:
    if report.errored:
        return 3
    return int(report.missed or any(fails(finding, fail_on) for finding in report.findings))
