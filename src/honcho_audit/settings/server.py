"""Honcho's own configuration: its .env and its config.toml."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace
from pathlib import Path
from typing import Any

from ..errors import UsageError
from ..honcho import LEVELS, VARIABLES, Thresholds, as_flag
from ..honcho.server_keys import DEFAULT_MODEL, SECTIONS
from ..records import Record
from .file_kinds import server_file_kind, stray_lines
from .files import read_text, toml_in, variables_in

_SECTION = re.compile(f"^({'|'.join(SECTIONS)})__")
_TOOL_ITERATIONS = dict(zip(LEVELS, (1, 5, 2, 4, 10), strict=True))


class ServerFile(Record):
    """Keys are spelt as Honcho's variables, whichever format the file has."""

    path: Path
    values: Mapping[str, object] = field(repr=False)
    is_toml: bool = False
    skipped_lines: tuple[int, ...] = ()
    """Those of a .env that are not NAME=value."""

    @classmethod
    def read(cls, path: Path, *, is_toml: bool = False) -> "ServerFile":
        text = read_text(path)
        kind = server_file_kind(path, text)
        if kind == "compose":
            raise UsageError(
                f"{path} is a Compose file, not Honcho's .env or config.toml.",
                "Name the service's env_file. `audit clients FILE` and `audit why --from FILE` "
                "read a Compose file.",
            )
        if kind == "toml" or (is_toml and kind != "env"):
            return cls(path, dict(_as_variables(toml_in(path, text))), is_toml=True)
        stray, values = stray_lines(text)
        if len(stray) > values:
            raise UsageError(
                f"{path}, line {stray[0]}: this is not NAME=value, nor is most of the file.",
                "Check that it is Honcho's .env.",
            )
        return replace(cls.of_variables(path, variables_in(text)), skipped_lines=tuple(stray))

    @classmethod
    def of_variables(cls, path: Path, variables: Mapping[str, str]) -> "ServerFile":
        # Honcho also takes two underscores after a section's name.
        named = {_SECTION.sub(r"\1_", name.upper()): value for name, value in variables.items()}
        return cls(path, named)


def _as_variables(document: dict[str, Any]) -> Iterator[tuple[str, object]]:
    """A key under a heading that Honcho lacks keeps that heading, in brackets."""
    for heading, table in document.items():
        if not isinstance(table, dict):
            yield f"[]{heading.upper()}", table
        elif heading == "app":
            yield from _flatten(table, "")
        elif heading.islower() and heading.upper() in SECTIONS:
            yield from _flatten(table, f"{heading.upper()}_")
        else:
            yield from _flatten(table, f"[{heading.upper()}]_")


def _flatten(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key.upper()}__")
        else:
            yield prefix + key.upper(), value


def first_value(files: Sequence[ServerFile], name: str) -> str | None:
    return next((str(file.values[name]) for file in files if name in file.values), None)


def read_thresholds(files: list[ServerFile]) -> Thresholds:
    """The first file that sets a threshold wins."""
    values: dict[str, Any] = {}
    origins: dict[str, str] = {}
    for name, variables in VARIABLES.items():
        for file in files:
            variable = next((v for v in (*variables, name) if v in file.values), None)
            if variable:
                values[name] = _typed(name, file.values[variable], f"{file.path}: {variable}")
                origins[name] = file.path.name
                break
    return Thresholds(**values, origins=origins).lenient()


def _typed(name: str, value: object, place: str) -> bool | int:
    if isinstance(getattr(Thresholds, name), bool):
        if (flag := as_flag(value)) is None:
            raise UsageError(f"{place} is not a boolean.", "Write true or false.")
        return flag
    digits = str(value).replace("_", "")
    if not (digits.isdecimal() and len(digits) < 10):
        raise UsageError(f"{place} is not a whole number.", "Write digits only.")
    return int(digits)


class Level(Record):
    level: str
    assumed: list[str]
    """Which of the rest are Honcho's defaults."""
    model: str | int
    tool_iterations: str | int
    output_tokens: str | int


def reasoning_levels(files: list[ServerFile]) -> list[Level]:
    # Honcho lets .env override config.toml.
    files = sorted(files, key=lambda file: file.is_toml)
    levels = []
    for level, iterations in _TOOL_ITERATIONS.items():
        prefix = f"DIALECTIC_LEVELS__{level.upper()}__"
        shared_cap = (
            None if level == "minimal" else first_value(files, "DIALECTIC_MAX_OUTPUT_TOKENS")
        )
        given = {
            "model": first_value(files, f"{prefix}MODEL_CONFIG__MODEL"),
            "tool_iterations": first_value(files, f"{prefix}MAX_TOOL_ITERATIONS"),
            "output_tokens": first_value(files, f"{prefix}MAX_OUTPUT_TOKENS") or shared_cap,
        }
        defaults = (DEFAULT_MODEL, iterations, 250 if level == "minimal" else 8192)
        values: dict[str, Any] = {
            key: default if value is None else int(value) if value.isdecimal() else value
            for (key, value), default in zip(given.items(), defaults, strict=True)
        }
        levels.append(Level(level, [key for key in given if given[key] is None], **values))
    return levels
