"""The findings that a team has accepted for now. The file holds no stored text."""

import hashlib
import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

from . import baseline_1
from .concerns import identity
from .errors import UsageError
from .files import check_writable, note_inputs, write_file
from .findings import Finding, Findings, Private
from .records import Record, grouped
from .settings.files import read_text
from .settings.model import Expectation
from .settings.scope import Scope
from .states import Severity, Standing
from .text import iso, mask
from .text.times import in_utc

BASELINE_VERSION = 2
_KIND = "honcho-audit baseline"
_LARGEST_FILE = 256 * 2**20
_SLOW_ROUNDS = 50_000


class AcceptedFinding(Record):
    check: str
    workspace: str | None
    severity: Severity
    count: int
    newest: datetime | None = None
    rows: frozenset[str] | None = None
    """Digests of the accepted rows. None in an entry from format 1, which knew only the count."""


Baseline = dict[str, AcceptedFinding]


def _row_digest(finding: Finding, name: str) -> str:
    if isinstance(name, Private):
        return _private_digest(name, identity(finding.check, finding.workspace, ""))
    return hashlib.sha256(name.encode()).hexdigest()[:12]


@lru_cache(maxsize=4096)
def _private_digest(text: str, salt: str) -> str:
    """Slow, and so short that many texts share it, so that a guess cannot be confirmed."""
    return hashlib.pbkdf2_hmac("sha256", text.encode(), salt.encode(), _SLOW_ROUNDS).hex()[:3]


def baseline_of(findings: Findings) -> Baseline:
    baseline: Baseline = {}
    for finding in findings:
        extent, workspace = finding.extent, finding.workspace and mask(finding.workspace)
        rows = frozenset(_row_digest(finding, name) for names in extent.rows for name in names)
        entry = AcceptedFinding(
            check=finding.check,
            workspace=workspace,
            severity=finding.severity,
            count=finding.count,
            newest=extent.newest,
            rows=rows,
        )
        baseline |= dict.fromkeys(finding.identities, entry)
    return baseline


def against(baseline: Baseline, findings: Findings) -> list[Finding]:
    """The findings, each marked as new, grown or known."""
    unlisted = (f for f in findings if baseline.keys().isdisjoint(f.identities))
    wholes = grouped(unlisted, baseline_1.identity_of_the_whole)
    totals = {key: baseline_1.count_of_the_whole(wholes[key]) for key in wholes.keys() & baseline}

    def standing(finding: Finding) -> Standing:
        counts = {key: finding.count for key in finding.identities if key in baseline}
        if not counts and (whole := baseline_1.identity_of_the_whole(finding)) in totals:
            counts[whole] = totals[whole]
        standings = {_standing(finding, count, baseline[key]) for key, count in counts.items()}
        return next((s for s in (Standing.KNOWN, Standing.GROWN) if s in standings), Standing.NEW)

    return [replace(finding, baseline=standing(finding)) for finding in findings]


def _standing(finding: Finding, count: int, entry: AcceptedFinding) -> Standing:
    has_grown = count > entry.count and (finding.extent.by_count or entry.rows is None)
    if has_grown:
        return Standing.GROWN
    if entry.rows is not None and _has_other_rows(finding, entry.rows, entry.newest):
        return Standing.NEW
    return Standing.GROWN if finding.severity.rank < entry.severity.rank else Standing.KNOWN


def _has_other_rows(finding: Finding, accepted: frozenset[str], until: datetime | None) -> bool:
    newest = finding.extent.newest
    if newest and not (until and newest <= until):
        return True
    return not all(
        any(_row_digest(finding, name) in accepted for name in names)
        for names in finding.extent.rows
    )


def updated(earlier: Baseline, today: Baseline, ran: Collection[str], scope: Scope) -> Baseline:
    """An earlier entry goes, or shrinks, only if this run looked at all that it covers."""
    judged = {
        k for k, e in earlier.items() if e.check in ran and scope.workspace in (None, e.workspace)
    }
    kept = {
        key: entry
        for key, entry in earlier.items()
        if (scope.narrowed or key not in judged) and not gives_text_away(entry)
    }
    for key in kept.keys() & today.keys():
        kept[key] = _joined(kept[key], today[key])
    return today | kept


def gives_text_away(entry: AcceptedFinding) -> bool:
    """Format 1 named an expected fact by a quick digest of its text."""
    return entry.rows is None and entry.check == "expected-fact"


def _joined(old: AcceptedFinding, new: AcceptedFinding) -> AcceptedFinding:
    return replace(
        old,
        severity=min(old.severity, new.severity, key=lambda severity: severity.rank),
        count=max(old.count, new.count),
        newest=max(filter(None, (old.newest, new.newest)), default=None),
        rows=None if old.rows is None else old.rows.union(new.rows or ()),
    )


def has_format_1(baseline: Baseline) -> bool:
    return any(entry.rows is None for entry in baseline.values())


def read_baseline(path: Path, facts: Sequence[Expectation]) -> Baseline:
    baseline = _entries_in(path)
    workspaces = {entry.workspace for entry in baseline.values() if gives_text_away(entry)}
    renamed = dict(baseline_1.renamed_facts(facts, workspaces))
    return {renamed.get(key, key): entry for key, entry in baseline.items()}


def _entries_in(path: Path) -> Baseline:
    try:
        document = json.loads(read_text(path, _LARGEST_FILE))
        if document["kind"] != _KIND:
            raise ValueError
        if document["format_version"] > BASELINE_VERSION:
            raise UsageError(f"{path} was written by a later release.", "Upgrade honcho-audit.")
        return {key: _entry_from(row) for key, row in document["findings"].items()}
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise UsageError(
            f"{path} is not a baseline, or is damaged.",
            "Name another file, or remove this one and run `audit check --write-baseline`.",
        ) from None


def _entry_from(row: dict[str, Any]) -> AcceptedFinding:
    return AcceptedFinding(
        check=row["check"],
        workspace=row["workspace"],
        severity=Severity(row["severity"]),
        count=int(row["count"]),
        newest=in_utc(datetime.fromisoformat(row["newest"])) if row.get("newest") else None,
        rows=frozenset(row["rows"].split()) if "rows" in row else None,
    )


def _row_of(entry: AcceptedFinding) -> dict[str, Any]:
    row: dict[str, Any] = {
        "check": entry.check,
        "workspace": entry.workspace,
        "severity": entry.severity,
        "count": entry.count,
    }
    if entry.newest:
        row["newest"] = iso(entry.newest)
    if entry.rows is not None:
        row["rows"] = " ".join(sorted(entry.rows))
    return row


def open_to_write(path: Path) -> Baseline:
    """What the file holds now. It must be a baseline, and no other output may go there."""
    check_writable(path)
    note_inputs(path)
    return _entries_in(path) if path.exists() and path.stat().st_size else {}


def write_baseline(path: Path, baseline: Baseline) -> None:
    ordered = sorted(baseline.items(), key=lambda e: (e[1].check, e[1].workspace or "", e[0]))
    findings = {key: _row_of(entry) for key, entry in ordered}
    document = {"kind": _KIND, "format_version": BASELINE_VERSION, "findings": findings}
    write_file(path, json.dumps(document, indent=2) + "\n")
