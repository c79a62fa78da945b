"""A JSON Schema from the answers' own types, following honcho_audit.records.plain."""

import ast
import inspect
from collections import abc
from dataclasses import fields, is_dataclass
from datetime import date, datetime
from enum import Enum
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from honcho_audit.answers.base import Answer
from honcho_audit.answers.explain import CatalogAnswer
from honcho_audit.answers.replay import ReplayAnswer
from honcho_audit.cli.commands import COMMANDS
from honcho_audit.present.formats.json import FORMAT_VERSION
from honcho_audit.records import Mark, mark_of
from honcho_audit.text import Quote

PLAIN = {
    **{kind: {"type": "string"} for kind in (str, Path, Quote)},
    bool: {"type": "boolean"},
    int: {"type": "integer"},
    float: {"type": "number"},
    NoneType: {"type": "null"},
    date: {"type": "string", "format": "date"},
    datetime: {"type": "string", "format": "date-time"},
    Any: {},
}


def answers_of(command):
    """Those in its module of answers. `check --list` and `recall --replay` add one each."""
    if command in ("demo", "init"):
        return []
    module = import_module(f"honcho_audit.answers.{command}")
    found = [kind for name, kind in vars(module).items() if name.endswith("Answer")]
    own = [
        kind for kind in found if kind.__module__ == module.__name__ and kind is not CatalogAnswer
    ]
    return own + {"check": [CatalogAnswer], "recall": [ReplayAnswer]}.get(command, [])


def descriptions(record):
    """The docstring under each field."""
    found = {}
    for kind in (kind for kind in record.__mro__ if is_dataclass(kind)):
        for field, note in pairwise(ast.parse(inspect.getsource(kind)).body[0].body):
            if isinstance(field, ast.AnnAssign) and isinstance(note, ast.Expr):
                found[field.target.id] = {"description": note.value.value}
    return found


def members(kind):
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def fixed_keys(kind):
    if get_origin(kind) is Literal:
        return list(get_args(kind))
    return [member.value for member in kind] if issubclass(kind, Enum) else None


class Schema:
    def __init__(self, closed):
        """A closed schema allows no other keys. The published one does, as later releases may."""
        self.definitions, self.closed = {}, closed

    def of(self, kind):
        origin, arguments = get_origin(kind), get_args(kind)
        if origin in (Union, UnionType):
            return {"anyOf": list(map(self.of, arguments))}
        if origin in (abc.Sequence, list):
            return {"type": "array", "items": self.of(arguments[0])}
        if origin in (abc.Mapping, dict):
            names = {"propertyNames": {"enum": keys}} if (keys := fixed_keys(arguments[0])) else {}
            return {"type": "object", "additionalProperties": self.of(arguments[1]), **names}
        if origin is Literal or (kind not in PLAIN and issubclass(kind, Enum)):
            return {"enum": fixed_keys(kind)}
        if kind in PLAIN:
            return PLAIN[kind]
        self.definitions[kind.__name__] = self.record(*self.keys(kind))
        return {"$ref": f"#/$defs/{kind.__name__}"}

    def record(self, properties, required):
        closed = {"additionalProperties": False} if self.closed else {}
        return {"type": "object", "properties": properties, "required": required, **closed}

    def keys(self, record):
        if hasattr(record, "_fields"):
            return dict.fromkeys(record._fields, PLAIN[str]), list(record._fields)
        properties, required, notes = {}, [], descriptions(record)
        for field in fields(record):
            mark, name = mark_of(field), field.name.removesuffix("_")
            kind = get_args(field.type)[0] if get_origin(field.type) is Annotated else field.type
            if mark is Mark.INLINE:
                inner, always = self.inlined(kind, field.type.__metadata__[1:])
                properties, required = properties | inner, required + always
            elif mark is Mark.IF_ANY:
                properties[name] = self.of(members(kind)[0]) | notes.get(field.name, {})
            elif mark is None:
                properties[name] = self.of(kind) | notes.get(field.name, {})
                required.append(name)
        return properties, required

    def inlined(self, kind, listed_keys):
        if get_origin(kind) is abc.Mapping:
            key, value = get_args(kind)
            return dict.fromkeys(
                listed_keys[0] if listed_keys else fixed_keys(key), self.of(value)
            ), []
        properties, required = self.keys(members(kind)[0])
        return properties, [] if NoneType in members(kind) else required

    def document(self):
        shared, always = self.keys(Answer)
        shared = {"format_version": {"const": FORMAT_VERSION}, "headline": PLAIN[str]} | shared
        documents = []
        for command in COMMANDS:
            for answer in answers_of(command):
                properties, required = self.keys(answer)
                own = {key: value for key, value in properties.items() if key not in shared}
                own = {"command": {"const": command}} | own
                own |= {"script": PLAIN[str]} if command == "plan" else {}
                own |= dict.fromkeys(shared, True) if self.closed else {}
                required = ["command", *(key for key in required if key not in always)]
                self.definitions[answer.__name__] = self.record(own, required)
                documents.append({"$ref": f"#/$defs/{answer.__name__}"})
        return {
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": "The JSON output of honcho-audit",
            "type": "object",
            "properties": shared,
            "required": ["format_version", "headline", *always],
            "anyOf": documents,
            "$defs": dict(sorted(self.definitions.items())),
        }
