"""Turns the files in queries/ into statements for one database.

`{{name}}` is replaced by queries/compat/name.sql, or by queries/name.sql if it has a folder.
`{{name by key}}` is for a lookup that is repeated for many rows: the fact `by_key` holds inside it.
`{{name in full}}` is for a parallel pass over a whole table, and makes `in_full` hold likewise.
A line that ends in `-- if X` or `-- unless X` is kept only when X does or does not hold; on a
line of its own the guard runs to `-- end`. X is one of FACTS, or `:value` for a bound value that
is neither None nor False. A value that the file does not bind is listed in a `-- switches` line.
"""

import re
from collections.abc import Collection
from functools import cache
from importlib.resources import files

from .tables import TABLES

_OF_THE_DATABASE = {
    "tombstones",
    "shared_queue",
    "dream_history",
    "ingest",
    "pgvector",
    "vector_column",
}
FACTS = {*_OF_THE_DATABASE, "by_key", "in_full"} | {
    fact
    for table, columns in TABLES.items()
    for fact in (table, f"readable.{table}", *(f"{table}.{c}" for c in columns))
}
_FRAGMENT = re.compile(r"\{\{([\w/]+)(?: (by key|in full))?\}\}")
Guards = dict[str, bool]


class GuardError(Exception):
    """A mistake in one of our own SQL files."""


def parse(name: str, text: str) -> list[tuple[str, Guards]]:
    """Each line of SQL, with the facts that must and must not hold for it to be kept."""
    lines = [line.partition("--")[::2] for line in text.splitlines()]
    declared = (note if note.startswith(" switches :") else code for code, note in lines)
    known = FACTS | set(re.findall(r"(?<!:):\w+", "\n".join(declared)))
    parsed: list[tuple[str, Guards]] = []
    blocks: list[Guards] = [{}]
    for number, (code, note) in enumerate(lines, 1):
        code, words = code.rstrip(), note.split()
        is_guard = len(words) == 2 and words[0] in ("if", "unless") and words[1] in known
        guards = blocks[-1] | ({words[1]: words[0] == "if"} if is_guard else {})
        if not code and words == ["end"] and blocks[1:]:
            blocks.pop()
        elif not is_guard and words and (code or re.match(r"(?i)\s*(if|unless|end)\b", note)):
            raise GuardError(f"queries/{name}.sql, line {number}: unknown guard, or a stray end.")
        elif code:
            parsed.append((code, guards))
        elif is_guard:
            blocks.append(guards)
    if blocks[1:]:
        raise GuardError(f"queries/{name}.sql: a guard has no `-- end`.")
    return parsed


@cache
def _lines(name: str) -> list[tuple[str, Guards]]:
    path = files("honcho_audit.queries").joinpath(*f"{name}.sql".split("/"))
    return parse(name, path.read_text(encoding="utf-8"))


def compose(name: str, facts: Collection[str], schema: str) -> str:
    def fragment(match: re.Match[str]) -> str:
        if match[1] == "schema":
            # SQLAlchemy would read an unescaped colon as the start of a bound value.
            return quoted(schema).replace(":", r"\:")
        inner = match[1] if "/" in match[1] else f"compat/{match[1]}"
        within = {*facts, match[2].replace(" ", "_")} if match[2] else facts
        return f"({compose(inner, within, schema)})"

    kept = (
        code
        for code, guards in _lines(name)
        if all((fact in facts) == holds for fact, holds in guards.items())
    )
    return _FRAGMENT.sub(fragment, "\n".join(kept))


def steps_through_a_session(statement: str) -> bool:
    """By the form that queries/compat/messages.sql asks for."""
    return bool(re.search(r"ORDER BY seq_in_session(?: DESC)? LIMIT", statement))


def quoted(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'
