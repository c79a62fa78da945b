"""Frozen records: grouping them, and their JSON. A field is a key, unless it has a mark."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import Field, dataclass, field, fields, is_dataclass
from datetime import date, datetime
from enum import Enum
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeAlias, TypeVar, cast, dataclass_transform

from .text import Quote, iso

Mark = Enum("Mark", "SCREEN_ONLY IF_ANY INLINE")
T = TypeVar("T")

ScreenOnly: TypeAlias = Annotated[T, Mark.SCREEN_ONLY]
IfAny: TypeAlias = Annotated[T | None, Mark.IF_ANY]
"""The key is left out when the value is None."""
Inline: TypeAlias = Annotated[T, Mark.INLINE]
"""The value's own keys stand in its place."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Record:
    """Each subclass is a frozen dataclass.

    They share the methods below, since compiling a set for each one would slow every start.
    """

    _compared: ClassVar[Callable[[Any], object]]

    def __init_subclass__(cls, *, kw_only: bool = False) -> None:
        super().__init_subclass__()
        made: Any = dataclass(frozen=True, kw_only=kw_only, eq=False, repr=False)(cls)
        cls._compared = attrgetter("__class__", *(f.name for f in fields(made) if f.compare))

    def __eq__(self, other: object) -> bool:
        key = type(self)._compared
        return type(other) is type(self) and key(self) == key(other)

    def __hash__(self) -> int:
        return hash(type(self)._compared(self))

    def __repr__(self) -> str:
        shown = (f.name for f in fields(cast(Any, self)) if f.repr)
        return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)!r}' for n in shown)})"


class StoredText(list[str | bytes]):
    """A bound value made of stored text. Cut into pieces, a secret in it would escape masking."""


class SecretPattern(str):
    """A bound pattern that spells out a credential."""


class OwnPattern(str):
    """A bound pattern of ours, which masking would damage since it names passwords."""


def grouped(rows: Iterable[T], key: Callable[[T], Any]) -> dict[Any, list[T]]:
    groups: dict[Any, list[T]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def by_workspace(rows: Iterable[T]) -> dict[Any, list[T]]:
    return grouped(rows, attrgetter("workspace"))


def columns(rows: Collection[Sequence[Any]], *names: str) -> dict[str, Any]:
    """Rows as one list per column, which is how a query binds a table."""
    return {name: [row[position] for row in rows] for position, name in enumerate(names)}


def mark_of(entry: Field[Any]) -> Mark | None:
    return next(iter(getattr(entry.type, "__metadata__", ())), None)


def plain(value: Any) -> Any:
    """As the dicts and lists of a JSON document."""
    if isinstance(value, Quote):
        return value.text
    if isinstance(value, date | Path):
        return iso(value) if isinstance(value, datetime) else str(value)
    if isinstance(value := value._asdict() if hasattr(value, "_asdict") else value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if not is_dataclass(value):
        return value
    record: dict[str, Any] = {}
    for entry in fields(value):
        item, mark = getattr(value, entry.name), mark_of(entry)
        if mark is Mark.INLINE:
            record |= plain(item) or {}
        elif mark is None or (mark is Mark.IF_ANY and item is not None):
            record[entry.name.removesuffix("_")] = plain(item)
    return record
