"""What a dump's schema says about its tables: their columns, and which are partitions."""

import re
from dataclasses import dataclass, field
from fractions import Fraction

Name = tuple[str, str]
"""A schema and a table."""

# Postgres cuts a name at 63 bytes, and gives a table at most 1,600 columns.
NAME = r'(?:"(?:[^"]|""){1,63}"|[^\s".,();]{1,63})'
TABLE = rf"(?:({NAME})\.)?({NAME})"
COLUMNS = rf"\(({NAME}(?:, ?{NAME}){{0,1599}})\)"

_CREATE = re.compile(rf"CREATE (?:UNLOGGED |FOREIGN )?TABLE (?:IF NOT EXISTS )?{TABLE} \(")
_COLUMN = re.compile(rf"^    (?!CONSTRAINT |NOT NULL )({NAME}) ", re.MULTILINE)
_INHERITS = re.compile(rf"^INHERITS \({TABLE}[,)]", re.MULTILINE)
_ATTACH = re.compile(rf"ALTER TABLE (?:ONLY )?{TABLE} ATTACH PARTITION {TABLE} ")
_HASH_SHARE = re.compile(r"FOR VALUES WITH \(modulus ([1-9]\d{0,9}),")
# A column's default or generated expression may run over several lines.
_STRING = re.compile(r"""("[^"]*")|'[^']*'""")


@dataclass
class Layout:
    columns: dict[Name, list[str]] = field(default_factory=dict)
    parents: dict[Name, Name] = field(default_factory=dict)
    reordered: set[Name] = field(default_factory=set)
    """The tables under which some partition has its columns in another order."""

    hash_shares: dict[Name, Fraction] = field(default_factory=dict)
    """For each table that is partitioned by hash, how much of it its partitions cover."""

    def note(self, statement: str) -> None:
        if attach := _ATTACH.match(statement):
            parent, partition = name_of(attach[1], attach[2]), name_of(attach[3], attach[4])
            self.parents[partition] = parent
            if share := _HASH_SHARE.match(statement, attach.end()):
                covered = self.hash_shares.get(parent, Fraction())
                self.hash_shares[parent] = covered + Fraction(1, int(share[1]))
            is_alike = self.columns.get(partition) == self.columns.get(parent)
            if not is_alike or partition in self.reordered:
                self.reordered |= {parent, self.root(parent)}
        elif create := _CREATE.match(statement):
            name, body = name_of(create[1], create[2]), _STRING.sub(r"\1", statement)
            columns = [unquoted(column) for column in _COLUMN.findall(body)]
            if inherits := _INHERITS.search(body):
                self.parents[name] = name_of(inherits[1], inherits[2])
                columns = [*self.columns.get(self.parents[name], ()), *columns]
            self.columns[name] = list(dict.fromkeys(columns))

    def root(self, name: Name) -> Name:
        """The table whose rows these are. The bound ends a cycle, which only damage can make."""
        for _ in range(32):
            name = self.parents.get(name, name)
        return name


def name_of(schema: str | None, table: str) -> Name:
    return unquoted(schema or "public"), unquoted(table)


def names_in(columns: str | None) -> list[str]:
    return [unquoted(name) for name in re.findall(NAME, columns or "")]


def unquoted(name: str) -> str:
    return name[1:-1].replace('""', '"') if name.startswith('"') else name
