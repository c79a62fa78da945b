"""Durations and moments as people type them."""

import re
from datetime import UTC, date, datetime, timedelta

from ..errors import UsageError

_UNIT_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400, "w": 604800}
_DURATION = re.compile(r"(\d{1,9}(?:\.\d+)?) ?(ms|s|min|m|h|d|w|)")
_LONGEST = timedelta(days=36500)


def parse_duration(text: str | float, option: str) -> timedelta:
    """A bare number counts seconds."""
    match = _DURATION.fullmatch(str(text).strip())
    seconds = float(match[1]) * _UNIT_SECONDS[match[2] or "s"] if match else -1
    if not 0 <= seconds <= _LONGEST.total_seconds():
        raise UsageError(
            f"{option}: {text!r} is not a duration.", "Write it like 90s, 15m, 6h or 7d."
        )
    return timedelta(seconds=seconds)


def parse_moment(text: str, option: str, *, end_of_day: bool = False) -> datetime | timedelta:
    """A time, in UTC unless it names a zone, or an age."""
    text = text.strip()
    if (match := _DURATION.fullmatch(text)) and match[2]:
        return parse_duration(text, option)
    try:
        moment = datetime.fromisoformat(text.removesuffix("UTC").strip())
        if end_of_day and len(text) <= len(str(date.max)):
            moment += timedelta(days=1, microseconds=-1)
        return in_utc(moment)
    except (ValueError, OverflowError):
        raise UsageError(
            f"{option}: {text!r} is not a date, a timestamp or an age.",
            "Write it like 2026-03-14, 2026-03-14T09:30:00Z or 7d.",
        ) from None


def in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def stored_time(value: object) -> datetime | None:
    """An ISO time from stored JSON, which may hold anything."""
    try:
        return in_utc(datetime.fromisoformat(str(value)))
    except (ValueError, OverflowError):
        return None


def parse_day(text: str, option: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError:
        raise UsageError(
            f"{option}: {text!r} is not a date.", "Write it like 2026-03-14."
        ) from None
