"""The findings that a team has accepted for now. The file holds no stored text."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from honcho_audit.errors import UsageError
from honcho_audit.files import write_file
from honcho_audit.report import CheckResult, Finding, Severity
from honcho_audit.settings.files import read_text
from honcho_audit.text.credentials import mask

BASELINE_VERSION = 1
_KIND = "honcho-audit baseline"


@dataclass(frozen=True)
class Entry:
    check: str
    workspace: str | None
    severity: Severity
    count: int


Baseline = dict[str, Entry]


def fingerprint(finding: Finding) -> str:
    identity = json.dumps([finding.check, finding.workspace, finding.key])
    return hashlib.sha256(identity.encode()).hexdigest()[:24]


def baseline_of(findings: list[Finding]) -> Baseline:
    return {
        fingerprint(f): Entry(f.check, f.workspace and mask(f.workspace), f.severity, f.count)
        for f in findings
    }


def against(baseline: Baseline, finding: Finding) -> Finding:
    """The finding, marked as new, grown or known."""
    entry = baseline.get(fingerprint(finding))
    if entry is None:
        return replace(finding, baseline="new")
    grown = finding.count > entry.count or finding.severity.rank < entry.severity.rank
    return replace(finding, baseline="grown" if grown else "known")


def outside(baseline: Baseline, checks: list[CheckResult], workspace: str | None) -> Baseline:
    """The entries that a run over these checks and this workspace says nothing about."""
    ran = {check.id for check in checks if check.outcome != "skipped"}
    return {
        key: entry
        for key, entry in baseline.items()
        if entry.check not in ran or workspace not in (None, entry.workspace)
    }


def read_baseline(path: Path) -> Baseline:
    try:
        document = json.loads(read_text(path))
        if document["kind"] != _KIND:
            raise ValueError
        if document["format_version"] > BASELINE_VERSION:
            raise UsageError(f"{path} was written by a later release.", "Upgrade honcho-audit.")
        return {
            key: Entry(row["check"], row["workspace"], Severity(row["severity"]), int(row["count"]))
            for key, row in document["findings"].items()
        }
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UsageError(
            f"{path} is not a baseline, or is damaged.",
            "Name another file, or remove this one and run `audit check --write-baseline`.",
        ) from None


def write_baseline(path: Path, baseline: Baseline) -> None:
    ordered = sorted(baseline.items(), key=lambda e: (e[1].check, e[1].workspace or "", e[0]))
    findings = {key: asdict(entry) for key, entry in ordered}
    document = {"kind": _KIND, "format_version": BASELINE_VERSION, "findings": findings}
    write_file(path, json.dumps(document, indent=2) + "\n")
