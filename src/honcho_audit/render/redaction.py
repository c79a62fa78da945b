"""What is taken out of a report before it is written."""

from dataclasses import fields, is_dataclass, replace
from enum import Enum
from functools import lru_cache
from typing import Any, TypeVar

from honcho_audit.report import Event, Quote, Report
from honcho_audit.text.credentials import mask

Value = TypeVar("Value")

_mask = lru_cache(maxsize=4096)(mask)


def masked(value: Value) -> Value:
    """A copy with credentials masked everywhere, since names and errors can hold them too."""
    copy: Any = value
    if isinstance(value, str) and not isinstance(value, Enum):
        copy = _mask(value)
    elif isinstance(value, dict):
        copy = {masked(key): masked(item) for key, item in value.items()}
    elif isinstance(value, list | tuple):
        copy = (list if isinstance(value, list) else tuple)(map(masked, value))
    elif is_dataclass(value) and not isinstance(value, Quote | type):
        copy = replace(value, **{f.name: masked(getattr(value, f.name)) for f in fields(value)})
    return copy  # type: ignore[no-any-return]


def without_text(report: Report) -> Report:
    """For formats that end up in CI logs and artifacts, which more people can read."""
    return replace(
        report,
        script=None,
        findings=[replace(finding, quotes=()) for finding in report.findings],
        blocks=[
            replace(b, quote=None, notes=()) if isinstance(b, Event) else b for b in report.blocks
        ],
    )
