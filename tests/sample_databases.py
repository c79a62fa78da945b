"""Databases for samples. Making one costs more than most commands, so they are used again."""

import re
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

from tests.servers import Database

_COPY = re.compile(rb"^(COPY (\S+) [^\n]* FROM stdin);\n(.*?)^\\\.$", re.MULTILINE | re.DOTALL)
_FORGET_STATISTICS = "DELETE FROM pg_statistic WHERE starelid = ANY(%s::regclass[])"


@dataclass(frozen=True)
class _Lent(Database):
    """Notes whether the test itself got at the database, since it may then have altered it."""

    uses: list = field(default_factory=list, compare=False)

    def connect(self, **options):
        self.uses.append("connect")
        return super().connect(**options)

    def load(self, script):
        self.uses.append("load")
        return super().load(script)

    def changed(self, **keywords):
        self.uses.append("changed")
        return super().changed(**keywords)


class _Refillable:
    """The product's loader makes the tables. Later samples replace the rows that differ."""

    def __init__(self, server, script):
        with ExitStack() as stack:
            self.database = stack.enter_context(server.scratch()).load(script)
            self._connection = stack.enter_context(self.database.connect(autocommit=True))
            self.drop = stack.pop_all().close
        self._blocks = set(_COPY.findall(script))

    def refill(self, blocks):
        changed = [block for block in blocks if block not in self._blocks]
        if not changed:
            return
        tables = b", ".join(table for _, table, _ in changed)
        with self._connection.transaction(), self._connection.cursor() as cursor:
            cursor.execute(b"TRUNCATE " + tables)
            for statement, _, rows in changed:
                with cursor.copy(statement + b" (FREEZE, ENCODING 'UTF8')") as copy:
                    copy.write(rows)
            # ANALYZE keeps the old statistics of a table that is now empty.
            emptied = [table.decode() for _, table, rows in changed if not rows]
            cursor.execute(_FORGET_STATISTICS, [emptied])
            cursor.execute(b"ANALYZE " + tables)
        self._blocks = set(blocks)


class SampleDatabases:
    def __init__(self, server):
        self._server = server
        self._idle = {}

    @contextmanager
    def holding(self, sample):
        """A database with this sample's rows, which nobody else uses meanwhile."""
        script = sample.dump()
        blocks = _COPY.findall(script)
        idle = self._idle.setdefault(tuple(statement for statement, _, _ in blocks), [])
        refillable = idle.pop() if idle else _Refillable(self._server, script)
        lent = _Lent(refillable.database.keywords)
        try:
            refillable.refill(blocks)
            yield lent
        finally:
            if lent.uses:
                refillable.drop()
            else:
                idle.append(refillable)

    def close(self):
        for idle in self._idle.values():
            for refillable in idle:
                refillable.drop()
