"""Finds the checks and runs them, each apart from the others."""

import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from types import ModuleType

from honcho_audit import checks
from honcho_audit.audit import Audit
from honcho_audit.checks.base import Check, Skipped
from honcho_audit.errors import AuditError, ConnectionLostError, EmptyScopeError, UsageError
from honcho_audit.report import CheckResult, Finding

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


def run_checks(audit: Audit, ids: Iterable[str]) -> tuple[list[Finding], list[CheckResult]]:
    findings: list[Finding] = []
    results: list[CheckResult] = []
    for check_id in ids:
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
            reason = f"A fault in honcho-audit itself ({type(error).__name__}). Please report it."
            results.append(CheckResult(check_id, "errored", reason))
        else:
            findings += found
            results.append(CheckResult(check_id, "found" if found else "passed"))
    return findings, results
