"""The repeated tables of honcho-audit.toml."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from ..errors import UsageError, one_of
from ..honcho import LEVELS, Reader
from ..text import Needle, parse_day, parse_duration
from .model import Expectation, Ignore, Question

Entry = TypeVar("Entry")

MOST_REPEATS = 100
LONGEST_QUESTION = 10_000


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
    return Ignore(**table, names=frozenset(re.split(", | and ", table.get("subject", "*"))))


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


def named_if_absent(facts: Sequence[Expectation]) -> tuple[Expectation, ...]:
    """Text that must be forgotten does not belong in a report, so the fact goes by its number."""
    return tuple(
        replace(fact, name=f"expect[{number}]") if fact.absent and not fact.name else fact
        for number, fact in enumerate(facts, 1)
    )


def question_options(table: dict[str, Any]) -> dict[str, Any]:
    """The keys that flags can set for a whole suite."""
    options: dict[str, Any] = {}
    if "levels" in table:
        names = [name.strip() for names in table["levels"] for name in names.split(",")]
        options["levels"] = tuple(dict.fromkeys(one_of(name, LEVELS, "level") for name in names))
    if "deadline" in table:
        options["deadline"] = parse_duration(table["deadline"], "deadline")
    if "repeat" in table:
        options["repeat"] = table["repeat"]
        if not 1 <= table["repeat"] <= MOST_REPEATS:
            raise UsageError(f"repeat must be from 1 to {MOST_REPEATS}.", "Each one costs tokens.")
    return options


def question_from(table: dict[str, Any]) -> Question:
    _require(table, "ask")
    if len(table["ask"]) > LONGEST_QUESTION:
        raise UsageError(f"Honcho takes up to {LONGEST_QUESTION:,} characters.", "Ask in fewer.")
    reader, reject = _reader_in(table), table.get("reject")
    return Question(
        table["ask"],
        Needle.of(table["expect"]).terms if "expect" in table else (),
        Needle.of(reject).terms if reject else (),
        reader.workspace if reader else table.get("workspace"),
        reader,
        **question_options(table),
    )
