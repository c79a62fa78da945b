"""Runs checks, each apart from the others and with just what it declares that it needs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib import import_module
from logging import getLogger

from ..analysis import Audit, once, quoter_of, readers_of
from ..analysis.ignoring import heeded
from ..analysis.rows import Touched
from ..errors import AuditError, EmptyScopeError, RunStoppedError, UsageError
from ..findings import MOST_QUOTES, Check, CheckResult, Finding, Partial, Skipped, Unchecked
from ..records import Record
from ..states import Need, Outcome, Severity
from .catalog import all_checks
from .merged_guard import without_leak

_WITHOUT = {
    Need.READERS: "recall was not checked: no reader is known here; give --reader or --log",
    Need.CLIENT_FILES: "no client file was given",
    Need.LOG: "Honcho's log was not given; name it with --log",
}


class _CheckRun(Record):
    findings: list[Finding]
    result: CheckResult


def run_checks(
    audit: Audit, chosen: Iterable[Check], touched: Sequence[Touched] | None = None
) -> tuple[list[Finding], list[CheckResult]]:
    """With `touched`, only for the findings that involve those rows."""
    findings: list[Finding] = []
    results = []
    for check in chosen:
        run = _shared_run(audit, check) if touched is None else _run(audit, check, touched)
        findings += [_with_excerpts(audit, finding) for finding in run.findings]
        results.append(run.result)
    return findings, results


def findings_of(audit: Audit, checks: Iterable[Check]) -> list[Finding]:
    """For whatever relies on those checks, even if --only leaves them out of the report."""
    findings: list[Finding] = []
    for check in checks:
        if check.id in audit.settings.skip:
            continue
        run = _shared_run(audit, check)
        if run.result.outcome is Outcome.ERRORED:
            raise AuditError(f"It relies on {check.id}, which failed.", run.result.reason or "")
        findings += heeded(audit.settings, run.findings)
    return findings


@once
def _kept_runs(audit: Audit) -> dict[str, _CheckRun]:
    return {}


def _shared_run(audit: Audit, check: Check) -> _CheckRun:
    """A check that another relies on runs once."""
    run = _kept_runs(audit).get(check.id) or _run(audit, check, None)
    if any(check in other.relies_on for other in all_checks().values()):
        _kept_runs(audit)[check.id] = run
    return run


def _run(audit: Audit, check: Check, touched: Sequence[Touched] | None) -> _CheckRun:
    """What it found before it stopped is kept."""
    getLogger(__name__).info("Checking %s", check.id)
    module = import_module(f"{__package__}.{check.id.replace('-', '_')}")
    found: list[Finding] = []
    try:
        with audit.db.isolated(), audit.db.with_vectors(check.needs):
            _require_inputs(audit, check)
            if touched is None:
                parts = [module.find(audit)]
            else:
                parts = [module.touching(audit, rows) for rows in touched]
            for part in parts:
                for finding in part:
                    found.append(without_leak(audit, finding))
    except Skipped as reason:
        is_a_gap = isinstance(reason, Unchecked)
        return _CheckRun([], CheckResult(check.id, Outcome.SKIPPED, str(reason), is_a_gap))
    except Partial as numbers:
        outcome = Outcome.FOUND if found else Outcome.PARTIAL
        return _CheckRun(found, CheckResult(check.id, outcome, str(numbers), limits_verdict=True))
    except (RunStoppedError, EmptyScopeError, UsageError):
        raise
    except AuditError as error:
        return _CheckRun(found, check.result(failure=str(error)))
    except Exception as error:
        # Its text could quote a row.
        fault = f"A fault in honcho-audit itself ({type(error).__name__}). Please report it."
        return _CheckRun(found, check.result(failure=fault))
    return _CheckRun(found, check.result(found))


def _require_inputs(audit: Audit, check: Check) -> None:
    for need in check.needs:
        if not _is_given(audit, need):
            # A verdict is not whole without a check that could fail the gate.
            raise (Unchecked if check.severity is Severity.ERROR else Skipped)(_WITHOUT[need])


def _is_given(audit: Audit, need: Need) -> bool:
    match need:
        case Need.READERS:
            readers = readers_of(audit)
            return bool(readers.drawers or readers.cards or readers.beside_unknown)
        case Need.CLIENT_FILES:
            return bool(audit.settings.clients)
        case Need.LOG:
            return audit.settings.log is not None
    # Where Honcho stored no vectors, a check goes by words.
    return True


def _with_excerpts(audit: Audit, finding: Finding) -> Finding:
    texts = list(dict.fromkeys(finding.quotes))[:MOST_QUOTES]
    return replace(finding, quotes=tuple(map(quoter_of(audit).excerpt, texts)))
