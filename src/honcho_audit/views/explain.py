"""`audit check --list` and `audit explain`: the checks, without a database."""

from dataclasses import asdict

from honcho_audit.checks.base import Check
from honcho_audit.checks.runner import all_checks
from honcho_audit.report import Column, Paragraph, Record, Report, Table

_KEYS = ("id", "severity", "stage", "heuristic", "finds", "cost", "fix", "limits")


def _record(check: Check) -> Record:
    described = asdict(check)
    return {key: described[key] for key in _KEYS}


def list_report() -> Report:
    checks = all_checks().values()
    records = list(map(_record, checks))
    columns = (*map(Column, ("check", "severity", "stage", "")), Column("finds", detail=True))
    rows = [(c.id, c.severity, c.stage, "heuristic" * c.heuristic, c.finds) for c in checks]
    return Report(
        "check",
        f"{len(checks)} checks, causes first. `audit explain ID` says more.",
        blocks=[Table(columns, rows)],
        data={"catalog": records},
        csv_columns=_KEYS,
        csv_rows=records,
    )


def explain_report(check: Check) -> Report:
    kind = ", heuristic" * check.heuristic
    sections = {"Finds": check.finds, "Cost": check.cost, "Fix": check.fix, "Limits": check.limits}
    return Report(
        "explain",
        f"{check.id} ({check.severity}{kind}; stage: {check.stage})",
        blocks=[Paragraph(text, label) for label, text in sections.items()],
        data={"check": _record(check)},
        csv_columns=_KEYS,
        csv_rows=[_record(check)],
    )
