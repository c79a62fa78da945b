"""The findings that a team has accepted for now. The file holds no stored text."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection
from dataclasses import asdict, replace
from pathlib import Path

from .errors import UsageError
from .files import check_writable, note_inputs, write_file
from .findings import Finding, Findings
from .records import Record
from .settings.files import read_text
from .settings.scope import Scope
from .states import Severity, Standing
from .text import mask

BASELINE_VERSION = 1
_KIND = "honcho-audit baseline"


class Entry(Record):
    check: str
    workspace: str | None
    severity: Severity
    count: int


Baseline = dict[str, Entry]


def fingerprint(finding: Finding, key: str) -> str:
    identity = json.dumps([finding.check, finding.workspace, key])
    return hashlib.sha256(identity.encode()).hexdigest()[:24]


def baseline_of(findings: Findings) -> Baseline:
    return {
        fingerprint(f, key): Entry(f.check, f.workspace and mask(f.workspace), f.severity, f.count)
        for f in findings
        for key in f.keys
    }


def against(baseline: Baseline, findings: Findings) -> list[Finding]:
    """The findings, each marked as new, grown or known."""
    together: Counter[object] = Counter()
    for finding in findings:
        together[finding.check, finding.workspace, finding.combined] += finding.count

    def standing(finding: Finding) -> Standing:
        counts = dict.fromkeys(finding.keys, finding.count)
        if combined := finding.combined:
            total = together[finding.check, finding.workspace, combined]
            counts[combined.key] = min(combined.count, total)
        covered = [
            count <= entry.count and finding.severity.rank >= entry.severity.rank
            for key, count in counts.items()
            if (entry := baseline.get(fingerprint(finding, key)))
        ]
        return Standing.KNOWN if any(covered) else Standing.GROWN if covered else Standing.NEW

    return [replace(finding, baseline=standing(finding)) for finding in findings]


def updated(earlier: Baseline, today: Baseline, ran: Collection[str], scope: Scope) -> Baseline:
    """An earlier entry goes, or shrinks, only if this run looked at all that it covers."""
    judged = {
        k for k, e in earlier.items() if e.check in ran and scope.workspace in (None, e.workspace)
    }
    kept = {key: entry for key, entry in earlier.items() if scope.narrowed or key not in judged}
    for key in kept.keys() & today.keys():
        old, new = kept[key], today[key]
        worst = min(old.severity, new.severity, key=lambda severity: severity.rank)
        kept[key] = replace(old, severity=worst, count=max(old.count, new.count))
    return today | kept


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


def open_to_write(path: Path) -> Baseline:
    """What the file holds now. It must be a baseline, and no other output may go there."""
    check_writable(path)
    note_inputs(path)
    return read_baseline(path) if path.exists() and path.stat().st_size else {}


def write_baseline(path: Path, baseline: Baseline) -> None:
    ordered = sorted(baseline.items(), key=lambda e: (e[1].check, e[1].workspace or "", e[0]))
    findings = {key: asdict(entry) for key, entry in ordered}
    document = {"kind": _KIND, "format_version": BASELINE_VERSION, "findings": findings}
    write_file(path, json.dumps(document, indent=2) + "\n")
