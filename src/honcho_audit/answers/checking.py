"""Finds the checks and runs them, each apart from the others."""

import pkgutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import chain
from logging import getLogger

from .. import checks
from ..analysis import Audit, quoter_of
from ..analysis.rows import Touched
from ..checks.distrust import without_leak
from ..errors import AuditError, EmptyScopeError, RunStoppedError, UsageError, suggest
from ..findings import MOST_QUOTES, Check, CheckResult, Finding, Partial, Skipped, Unchecked
from ..settings.model import Settings
from ..states import Outcome


@cache
def all_checks() -> dict[str, Check]:
    names = (f"{checks.__name__}.{found.name}" for found in pkgutil.iter_modules(checks.__path__))
    values = [value for name in names for value in vars(import_module(name)).values()]
    described = [value for value in values if isinstance(value, Check)]
    return {check.id: check for check in sorted(described, key=lambda check: check.rank)}


def checks_of(command: str) -> list[Check]:
    return [check for check in all_checks().values() if check.runs_in(command)]


def check_named(check_id: str, place: str, among: Iterable[Check] = ()) -> Check:
    known = {check.id: check for check in among} or all_checks()
    if check_id not in known:
        raise UsageError(f"{place}: there is no check {check_id}.", suggest(check_id, known))
    return known[check_id]


def selected_checks(settings: Settings) -> list[Check]:
    every = checks_of("check")
    only = [check_named(name, "only", every) for name in settings.only] or every
    skip = [check_named(name, "skip", every) for name in settings.skip]
    if chosen := [check for check in every if check in only and check not in skip]:
        return chosen
    raise UsageError("--only and --skip leave no check to run.", "`audit check --list` names them.")


def run_checks(
    audit: Audit, chosen: Iterable[Check], touched: Sequence[Touched] | None = None
) -> tuple[list[Finding], list[CheckResult]]:
    """With `touched`, only for the findings that involve those rows."""
    runs = [_run(audit, check, touched) for check in chosen]
    return [finding for found, _ in runs for finding in found], [result for _, result in runs]


def _run(
    audit: Audit, check: Check, touched: Sequence[Touched] | None
) -> tuple[list[Finding], CheckResult]:
    """What it found before it stopped is kept."""
    getLogger(__name__).info("Checking %s", check.id)
    found: list[Finding] = []
    try:
        with audit.db.isolated():
            module = import_module(f"{checks.__name__}.{check.id.replace('-', '_')}")
            parts = (
                [module.find(audit)]
                if touched is None
                else [module.touching(audit, rows) for rows in touched]
            )
            for finding in chain.from_iterable(parts):
                found.append(_with_excerpts(audit, without_leak(audit, finding)))
    except Skipped as reason:
        return [], CheckResult(
            check.id, Outcome.SKIPPED, str(reason), isinstance(reason, Unchecked)
        )
    except Partial as numbers:
        outcome = Outcome.FOUND if found else Outcome.PARTIAL
        return found, CheckResult(check.id, outcome, str(numbers), limits_verdict=True)
    except (RunStoppedError, EmptyScopeError, UsageError):
        raise
    except AuditError as error:
        return found, check.result(failure=str(error))
    except Exception as error:
        # Its text could quote a row.
        fault = f"A fault in honcho-audit itself ({type(error).__name__}). Please report it."
        return found, check.result(failure=fault)
    return found, check.result(found)


def _with_excerpts(audit: Audit, finding: Finding) -> Finding:
    texts = list(dict.fromkeys(finding.quotes))[:MOST_QUOTES]
    return replace(finding, quotes=tuple(map(quoter_of(audit).excerpt, texts)))
