"""What an expression may be: several options, each with the branches that lead to it.

After `peer = "ada" if x else "bot"`, the value of `peer` has two options: the atom "ada" under the
guard that `x` was true, and "bot" under the guard that it was false.
"""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from enum import Enum
from itertools import count, islice
from typing import NamedTuple, TypeAlias

HOLE = "\ue000"
"""Stands in a text for a part that is computed."""
REST = "\ue001"
"""The key under which a table notes that it may have more than is known."""
MOST_OPTIONS = 32
MOST_CHARACTERS = 60_000
QUERY_KEYS = ("target", "peer_target", "peer_perspective", "scope")
PERCENT = re.compile(r"(%%|%[^a-zA-Z%]*[a-zA-Z])")

serial = count()
Absent = Enum("Absent", "ABSENT")
ABSENT = Absent.ABSENT
"""In this option, the variable, field or item does not exist."""


class Unknown(NamedTuple):
    path: str
    """How it was reached, such as `os.getenv`. The same path is the same value."""
    outside: bool = False
    """Nothing in the script sets it, so a default applies."""


@dataclass(eq=False)
class Container:
    """An object, a list or the variables of a scope."""

    fields: dict[str, "Value"] = field(default_factory=dict)
    kind: str = "object"
    """Also `list`, `module`, `instance`, or what a library made, such as `peer` or `url`."""
    parent: "Container | None" = None
    born: int = field(default_factory=serial.__next__)


class Arguments(NamedTuple):
    positional: list["Value"]
    named: dict[str, "Value"]

    def at(self, index: int, name: str = "") -> "Value":
        if index < len(self.positional):
            return self.positional[index]
        return self.named.get(name) or self.named.get(REST) or NOTHING


@dataclass(eq=False)
class Function:
    place: object
    """Where it is defined. Each closure made there is a function of its own."""
    home: Container
    run: Callable[[Arguments], "Value"]
    names: Collection[str]
    """Its own, and for a class those of its methods."""
    in_library: bool


Atom: TypeAlias = str | float | bool | Absent | Unknown | Container | Function | None
Guard: TypeAlias = frozenset[tuple[str, bool]]
"""How conditions turned out. It keeps a peer and a target from one branch together."""
Value: TypeAlias = tuple[tuple[Atom, Guard], ...]

ALWAYS: Guard = frozenset()
BY_DEFAULT: Guard = frozenset({("default", True)})
"""The environment may override it: good enough for a name, but it settles no condition."""


def just(atom: Atom) -> Value:
    return ((atom, ALWAYS),)


NOTHING, EMPTY = just(None), just("")


def unknown(path: str = "") -> Value:
    return just(Unknown(f"{path}#{next(serial)}"))


def atoms(value: Value) -> list[Atom]:
    return list(dict.fromkeys(atom for atom, _ in value))


def only(value: Value) -> Atom:
    """Unknown if there are several."""
    found = atoms(value)
    return found[0] if len(found) == 1 else Unknown("")


def compatible(one: Guard, other: Guard) -> bool:
    fewer, more = (one, other) if len(one) < len(other) else (other, one)
    return not any((condition, not outcome) in more for condition, outcome in fewer)


def under(guard: Guard, value: Value) -> Value:
    """The options that can go with the guard, now bound to it."""
    if not guard:
        return value
    return tuple((atom, own | guard) for atom, own in value if compatible(own, guard))


def either(*values: Value) -> Value:
    """When the options grow many, equal ones are merged, and at last the rest become unknown."""
    options = tuple(dict.fromkeys(option for value in values for option in value))
    if len(options) <= MOST_OPTIONS // 2:
        return options
    merged: dict[Atom, Guard] = {}
    computed = only(unknown())
    for atom, guard in options:
        atom = computed if isinstance(atom, Unknown) else atom
        earlier = merged.get(atom, guard)
        merged[atom] = earlier & guard | BY_DEFAULT & (earlier | guard)
    kept = tuple(islice(merged.items(), MOST_OPTIONS))
    return kept + unknown() if len(merged) > MOST_OPTIONS else kept


def each(value: Value, change: Callable[[Atom], Value]) -> Value:
    return either(*(under(guard, change(atom)) for atom, guard in value)) or unknown()


def paired(left: Value, right: Value, combine: Callable[[Atom, Atom], Atom]) -> Value:
    return each(left, lambda one: tuple((combine(one, other), guard) for other, guard in right))


def text_of(atom: Atom) -> str:
    if isinstance(atom, float):
        return f"{atom:.15g}"
    return atom if isinstance(atom, str) else "" if atom is ABSENT else HOLE


