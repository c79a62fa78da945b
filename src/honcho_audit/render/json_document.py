"""The JSON document. Its keys are a contract, so they are spelled out here."""

from datetime import date, datetime

from honcho_audit.report import FORMAT_VERSION, Finding, Record, Report
from honcho_audit.text.safety import safe_json
from honcho_audit.text.words import iso


def finding_record(finding: Finding) -> Record:
    return {
        "check": finding.check,
        "severity": finding.severity,
        "workspace": finding.workspace,
        "subject": finding.subject,
        "message": finding.message,
        "count": finding.count,
        "fix": finding.fix,
        "cost": finding.cost,
        "evidence": finding.evidence,
        "quotes": finding.quotes,
        "more": finding.more,
        "heuristic": finding.heuristic,
        "baseline": finding.baseline,
    }


def render(report: Report) -> str:
    document = {
        "format_version": FORMAT_VERSION,
        "command": report.command,
        "as_of": report.as_of,
        "source": report.source,
        "headline": report.headline,
        "exit_code": report.exit_code,
        "warnings": report.warnings,
        **report.data,
        "findings": report.findings,
        "checks": [{"id": c.id, "outcome": c.outcome, "reason": c.reason} for c in report.checks],
    }
    script = {"script": report.script} if report.script else {}
    return safe_json(document | script, indent=2, default=_plain) + "\n"


def _plain(value: date | Finding) -> object:
    if isinstance(value, Finding):
        return finding_record(value)
    return iso(value) if isinstance(value, datetime) else value.isoformat()
