"""`audit explain` and `audit check --list`: the checks, without a database."""

from collections.abc import Sequence

from ..findings import Check, Description, describe
from ..records import Inline, Record
from .base import Answer


class CheckRow(Record):
    check: Inline[Check]
    description: Inline[Description]


class ExplainAnswer(Answer):
    check: CheckRow


class CatalogAnswer(Answer):
    catalog: Sequence[CheckRow]


def described(check: Check) -> CheckRow:
    return CheckRow(check, describe(check.id))