def as_text(value: Value) -> Value:
    """Spells out URL and query objects, with only the keys that matter."""

    def spelled(atom: Atom) -> Value:
        if isinstance(atom, Container) and atom.kind == "url":
            return joined([atom.fields["href"], just("?"), atom.fields["searchParams"]])
        if isinstance(atom, Container) and atom.kind == "query":
            pairs = [
                paired(just(key), atom.fields[key], pair)
                for key in (*QUERY_KEYS, REST)
                if key in atom.fields
            ]
            return joined([just("&"), *pairs])
        return just(atom)

    def pair(key: Atom, atom: Atom) -> str:
        if atom is None or atom is ABSENT:
            return ""
        return f"{HOLE}&" if key == REST else f"{key}={text_of(atom)}&"

    return each(value, spelled)


def joined(parts: Iterable[Value]) -> Value:
    """A part that stands alone stays what it is."""

    def join(left: Atom, right: Atom) -> Atom:
        if left == "" or right == "":
            return right if left == "" else left
        text = text_of(left) + text_of(right)
        return text if len(text) <= MOST_CHARACTERS else HOLE

    result = EMPTY
    for part in parts:
        result = paired(result, as_text(part), join)
    return result


def changed(value: Value, change: Callable[[str], str]) -> Value:
    return each(value, lambda atom: just(change(atom) if isinstance(atom, str) else atom))


def truth(atom: Atom) -> bool | None:
    """None if it is not known."""
    if isinstance(atom, Unknown | Container):
        # Languages differ on whether an empty table is true.
        fields = atom.fields.items() if isinstance(atom, Container) else ()
        return any(key != REST and ABSENT not in atoms(held) for key, held in fields) or None
    if isinstance(atom, str) and atom and not atom.strip(HOLE):
        return None
    return bool(atom) and atom is not ABSENT


def negated(value: Value) -> Value:
    def negate(atom: Atom) -> Value:
        if isinstance(atom, Unknown):
            return just(Unknown(atom.path[1:] if atom.path[:1] == "!" else f"!{atom.path}"))
        return unknown() if truth(atom) is None else just(not truth(atom))

    return each(value, negate)


def equal(left: Value, right: Value) -> Value:
    def compare(one: Atom, other: Atom) -> Atom:
        if isinstance(one, Unknown) and isinstance(other, str | None):
            return Unknown(f"({one.path}={other})")
        if any(isinstance(a, Unknown) or (isinstance(a, str) and HOLE in a) for a in (one, other)):
            return only(unknown())
        if (
            one is None
            or other is None
            or (type(one) is type(other) and type(one) is not Container)
        ):
            return one == other
        return only(unknown())

    return paired(left, right, compare)


def has(value: Value, kind: str) -> bool:
    """Whether some option is a table of that kind."""
    return any(isinstance(atom, Container) and atom.kind == kind for atom, _ in value)


def may_be_unknown(value: Value) -> bool:
    return any(isinstance(atom, Unknown) for atom, _ in value)


def list_of(items: Iterable[Value], more: bool = False) -> Value:
    fields = {str(index): item for index, item in enumerate(items)}
    return just(Container(fields | ({REST: unknown()} if more else {}), "list"))


def entries(value: Value, kind: str) -> dict[str, Value]:
    """The fields of whichever table it is. One that only some options have may be absent."""

    def fields(atom: Atom) -> dict[str, Value]:
        if isinstance(atom, Container) and atom.kind in (kind, "query"):
            return atom.fields
        return {} if truth(atom) is False else {REST: unknown()}

    keys = dict.fromkeys(key for atom in atoms(value) for key in fields(atom))
    return {
        key: either(*(under(guard, fields(atom).get(key, just(ABSENT))) for atom, guard in value))
        for key in keys
    }


def items(value: Value) -> list[Value]:
    """Those of a list. An unknown one stands for any that are not known."""
    found = entries(value, "list")
    return [found[key] for key in sorted(found, key=lambda key: key == REST)]


def is_index(key: str) -> bool:
    return key.isdecimal() and len(key) < 10


def present(value: Value) -> Value:
    return tuple(option for option in value if option[0] is not ABSENT)


def number(value: Value) -> float | None:
    """The smallest, if all options are numbers."""
    try:
        found = min(float(text_of(atom)) for atom in atoms(present(value)) if atom is not None)
    except ValueError:
        return None
    return found if 0 <= found < 1e9 else None


def added(left: Value, right: Value) -> Value:
    if has(left + right, "list"):
        return list_of([*items(left), *items(right)])
    is_text = any(isinstance(atom, str) for atom, _ in left + right)
    return joined([left, right]) if is_text else unknown()


def formatted(template: str, placeholder: re.Pattern[str], arguments: Arguments) -> Value:
    """For `str.format`, `%` and printf. What is not a plain placeholder becomes a hole."""
    parts, position = [], 0
    for index, piece in enumerate(placeholder.split(template)):
        key = piece.strip("{}")
        if not index % 2:
            parts.append(just(piece))
        elif piece in ("{{", "}}", "%%"):
            parts.append(just(piece[0]))
        elif piece[0] == "{" and key:
            parts.append(
                arguments.at(int(key)) if is_index(key) else arguments.named.get(key) or unknown()
            )
        else:
            parts.append(arguments.at(position) if piece in ("{}", "%s", "%d") else unknown())
            position += 1
    return joined(parts)
