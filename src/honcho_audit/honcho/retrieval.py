"""What chat is given before it answers, and how Honcho prints observations."""

import re

from ..records import Record

EXPLICIT = "explicit"
DERIVED = ("deductive", "inductive", "contradiction")
SCOPE_PREFIX = "scope."
LONGEST_QUERY = 10_000
"""In characters. Chat refuses a longer one, unless from 3.5 a setting allows it."""

_HEADER = re.compile(r"## (?:(\w+) Observations|(Contradiction)s)")
_OPENING = re.compile(
    r"(?:\[id:[^\]]*\] )?"
    r"(?:\[\d{4}-\d\d-\d\d[ T][\d:.+Z-]+\] | ?\*\*Pattern\*\* \[\w*\]: | ?\*\*CONTRADICTION\*\*: )"
)
_LABEL = re.compile(r" {3}(?:Premises:|\*\*[\w ]+\*\*:.*|- \.\.\. and \d+ more)")


class Conclusion(Record):
    """An observation as the API returns it."""

    content: str
    level: str | None = None
    id: str | None = None
    quoted: tuple[str, ...] = ()
    """The premises or sources that are printed under it."""


def prefetch_size(level: str) -> int:
    """Chat starts with this many explicit observations, and as many derived ones."""
    return 10 if level == "minimal" else 25


def conclusions_in(representation: str) -> list[Conclusion]:
    """Without the headers, timestamps and labels, which are not stored text."""
    entries: list[tuple[str | None, list[str]]] = []
    level, parts = None, list[str]()
    for line in representation.split("\n"):
        if header := _HEADER.fullmatch(line):
            level, parts = (header[1] or header[2]).lower(), []
        elif (opening := _OPENING.match(line)) or (line.strip() and not parts):
            parts = [line[opening.end() if opening else 0 :]]
            entries.append((level, parts))
        elif level in DERIVED and _LABEL.fullmatch(line):
            continue
        elif level in DERIVED and line.startswith("   - "):
            parts.append(line.removeprefix("   - "))
        elif parts:
            parts[-1] += f"\n{line}"
    return [
        Conclusion(first.strip(), level, quoted=tuple(text.strip() for text in rest))
        for level, (first, *rest) in entries
    ]
