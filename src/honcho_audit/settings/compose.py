"""Honcho's services in a Docker Compose file, and the settings that each is given."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from ..errors import UsageError
from ..honcho.server_keys import is_honchos
from .files import read_env_file, read_text
from .server import ServerFile
from .server_setup import Service

# As in ${A:-${B:-${C}}}.
_OPERAND = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*"
_REFERENCE = re.compile(
    r"\$(?:(?P<dollar>\$)|(?P<bare>\w+)"
    rf"|\{{(?P<braced>\w+)(?::?(?P<operator>[-+?])(?P<operand>{_OPERAND}))?\}})"
)
_IMAGE = re.compile(r"(?:.*/)?honcho(?:[:@][^/]*)?")
_RUNS_THE_DERIVER = re.compile(r"src[./]deriver")
_RUNS_THE_API = re.compile(r"src[./]main|docker/entrypoint")


class _Loader(yaml.SafeLoader):
    """Compose has tags of its own, such as !reset and !override."""


def _untagged(loader: yaml.SafeLoader, _: str, node: yaml.Node) -> object:
    if isinstance(node, yaml.SequenceNode):
        return loader.construct_sequence(node, deep=True)
    if isinstance(node, yaml.MappingNode):
        return loader.construct_mapping(node, deep=True)
    return node.value


_Loader.add_multi_constructor("!", _untagged)


def read_services(paths: Sequence[Path]) -> list[Service]:
    """Each file adds to those before it, as an override does."""
    beside = paths[0].with_name(".env")
    variables = read_env_file(beside) if beside.is_file() else {}
    merged: dict[str, dict[str, Any]] = {}
    for path in paths:
        for name, entry in _entries(path).items():
            earlier = merged.get(name, {})
            merged[name] = earlier | entry
            merged[name]["environment"] = earlier.get("environment", {}) | dict(
                _environment(entry, variables)
            )
            for key, inner in (("env_file", "path"), ("volumes", "target")):
                merged[name][key] = earlier.get(key, []) + _texts(entry.get(key), inner)
    found = (_service(paths[0], name, entry) for name, entry in merged.items())
    return [service for service in found if service]


def _entries(path: Path) -> dict[str, dict[str, Any]]:
    try:
        document = yaml.load(read_text(path), _Loader)
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        # Its own text quotes the line, which may hold a key.
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else str(path)
        raise UsageError(f"{place}: this is not valid YAML.", "Correct that line.") from None
    services = document.get("services") if isinstance(document, dict) else None
    entries = services.items() if isinstance(services, dict) else ()
    return {str(name): entry for name, entry in entries if isinstance(entry, dict)}


def _service(path: Path, name: str, entry: dict[str, Any]) -> Service | None:
    environment = ServerFile.of_variables(path, entry["environment"])
    started = " ".join(word for key in ("entrypoint", "command") for word in _texts(entry.get(key)))
    is_built_here = "build" in entry or "honcho" in " ".join(_texts(entry.get("image")))
    parts = set()
    if _RUNS_THE_DERIVER.search(started):
        parts.add("deriver")
    if _RUNS_THE_API.search(started):
        parts.add("api")
    if not parts and (is_built_here or any(map(is_honchos, environment.values))):
        parts = {part for part in ("api", "deriver") if part in name}
    if not (parts or started) and _is_honchos_image(name, entry):
        parts = {"api"}
    if not parts:
        return None
    env_files = [path.parent / file for file in entry["env_file"]]
    mounts = entry["volumes"]
    return Service(
        name=name,
        parts=frozenset(parts),
        environment=environment,
        env_files=[ServerFile.read(file) for file in reversed(env_files) if file.is_file()],
        mounts_env_file=any(re.search(r"/app(?:/\.env)?/?(?::|$)", mount) for mount in mounts),
        on_host_network=entry.get("network_mode") == "host",
        missing_env_files=[file for file in env_files if not file.is_file()],
    )


def _is_honchos_image(name: str, entry: dict[str, Any]) -> bool:
    """It starts the API unless it is told otherwise."""
    if "build" in entry and (name == "honcho" or "DB_CONNECTION_URI" in entry["environment"]):
        return True
    return any(_IMAGE.fullmatch(image) for image in _texts(entry.get("image")))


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
    for name, value in given.items():
        if isinstance(value, str | int | float) and (text := _filled(str(value), variables)):
            yield str(name), text
        elif value is None and name in variables:
            yield name, variables[name]


def _filled(text: str, variables: Mapping[str, str]) -> str:
    def value_of(reference: re.Match[str]) -> str:
        if reference["dollar"]:
            return "$"
        value = variables.get((reference["bare"] or reference["braced"]).upper(), "")
        if reference["operator"] == ("+" if value else "-"):
            return _filled(reference["operand"], variables)
        return value

    return _REFERENCE.sub(value_of, text)
