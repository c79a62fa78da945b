"""Honcho's services in a Docker Compose file, and the settings that each is given."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

from ..errors import UsageError
from ..honcho.server_keys import is_honchos
from .files import read_env_file, read_text
from .server import ServerFile
from .server_setup import Service

_REFERENCE = re.compile(r"\$(?:(\$)|(\w+)|\{(\w+)(?::?([-?])([^}]*))?\})")
_RUNS_THE_DERIVER = re.compile(r"src[./]deriver")
_RUNS_THE_API = re.compile(r"src[./]main|docker/entrypoint")


def read_services(path: Path) -> list[Service]:
    try:
        document = yaml.safe_load(read_text(path))
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        # Its own text quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else str(path)
        raise UsageError(f"{place}: this is not valid YAML.", "Correct that line.") from None
    services = document.get("services") if isinstance(document, dict) else None
    if not isinstance(services, dict):
        return []
    beside = path.with_name(".env")
    variables = read_env_file(beside) if beside.is_file() else {}
    found = (_service(path, str(name), entry, variables) for name, entry in services.items())
    return [service for service in found if service]


def _service(path: Path, name: str, entry: Any, variables: Mapping[str, str]) -> Service | None:
    if not isinstance(entry, dict):
        return None
    environment = ServerFile.of_variables(path, dict(_environment(entry, variables)))
    started = " ".join(word for key in ("entrypoint", "command") for word in _texts(entry.get(key)))
    is_built_here = "build" in entry or "honcho" in " ".join(_texts(entry.get("image")))
    parts = set()
    if _RUNS_THE_DERIVER.search(started):
        parts.add("deriver")
    if _RUNS_THE_API.search(started):
        parts.add("api")
    if not parts and (is_built_here or any(map(is_honchos, environment.values))):
        parts = {part for part in ("api", "deriver") if part in name}
    if not parts:
        return None
    env_files = [path.parent / file for file in _texts(entry.get("env_file"), "path")]
    mounts = _texts(entry.get("volumes"), "target")
    return Service(
        name=name,
        parts=frozenset(parts),
        environment=environment,
        env_files=[ServerFile.read(file) for file in reversed(env_files) if file.is_file()],
        mounts_env_file=any(re.search(r"/app(?:/\.env)?/?(?::|$)", mount) for mount in mounts),
        on_host_network=entry.get("network_mode") == "host",
    )


def _texts(value: Any, key: str = "") -> list[str]:
    """Compose takes one text, a list of them, or a list of tables that have it under `key`."""
    items = value if isinstance(value, list) else [value]
    plain = (item.get(key) if isinstance(item, dict) else item for item in items)
    return [item for item in plain if isinstance(item, str)]


def _environment(entry: dict[str, Any], variables: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    given = entry.get("environment")
    if not isinstance(given, dict):
        pairs = (text.partition("=") for text in _texts(given))
        given = {name: value if equals else None for name, equals, value in pairs}

    def filled(reference: re.Match[str]) -> str:
        fallback = reference[5] if reference[4] == "-" else ""
        return reference[1] or variables.get((reference[2] or reference[3]).upper(), fallback)

    for name, value in given.items():
        if isinstance(value, str | int | float) and (text := _REFERENCE.sub(filled, str(value))):
            yield str(name), text
        elif value is None and name in variables:
            yield name, variables[name]
