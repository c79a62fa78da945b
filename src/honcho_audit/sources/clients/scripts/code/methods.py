"""The methods of text, lists and objects in Python and JavaScript."""

import re
from collections.abc import Callable
from functools import partial

from ..values import (
    HOLE,
    NOTHING,
    REST,
    Arguments,
    Atom,
    Container,
    Value,
    as_text,
    each,
    entries,
    formatted,
    items,
    joined,
    just,
    list_of,
    only,
    paired,
    present,
    text_of,
    unknown,
)
from ..walk import Walk

_REARRANGES = (
    "insert",
    "unshift",
    "pop",
    "shift",
    "splice",
    "remove",
    "reverse",
    "clear",
    "delete",
)
_PLACEHOLDER = re.compile(r"(\{\{|\}\}|\{[^{}]*\})")


def get(walk: Walk, owner: Value, arguments: Arguments) -> Value:
    fallback = partial(arguments.at, 1, "default")
    return walk.default(walk.member(owner, arguments.at(0)), fallback, only_null=True)


def view_of(owner: Value, view: str) -> Value:
    """Its `keys`, its `values`, or pairs of both."""
    return list_of(_entry(view, *entry) for entry in entries(owner, "object").items())


def table_method(
    walk: Walk,
    table: Container,
    name: str,
    arguments: Arguments,
    call: Callable[[Value, Arguments], Value],
) -> Value | None:
    """None if it is not one that is followed."""
    owner, first = just(table), arguments.at(0)
    match table.kind, name:
        case "object" | "environment" | "query", "get":
            return get(walk, owner, arguments)
        case "object" | "environment", "setdefault":
            held = get(walk, owner, arguments)
            walk.set_member(owner, first, held)
            return held
        case "object" | "environment", "update":
            walk.update(owner, first)
            walk.update(owner, just(Container(arguments.named)))
        case "object", "pop":
            held = walk.member(owner, first)
            walk.set_member(owner, first, NOTHING)
            return walk.default(held, partial(arguments.at, 1), only_null=True)
        case "object", "items" | "entries" | "values" | "keys":
            return view_of(owner, name)
        case "object", "encode":
            return owner
        case "object", "copy":
            return just(Container(dict(table.fields)))
        case "query", "set" | "append":
            walk.set_member(owner, first, arguments.at(1))
        case "query" | "url", "toString":
            return as_text(owner)
        case "controller", "abort":
            walk.set_member(table.fields["signal"], just("timeout"), walk.delay)
        case "list", "append" | "push" | "extend":
            for item in items(first) if name == "extend" else arguments.positional:
                walk.append(owner, item)
        case "list", "join":
            return _separated(items(owner), first)
        case "list", "map" | "forEach":
            results = list_of([])
            walk.loop(
                items(owner),
                lambda item: walk.append(
                    results, call(first, Arguments([item], {REST: unknown()}))
                ),
            )
            return results
        case "list" | "object" | "query", _ if name in _REARRANGES:
            for key in [*table.fields, REST]:
                walk.put(table, key, unknown())
        case _:
            return None
    return unknown()


def _entry(view: str, key: str, value: Value) -> Value:
    def shown(atom: Atom) -> Value:
        if not present(just(atom)) or view == "values":
            return just(atom)
        if key == REST:
            return unknown()
        return just(key) if view == "keys" else list_of([just(key), just(atom)])

    return each(value, shown)


def _separated(parts: list[Value], separator: Value) -> Value:
    def after(between: Atom, part: Atom) -> str:
        return text_of(between) + text_of(part) if present(just(part)) else ""

    return joined([*parts[:1], *(paired(separator, part, after) for part in parts[1:])])


def text_method(text: str, name: str, arguments: Arguments) -> Value:
    first = only(arguments.at(0))
    plain = first if isinstance(first, str) and HOLE not in first else None
    match name:
        case "encode" | "toString":
            return just(text)
        case "strip" | "lstrip" | "rstrip" | "trim" if plain or first is None:
            return just(getattr(text, "strip" if name == "trim" else name)(plain))
        case "lower" | "toLowerCase":
            return just(text.lower())
        case "split" if plain and HOLE not in text and len(arguments.positional) == 1:
            return list_of(map(just, text.split(plain)))
        case "join":
            return _separated(items(arguments.at(0)), just(text))
        case "format":
            return formatted(text, _PLACEHOLDER, arguments)
    return unknown()
