"""One field of a request, whether that is an object, JSON text or a query string."""

import re
from collections.abc import Iterable

from ..values import (
    ABSENT,
    HOLE,
    NOTHING,
    REST,
    Atom,
    Container,
    Unknown,
    Value,
    atoms,
    each,
    either,
    just,
    paired,
    unknown,
)

JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[\w$]+|\S', re.DOTALL)
# Where HTTP libraries take a body or a query, and where Honcho takes filters.
_CARRIERS = (
    "json",
    "data",
    "body",
    "content",
    "params",
    "searchParams",
    "qs",
    "filters",
    "payload",
    "form",
)
_DEEPEST = 6


def field_of(sources: Iterable[Value], *keys: str, depth: int = 0) -> Value:
    """None where it is surely not sent."""

    def better(one: Atom, other: Atom) -> Atom:
        if isinstance(one, Unknown) and other is not None:
            return other if one.outside or not isinstance(other, Unknown) else one
        return other if one is None else one

    found = NOTHING
    for source in sources:
        found = paired(found, each(source, lambda atom: _field(atom, keys, depth)), better)
    return found


def _field(atom: Atom, keys: tuple[str, ...], depth: int) -> Value:
    if isinstance(atom, str):
        return either(*map(just, _in_text(atom, keys)))
    if isinstance(atom, Unknown):
        return just(atom)
    if not isinstance(atom, Container):
        return NOTHING
    if atom.kind not in ("object", "query") or depth > _DEEPEST:
        return unknown()
    inner = [atom.fields[key] for key in (*_CARRIERS, REST) if key in atom.fields]
    nested = field_of(inner, *keys, depth=depth + 1)

    def stated(held: Atom) -> Value:
        if isinstance(held, Unknown):  # Not `outside` any more: the field itself is sent.
            return unknown()
        return nested if held is ABSENT else NOTHING if held == "" else just(held)

    return each(next((atom.fields[k] for k in keys if k in atom.fields), just(ABSENT)), stated)


def _in_text(text: str, keys: tuple[str, ...]) -> list[Atom]:
    """By tokens, since JSON with holes cannot be parsed. A hole outside a value may be the key."""
    if not text.lstrip().startswith(("{", "[")):
        pairs = [part.partition("=") for part in re.split("[&?]", text)]
        stated: list[Atom] = [value or None for key, _, value in pairs if key in keys]
        return stated or [Unknown("") if any(HOLE in key for key, _, _ in pairs) else None]
    tokens = ["", *JSON_TOKEN.findall(text), "", "", ""]
    found: list[Atom] = []
    within: list[str] = []
    for index, token in enumerate(tokens[:-3]):
        before, (after, value, end) = tokens[index - 1], tokens[index + 1 : index + 4]
        if token in ("{", "["):
            within.append(tokens[index - 2].strip('"') if before == ":" else "")
        elif token in ("}", "]"):
            del within[-1:]
        elif "metadata" in within:
            continue
        elif token.strip('"') in keys and after == ":":
            is_plain = end in (",", "}") and (value[:1] == '"' or value == "null")
            name = None if value == "null" else value[1:-1] or None
            found.append(name if is_plain else Unknown(""))
        elif HOLE in token and (after == ":" or (token == HOLE and before != ":")):
            found.append(Unknown(""))
    return found or [None]


def authors_in(value: Value, depth: int = 0) -> list[Atom]:
    """Every `peer_id`, however deep."""
    found: list[Atom] = []
    for atom in atoms(value):
        if isinstance(atom, str):
            found += _in_text(atom, ("peer_id", "peer_name"))
        elif isinstance(atom, Unknown):
            found.append(atom)
        elif isinstance(atom, Container) and depth <= _DEEPEST:
            for key, held in atom.fields.items():
                if key in ("peer_id", "peerId", "peer_name"):
                    found += atoms(held)
                elif atom.kind == "list" or key in ("json", "data", "body", "messages", REST):
                    found += authors_in(held, depth + 1)
    return [atom for atom in found if atom is not None and atom is not ABSENT]
