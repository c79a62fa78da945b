"""Finds the checks, and chooses among them."""

import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path

from ..errors import UsageError, suggest
from ..findings import Check
from ..settings.model import Settings
from ..states import Need


@cache
def all_checks() -> dict[str, Check]:
    found = pkgutil.iter_modules([str(Path(__file__).parent)])
    modules = [import_module(f"{__package__}.{module.name}") for module in found]
    values = (value for module in modules for value in vars(module).values())
    checks = [value for value in values if isinstance(value, Check)]
    return {check.id: check for check in sorted(checks, key=lambda check: check.rank)}


def checks_of(command: str) -> list[Check]:
    return [check for check in all_checks().values() if check.runs_in(command)]


def needs_of(checks: Iterable[Check]) -> set[Need]:
    """Theirs, and those of the checks that they rely on."""
    needs: set[Need] = set()
    for check in checks:
        needs.update(check.needs, needs_of(check.relies_on))
    return needs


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
