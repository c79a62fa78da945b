"""Numbers, times and lists as they read in a sentence."""

import re
import shlex
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Iterable[str], most: int = 3, total: int = 0) -> str:
    """'a, b and c', or 'a, b, c and 7 more'."""
    items = list(names)
    shown = items[:most]
    if hidden := max(total, len(items)) - len(shown):
        shown.append(f"{hidden:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def named(noun: str, names: Iterable[str], total: int = 0) -> str:
    """'session a', or '9 sessions (a, b, c and 6 more)'."""
    items = list(names)
    total = max(total, len(items))
    if total == 1:
        return f"{noun} {items[0]}"
    return f"{counted(total, noun)} ({listed(items, total=total)})"


def _plural(noun: str) -> str:
    return re.sub("ch$", "che", re.sub("y$", "ie", noun)) + "s"


def tallied(counts: Mapping[str, int]) -> str:
    """'2 messages and 1 summary', from singular nouns."""
    parts = [counted(n, noun, _plural(noun)) for noun, n in counts.items() if n]
    return listed(parts, len(parts))


def duration(seconds: float) -> str:
    for unit, size, start in (("days", 86400, 172800), ("h", 3600, 7200), ("min", 60, 120)):
        if seconds >= start:
            return f"{seconds / size:.0f} {unit}"
    return f"{seconds:.1f} s" if seconds < 9.95 else f"{seconds:.0f} s"


def minute(time: datetime | None) -> str:
    return time.astimezone(UTC).isoformat(" ", "minutes")[:16] if time else "never"


def second(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(" ", "seconds")[:19]


def iso(time: datetime) -> str:
    return time.astimezone(UTC).isoformat().replace("+00:00", "Z")


def command(*words: str, workspace: str | None = None) -> str:
    """An audit command to paste into a shell."""
    if workspace:
        words += ("-w", workspace)
    return shlex.join(["audit", *words])
