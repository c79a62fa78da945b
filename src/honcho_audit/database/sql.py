"""Turns the files in queries/ into statements for one database.

`{{name}}` is replaced by queries/compat/name.sql, or by queries/name.sql if it has a folder.
A line that ends in `-- if X` or `-- unless X` is kept only when X does or does not hold; on a
line of its own the guard runs to `-- end`. X is a table, a table.column, or `:value` for a bound
value that is neither None nor False. Values never enter the text.
"""

import re
from collections.abc import Collection
from functools import cache
from importlib.resources import files

_GUARD = re.compile(r"--\s(if|unless) (:?[\w.]+)$")
_FRAGMENT = re.compile(r"\{\{([\w/]+)\}\}")


@cache
def _lines(name: str) -> list[str]:
    path = files("honcho_audit.queries").joinpath(*f"{name}.sql".split("/"))
    return path.read_text(encoding="utf-8").splitlines()


def compose(name: str, facts: Collection[str], schema: str) -> str:
    def fragment(match: re.Match[str]) -> str:
        if match[1] == "schema":
            # SQLAlchemy would read an unescaped colon as the start of a bound value.
            return quoted(schema).replace(":", r"\:")
        return f"({compose(match[1] if '/' in match[1] else f'compat/{match[1]}', facts, schema)})"

    kept: list[str] = []
    open_guards: list[bool] = []
    for line in _lines(name):
        code = line.partition("--")[0].rstrip()
        guard = _GUARD.search(line)
        holds = not guard or (guard[2] in facts) == (guard[1] == "if")
        if line.strip() == "-- end":
            open_guards.pop()
        elif guard and not code:
            open_guards.append(holds)
        elif code and holds and all(open_guards):
            kept.append(code)
    return _FRAGMENT.sub(fragment, "\n".join(kept))


def quoted(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'
