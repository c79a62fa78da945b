"""Variables, branches, loops and calls, the same for every language.

Both sides of a condition are followed, one after the other. What the first side changed is undone
before the second starts, and afterwards each variable holds the options of both.
"""

import time
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from .values import (
    ABSENT,
    ALWAYS,
    BY_DEFAULT,
    EMPTY,
    HOLE,
    NOTHING,
    REST,
    Arguments,
    Atom,
    Container,
    Function,
    Guard,
    Unknown,
    Value,
    atoms,
    compatible,
    each,
    either,
    entries,
    is_index,
    joined,
    just,
    may_be_unknown,
    only,
    present,
    serial,
    text_of,
    truth,
    under,
    unknown,
)

MOST_STEPS = 300_000
MOST_SECONDS = 10
MOST_NESTED_CALLS = 24
Step = Callable[[], Value]


class LimitError(Exception):
    """Its text names the limit."""


class Leave(Exception):
    """This path ends here: by `return`, `break`, `continue` or `exit`."""

    def __init__(self, way: str) -> None:
        self.way = way


class Escape(NamedTuple):
    """A path that left early, and so misses later changes to tables born before `since`."""

    way: str
    guard: Guard
    since: int


@dataclass
class Machine:
    environment: Container = field(default_factory=lambda: Container(kind="environment"))
    scope: Container = field(default_factory=Container)
    guard: Guard = ALWAYS
    stdin: Value = field(default_factory=lambda: just(Unknown("stdin", outside=True)))
    stdout: Container | None = None
    defined: dict[object, Function] = field(default_factory=dict)
    called: set[object] = field(default_factory=set)
    _steps: int = 0
    _started: float = field(default_factory=time.process_time)
    _stack: tuple[object, ...] = ()
    _entered: int = 0
    _in_open_loop: bool = False
    _returned: list[Value] = field(default_factory=list)
    _escapes: list[Escape] = field(default_factory=list)
    _overwritten: dict[tuple[Container, str], Value | None] = field(default_factory=dict)

    @property
    def is_late(self) -> bool:
        return time.process_time() - self._started > MOST_SECONDS

    def step(self) -> None:
        self._steps += 1
        if self._steps > MOST_STEPS:
            raise LimitError(f"{MOST_STEPS:,} steps")
        if not self._steps % 64:
            self.check_time()

    def check_time(self) -> None:
        if self.is_late:
            raise LimitError(f"{MOST_SECONDS} seconds")

    @contextmanager
    def using(self, **settings: object) -> Iterator[None]:
        before = {name: getattr(self, name) for name in settings}
        vars(self).update(settings)
        try:
            yield
        finally:
            vars(self).update(before)

    def unconditionally(self) -> AbstractContextManager[None]:
        """What is changed in here outlasts the branch around it."""
        return self.using(guard=ALWAYS, _overwritten={}, _escapes=[])

    def possible(self, value: Value) -> Value:
        """The options that can occur on this path."""
        return tuple(option for option in value if compatible(option[1], self.guard)) or unknown()

    def put(self, table: Container, key: str, value: Value) -> None:
        self.step()
        old = table.fields.get(key)
        self._overwritten.setdefault((table, key), old)
        if missed := [escape.guard for escape in self._escapes if table.born < escape.since]:
            kept = (under(guard, old or just(ABSENT)) for guard in missed)
            value = either(under(self.guard, value), *kept)
        table.fields[key] = value or unknown()

    def holder(self, name: str, writing: bool = False) -> Container:
        """The scope that has the variable, or else the outermost. A subshell keeps its changes."""
        scope = self.scope
        while name not in scope.fields and scope.parent:
            if writing and scope.kind == "subshell":
                break
            scope = scope.parent
        return scope

    def lookup(self, name: str) -> Value:
        free = just(Unknown(name, outside=REST not in self.environment.fields))
        value = self.possible(self.holder(name).fields.get(name, free))
        return each(value, lambda atom: free if atom is ABSENT else just(atom))

    def assign(self, name: str, value: Value, local: bool = False) -> None:
        self.put(self.scope if local else self.holder(name, writing=True), name, value)

    def member(self, value: Value, key: Value) -> Value:
        return self.possible(
            each(value, lambda atom: each(key, lambda name: self._field(atom, text_of(name))))
        )

    def _field(self, atom: Atom, key: str) -> Value:
        if isinstance(atom, Unknown) and HOLE not in key:
            path = f"{atom.path}.{key}"
            is_environment = path in ("os.environ", "process.env", "Bun.env", "Deno.env")
            return just(self.environment if is_environment else Unknown(path))
        if not isinstance(atom, Container):
            return unknown()
        if HOLE in key:
            return either(*map(present, atom.fields.values()), unknown())
        if atom.kind == "list":
            # An earlier item that may be missing would shift this one.
            before = list(atom.fields.values())[: int(key) + 1] if is_index(key) else None
            if before is None or any(ABSENT in atoms(self.possible(item)) for item in before):
                return unknown()
        missing = NOTHING
        if atom.kind not in ("object", "list") or REST in atom.fields:
            outside = atom.kind == "environment" and REST not in atom.fields
            missing = just(Unknown(f"#{atom.born}.{key}", outside))
        held = atom.fields.get(key, missing)
        return each(held, lambda found: missing if found is ABSENT else just(found))

    def set_member(self, owner: Value, key: Value, value: Value) -> None:
        name = text_of(only(key))
        for table, guard in owner:
            if not isinstance(table, Container):
                continue
            if HOLE in name:
                # Any of the fields may be the one.
                if table.kind != "environment":
                    for other in list(table.fields):
                        self.put(table, other, either(table.fields[other], unknown()))
                self.put(table, REST, either(value, unknown()))
                continue
            old = table.fields.get(name, just(ABSENT))
            others = (under(other, old) for atom, other in owner if atom is not table)
            self.put(table, name, either(under(guard, value), *others))

    def append(self, owner: Value, value: Value) -> None:
        for table, guard in owner:
            if isinstance(table, Container):
                self.put(table, str(len(table.fields)), under(guard, value))

    def update(self, owner: Value, source: Value) -> None:
        for key, value in entries(source, "object").items():
            for table in atoms(owner):
                if isinstance(table, Container) and key == REST:
                    for name in list(table.fields):
                        overridden = either(self.member(just(table), just(name)), present(value))
                        self.set_member(just(table), just(name), overridden)
            old = entries(owner, "object").get(key, just(ABSENT))
            kept = (under(guard, old) for atom, guard in value if atom is ABSENT)
            self.set_member(owner, just(key), either(present(value), *kept))

    def branch(self, test: Value, then: Step, otherwise: Step = lambda: NOTHING) -> Value:
        """Follows each side that can be taken, and merges what they change."""
        sides = self._sides(test)
        if len(sides) == 1:
            return then() if True in sides else otherwise()
        start, before = next(serial), self.guard
        results: list[Value] = []
        changes: dict[bool, dict[tuple[Container, str], Value]] = {}
        left: dict[bool, str] = {}
        for outcome, guard in sides.items():
            with self.using(guard=before | guard, _overwritten={}):
                try:
                    results.append(under(guard, then() if outcome else otherwise()))
                    surviving = self.guard
                except Leave as leave:
                    left[outcome] = leave.way
                changes[outcome] = self._undo(start)
        for table, key in changes[True] | changes[False]:
            old, new = table.fields.get(key, just(ABSENT)), []
            for outcome, guard in sides.items():
                if (table, key) in changes[outcome] or self._outlives(table, left.get(outcome)):
                    new.append(under(guard, changes[outcome].get((table, key), old)))
            self._overwritten.setdefault((table, key), table.fields.get(key))
            table.fields[key] = either(*new)
        if not results:
            raise Leave(min(left.values(), key=("continue", "break", "return", "exit").index))
        self.guard = surviving if left else before
        return either(*results) or unknown()

    def _outlives(self, table: Container, way: str | None) -> bool:
        """Whether the table can still be looked at after a path has left in that way."""
        return way != "exit" and (way != "return" or table.born < self._entered)

    def _sides(self, test: Value) -> dict[bool, Guard]:
        """The outcomes that the test can have, each with what is then known."""
        guards: dict[bool, list[Guard]] = {True: [], False: []}
        fork = f"#{next(serial)}"
        for atom, guard in self.possible(test):
            known = None if guard >= BY_DEFAULT else truth(atom)
            path = atom.path if isinstance(atom, Unknown) and atom.path else fork
            for outcome in (True, False) if known is None else (known,):
                choice = {(path.lstrip("!"), outcome != path.startswith("!")), (fork, outcome)}
                if compatible(self.guard, taken := guard - BY_DEFAULT | choice):
                    guards[outcome].append(taken)
        sides = {side: frozenset.intersection(*found) for side, found in guards.items() if found}
        return sides or {True: ALWAYS}

    def _undo(self, start: int) -> dict[tuple[Container, str], Value]:
        """Returns what it undid. Tables made in the branch stay, since only it can see them."""
        changes = {}
        for (table, key), old in self._overwritten.items():
            if table.born < start:
                changes[table, key] = table.fields.pop(key) if old is None else table.fields[key]
                table.fields.update({key: old} if old else {})
        return changes

    def for_each(self, value: Value, step: Callable[[Atom], Value]) -> Value:
        """Like `each`, but each option is a branch of its own, so the step may change things."""
        first, *others = atoms(value := self.possible(value))
        if not others:
            return step(first)
        rest = tuple(option for option in value if option[0] != first)
        is_first = tuple((atom == first, guard) for atom, guard in value)
        return self.branch(is_first, partial(step, first), partial(self.for_each, rest, step))

    def maybe(self, step: Step) -> Value:
        return self.branch(unknown(), step)

    def default(self, value: Value, fallback: Step, only_null: bool = False) -> Value:
        """`value or fallback`. A variable that nothing in the script sets is taken to be unset."""

        def is_set(atom: Atom) -> bool | None:
            if isinstance(atom, Unknown):
                return False if atom.outside else None
            return atom is not None if only_null else truth(atom)

        if all(map(is_set, atoms(value))):
            return value
        other = present(self.branch(value, lambda: just(ABSENT), fallback)) or fallback()

        def chosen(atom: Atom) -> Value:
            if isinstance(atom, Unknown) and atom.outside:
                return just(atom) if truth(only(other)) is False else under(BY_DEFAULT, other)
            if is_set(atom) is None:
                return either(just(atom), other)
            return just(atom) if is_set(atom) else other

        return each(value, chosen)

    def loop(self, items: list[Value], body: Callable[[Value], object]) -> Value:
        """An unknown item stands for any number of turns."""

        def turn(item: Value) -> Value:
            with self._until("continue"):
                body(item)
            return NOTHING

        with self._until("break"):
            for item in items:
                if may_be_unknown(item):
                    self._open_turns(turn, present(item))
                else:
                    there = each(item, lambda atom: just(atom is not ABSENT))
                    self.branch(there, partial(turn, self.possible(present(item))))
        return NOTHING

    def _open_turns(self, turn: Callable[[Value], Value], item: Value) -> None:
        """What one turn changes, more may change again. A second turn sees that as unknown."""
        is_nested, outer = self._in_open_loop, self._overwritten
        with self.using(_in_open_loop=True, _overwritten={}):
            self.maybe(partial(turn, item))
            changes = self._overwritten
        for (table, key), old in changes.items():
            outer.setdefault((table, key), old)
            if old and not set(atoms(table.fields[key])) <= set(atoms(old)):
                table.fields[key] = either(table.fields[key], unknown())
        if not is_nested:  # Or the work would double at each level.
            with self.using(_in_open_loop=True):
                self.maybe(partial(turn, unknown()))

    def leave(self, way: str, value: Value = NOTHING) -> Value:
        if way == "return":
            self._returned.append(under(self.guard, value))
        if way != "exit":
            since = self._entered if way == "return" else next(serial)
            self._escapes.append(Escape(way, self.guard, since))
        raise Leave(way)

    @contextmanager
    def _until(self, *ways: str) -> Iterator[None]:
        earlier = len(self._escapes)
        with self.using(guard=self.guard):
            try:
                yield
            except Leave as leave:
                inner = self._escapes[earlier:]
                if leave.way not in ways and not any(escape.way in ways for escape in inner):
                    raise
            finally:
                self._escapes[earlier:] = [e for e in self._escapes[earlier:] if e.way not in ways]

    @contextmanager
    def process(self, **settings: object) -> Iterator[None]:
        """However it ends, what started it goes on."""
        with (
            self.using(_returned=[], **settings),
            self._until("exit", "return", "break", "continue"),
        ):
            yield

    def function(
        self,
        place: object,
        body: Callable[[Arguments], Value],
        names: Collection[str],
        in_library: bool,
        closed: bool = True,
    ) -> Value:
        """A closed function sees the variables around its definition, not those of its caller."""
        home = self.scope

        def run(arguments: Arguments) -> Value:
            self.called.add(place)
            if self._stack.count(place) > 1:
                # Deeper recursion is followed once more, with arguments that stand for any.
                arguments = Arguments([], {REST: unknown()})
            if self._stack.count(place) > 2:
                return unknown()
            if len(self._stack) >= MOST_NESTED_CALLS:
                raise LimitError(f"{MOST_NESTED_CALLS} nested calls")
            returned: list[Value] = []
            entered, outer = next(serial), self.guard
            scope = Container(parent=home if closed else self.scope)
            stack = (*self._stack, place)
            with (
                self.using(scope=scope, _stack=stack, _returned=returned, _entered=entered),
                self._until("return"),
            ):
                self.leave("return", body(arguments))
            return either(tuple((atom, guard - outer) for r in returned for atom, guard in r))

        self.defined[place] = Function(place, home, run, names, in_library)
        return just(self.defined[place])

    def emit(self, value: Value) -> None:
        """Prints it, which matters only while output is being captured."""
        if self.stdout:
            self.put(self.stdout, "text", joined([self.stdout.fields["text"], value]))

    def captured(self, step: Step) -> Value:
        output = Container({"text": EMPTY})
        with self.using(stdout=output):
            step()
        return self.possible(output.fields["text"])
