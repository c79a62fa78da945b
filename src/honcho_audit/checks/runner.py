"""Finds the checks and runs them, each apart from the others."""

import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from types import ModuleType

from honcho_audit import checks
from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check, Skipped
from honcho_audit.checks.client_files import CLIENT_CHECKS
from honcho_audit.errors import (
    AuditError,
    ConnectionLostError,
    EmptyScopeError,
    UsageError,
    suggest,
)
from honcho_audit.report import CheckResult, Finding
from honcho_audit.settings.model import Settings

ROUTING_CHECKS = (
    *("split-drawer", "reference-mismatch", "unread-drawer"),
    *("nobody-observed", "config-drift", "observer-gap"),
)


def _module(check_id: str) -> ModuleType:
    return import_module(f"{checks.__name__}.{check_id.replace('-', '_')}")


@cache
def all_checks() -> dict[str, Check]:
    modules = [_module(found.name) for found in pkgutil.iter_modules(checks.__path__)]
    described: list[Check] = [module.CHECK for module in modules if hasattr(module, "CHECK")]
    return {check.id: check for check in sorted(described, key=lambda check: check.rank)}


def check_named(check_id: str, place: str, *, with_clients: bool = False) -> Check:
    known = all_checks() | (CLIENT_CHECKS if with_clients else {})
    if check_id not in known:
        raise UsageError(f"{place}: there is no check {check_id}.", suggest(check_id, known))
    return known[check_id]


def selected_checks(settings: Settings) -> list[str]:
    _check_ignores(settings)
    only = {check_named(name, "only").id for name in settings.only}
    skip = {check_named(name, "skip").id for name in settings.skip}
    if ids := [name for name in all_checks() if name in (only or {name}) - skip]:
        return ids
    raise UsageError("--only and --skip leave no check to run.", "`audit check --list` names them.")


def _check_ignores(settings: Settings) -> None:
    for ignore in settings.ignores:
        check_named(ignore.check, "[[ignore]] in the settings file", with_clients=True)


def run_checks(audit: Audit, ids: Iterable[str]) -> tuple[list[Finding], list[CheckResult]]:
    _check_ignores(audit.settings)
    findings: list[Finding] = []
    results: list[CheckResult] = []
    for check_id in ids:
        audit.progress(f"Checking {check_id}")
        try:
            with audit.db.isolated():
                found = list(_module(check_id).find(audit))
        except Skipped as skipped:
            results.append(CheckResult(check_id, "skipped", str(skipped)))
        except (ConnectionLostError, EmptyScopeError, UsageError):
            raise
        except AuditError as error:
            results.append(CheckResult(check_id, "errored", str(error)))
        except Exception as error:
            # Its text could quote a row.
            fault = f"A fault in honcho-audit itself ({type(error).__name__}). Please report it."
            results.append(CheckResult(check_id, "errored", fault))
        else:
            kept = [finding for finding in found if not _set_aside(audit, finding)]
            findings += kept
            reason = "ignored in the settings file" if found and not kept else None
            results.append(CheckResult(check_id, "found" if found else "passed", reason))
    return findings, results


def _set_aside(audit: Audit, finding: Finding) -> bool:
    ignores = [ignore for ignore in audit.settings.ignores if ignore.covers(finding)]
    audit.ignored += [(finding, ignore) for ignore in ignores[:1]]
    return bool(ignores)
