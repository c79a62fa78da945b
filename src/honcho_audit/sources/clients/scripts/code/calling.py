"""A call in Python or JavaScript: to the script's own function, a built-in, the SDK or the web."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from ..api.routes import is_route
from ..api.sdk import MEMORY_METHOD, is_sdk_object, new_client, sdk_method
from ..values import (
    REST,
    Arguments,
    Atom,
    Container,
    Function,
    Unknown,
    Value,
    atoms,
    each,
    either,
    just,
    only,
    text_of,
    unknown,
)
from ..walk import Walk
from .built_ins import built_in
from .http import http_call
from .methods import table_method, text_method

_ONLY_LOOKS = re.compile(
    r"(?i)(.*[._])?(log\w*|debug|info|warn(ing)?|\w*error|exception|write\w*|append\w*"
    r"|isinstance|hasattr|len|type|repr|bool(ean)?)"
)


@dataclass
class Caller:
    walk: Walk
    per_second: int
    """The unit of this language's timeouts."""

    def call(self, callee: Value, arguments: Arguments) -> Value:
        return self.walk.for_each(callee, lambda atom: self._call(atom, self._here(arguments)))

    def method(self, owner: Value, name: str, arguments: Arguments) -> Value:
        return self.walk.for_each(
            owner, lambda atom: self._method(atom, name, self._here(arguments))
        )

    def attribute(self, owner: Value, key: Value) -> Value:
        name = text_of(only(key))

        def of(atom: Atom) -> Value:
            if is_sdk_object(atom) and name == "aio":
                return just(atom)
            if is_sdk_object(atom) and name == "conclusions":
                return self._method(atom, name, Arguments([], {}))
            if is_sdk_object(atom) and MEMORY_METHOD.fullmatch(name):
                # It is passed on, so its arguments cannot be seen.
                return self._method(atom, name, Arguments([], {REST: unknown()}))
            if isinstance(atom, Function):
                self.walk.unresolved.add(name)
            return self.walk.member(just(atom), key)

        return each(owner, of)

    def _here(self, arguments: Arguments) -> Arguments:
        named = {key: self.walk.possible(value) for key, value in arguments.named.items()}
        return Arguments(list(map(self.walk.possible, arguments.positional)), named)

    def _call(self, callee: Atom, arguments: Arguments, owner: Atom = None) -> Value:
        if isinstance(callee, Function):
            return callee.run(arguments) or unknown()
        path = callee.path if isinstance(callee, Unknown) else ""
        if path.rpartition(".")[2] in ("Honcho", "AsyncHoncho"):
            return new_client(self.walk, arguments, self.per_second)
        if path == "getattr":
            return either(
                self.attribute(arguments.at(0), arguments.at(1)), *arguments.positional[2:]
            )
        if result := built_in(self.walk, path, arguments):
            return result
        if not _ONLY_LOOKS.fullmatch(path):
            if result := http_call(self.walk, owner, path, arguments, self.per_second):
                return result
            self._hand_over(path, arguments)
        return unknown(path[-80:])

    def _hand_over(self, path: str, arguments: Arguments) -> None:
        """Code that is not read may call a function that it is given, or fetch an address."""
        walk = self.walk
        given = either(*arguments.positional, *arguments.named.values())
        for atom in atoms(given):
            if isinstance(atom, Function):
                walk.call_back(atom.place, partial(atom.run, Arguments([], {REST: unknown()})))
            elif is_sdk_object(atom) and "#" not in path and path.islower():
                walk.gaps.append("It hands Honcho's objects to code that was not read.")
        for atom in _inside(given, depth=2):
            if isinstance(atom, Function):
                walk.unresolved.add(atom.place)
            elif isinstance(atom, str) and is_route(just(atom)):
                walk.request(just(atom), "", [unknown()], None)

    def _method(self, owner: Atom, name: str, arguments: Arguments) -> Value:
        walk = self.walk
        if isinstance(owner, Container) and name in owner.fields and not is_sdk_object(owner):
            return self.call(walk.member(just(owner), just(name)), arguments)
        if name == "then":
            return self.call(arguments.at(0), Arguments([just(owner)], {}))
        if name in ("catch", "finally"):
            return either(just(owner), self._call(None, arguments))
        if isinstance(owner, str):
            return text_method(owner, name, arguments)
        if isinstance(owner, Container) and (
            result := table_method(walk, owner, name, arguments, self.call)
        ):
            return result
        # It may be a static or inherited method, or belong to an object that was lost sight of.
        walk.unresolved |= {name, owner.place} if isinstance(owner, Function) else {name}
        if result := sdk_method(walk, owner, name, arguments):
            return result
        if isinstance(owner, Unknown) and name in ("strip", "trim", "rstrip") and owner.outside:
            return just(owner)
        path = owner.path if isinstance(owner, Unknown) else "#"
        return self._call(Unknown(f"{path}.{name}"), arguments, owner)


def _inside(value: Value, depth: int) -> Iterator[Atom]:
    for atom in atoms(value):
        yield atom
        if isinstance(atom, Container) and depth:
            for held in atom.fields.values():
                yield from _inside(held, depth - 1)
