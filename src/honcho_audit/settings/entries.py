"""The repeated tables of honcho-audit.toml."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from honcho_audit.errors import UsageError
from honcho_audit.honcho.drawer import Reader
from honcho_audit.settings.model import Expectation, Ignore
from honcho_audit.text.matching import Needle
from honcho_audit.text.times import parse_day, parse_duration

Entry = TypeVar("Entry")


def read_entries(
    file: dict[str, Any], name: str, path: Path | None, build: Callable[[dict[str, Any]], Entry]
) -> tuple[Entry, ...]:
    entries = []
    for number, table in enumerate(file.get(name, ()), 1):
        try:
            entries.append(build(table))
        except UsageError as error:
            raise UsageError(f"{path}: {name}[{number}]: {error.cause}", error.remedy) from None
    return tuple(entries)


def _require(table: dict[str, Any], *keys: str) -> None:
    for key in keys:
        if not str(table.get(key, "")).strip():
            raise UsageError(f"{key} is missing or empty.", f"Add {key} to that entry.")


def ignore_from(table: dict[str, Any]) -> Ignore:
    _require(table, "check", "reason")
    if "expires" in table:
        table = table | {"expires": parse_day(table["expires"], "expires")}
    return Ignore(**table)


def _reader_in(table: dict[str, Any]) -> Reader | None:
    if "reader" not in table:
        return None
    reader = Reader.parse(table["reader"])
    workspace = table.get("workspace", reader.workspace)
    if reader.workspace not in (None, workspace):
        raise UsageError("reader and workspace name different workspaces.", "Correct one.")
    return replace(reader, workspace=workspace)


def expectation_from(table: dict[str, Any]) -> Expectation:
    _require(table, "text")
    Needle.of([table["text"]])
    parsed: dict[str, Any] = {"reader": _reader_in(table)}
    if parsed["reader"]:
        parsed["workspace"] = parsed["reader"].workspace
    if "max_latency" in table:
        if table.get("absent"):
            raise UsageError("An absent fact has no latency.", "Remove max_latency.")
        parsed["max_latency"] = parse_duration(table["max_latency"], "max_latency")
    return Expectation(**table | parsed)
