"""Which tables of one database a dump has rows for, and whether any are left out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...errors import AuditError
from ...records import grouped
from ...text import listed
from .dump_layout import Layout, Name
from .tables import CORE_TABLES, TABLES, is_honcho


@dataclass
class Contents:
    name: str = ""
    layout: Layout = field(default_factory=Layout)
    parts: dict[Name, int] = field(default_factory=dict)
    """The tables that had rows, and in which part of the file."""
    announced: set[Name] = field(default_factory=set)
    last_announced: Name | None = None
    copied: Counter[Name] = field(default_factory=Counter)
    has_inserts: bool = False

    def columns_inserted(self, name: Name) -> list[str]:
        """With --load-via-partition-root, values keep the order of the partition they came from."""
        source = self.last_announced
        if not source or self.layout.root(source) != name:
            source = name
        if not (columns := self.layout.columns.get(source)):
            raise AuditError(
                "The dump names no columns: it has INSERT statements, but no schema.",
                "Dump it again without --data-only, or with --column-inserts.",
            )
        if source in self.layout.reordered:
            raise AuditError(
                f"The partitions of {name[1]} order their columns differently, and the dump does "
                "not say which one each INSERT comes from.",
                "Keep the dump's comments, or dump it again with --column-inserts.",
            )
        return columns

    def empty_tables(self) -> list[Name]:
        """An empty table has no INSERT. Only a comment tells it from one that was left out."""
        names = (self.announced or self.layout.columns) if self.has_inserts else ()
        empty = {self.layout.root(name) for name in names} - self.parts.keys()
        return sorted(name for name in empty if name[1] in TABLES)

    def doubts(self) -> Iterator[str]:
        """Signs that rows were left out, where the dump cannot prove it."""
        for parent, share in self.layout.hash_shares.items():
            if share < 1 and (table := self.layout.root(parent)[1]) in TABLES:
                yield (
                    f"The dump lacks partitions of {table}, so rows are missing and every count "
                    "may be too low. Dump it again without -T or -n."
                )
        empty = [table for _, table in self.empty_tables() if table in CORE_TABLES]
        if empty and not self.announced:
            yield (
                f"The dump has no rows of {listed(empty, 8)}, and no comments to say whether they "
                "were left out. If they were, faults in them are missed."
            )

    def require_every_partition(self) -> None:
        """Even an empty one has a COPY: its own, or one into the root."""
        named = self.announced if self.has_inserts else self.copied
        leaves = self.layout.parents.keys() - self.layout.parents.values()
        for root, lacking in grouped(sorted(leaves.difference(named)), self.layout.root).items():
            if named and root[1] in TABLES and len(lacking) > self.copied[root]:
                raise AuditError(
                    f"The dump lacks the rows of some partitions of {root[1]}, among "
                    f"{listed(table for _, table in lacking)}.",
                    "Dump it again with all of Honcho's rows.",
                )

    def require_known_partitions(self) -> None:
        """Without the schema, only its name hints that a table is a partition."""
        for schema, stray in sorted(self.parts.keys() - self.layout.columns.keys()):
            table = max((t for t in TABLES if f"{stray}_".startswith(f"{t}_")), key=len, default="")
            if not table or (schema, table) in self.parts:
                continue
            if is_honcho([name for name in TABLES if (schema, name) in self.parts]):
                raise AuditError(
                    f"The dump has no schema to say whether {stray} is a partition of {table}.",
                    "Dump it again without --data-only, or with --load-via-partition-root.",
                )
