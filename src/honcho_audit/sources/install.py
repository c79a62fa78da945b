"""The files of an install, told apart by what they hold."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ..errors import UsageError
from ..files import STANDARD_INPUT, expanded
from ..honcho.server_keys import is_honchos
from ..records import Record, grouped
from ..settings.files import read_text
from ..settings.server import ServerFile, read_thresholds
from ..settings.server_setup import Service
from ..states import MemoryStage
from .log.entries import is_honchos_log
from .log.traces import is_a_traces_file

MOST_FILES = 100_000
_NOT_IN_USE = re.compile(r"(?i)[._-](?:example|template|sample|dist|bak|old|orig|lock)(?:\.|$)|~$")
_NOT_WALKED = {".git", "node_modules", "__pycache__", ".venv", "venv", "marketplaces"}
_CLIENT_NAMES = ("honcho.json", "openclaw.json", "hooks.json")
_TRANSCRIPT_SUFFIXES = (".jsonl", ".db", ".sqlite", ".sqlite3")
_SCRIPT_SUFFIXES = (".sh", ".bash", ".py", ".js", ".mjs", ".ts")
_LOG_NAME = re.compile(r"(?i)log|\.(?:txt|out|err|gz)$")
_NAMED_AS_OURS = re.compile(r"(?i)honcho|deriver|^api\b")
_ASSIGNMENT = re.compile(r"(?m)^(?:export +)?[A-Za-z]\w*=")
_HEADING = re.compile(r"(?m)^\[+[a-z_.]+\]")
_LIST_OR_JSON_LINES = re.compile(r"\s*(?:\[|\{.*\}\s*\n\{)")
_USUAL_COMPOSE = re.compile(r"(?:docker-)?compose(?:\.override)?\.ya?ml")
_IN_THE_FOLDER = (".env", "config.toml", "*compose*.y*ml", "*.log", "*trace*.jsonl")


class UnreadFile(Record):
    path: Path
    problem: str
    stages: tuple[MemoryStage, ...]
    """Those that it would have told about."""


LOG_STAGES = tuple(stage for stage in MemoryStage if stage is not MemoryStage.SETTINGS)


@dataclass
class Install:
    servers: list[ServerFile] = field(default_factory=list)
    services: list[Service] = field(default_factory=list)
    compose_files: list[Path] = field(default_factory=list)
    logs: list[Path] = field(default_factory=list)
    traces: list[Path] = field(default_factory=list)
    client_logs: list[Path] = field(default_factory=list)
    clients: list[Path] = field(default_factory=list)
    scripts: list[Path] = field(default_factory=list)
    """Those that no settings may start. One that is not named counts only without any client."""
    transcripts: list[Path] = field(default_factory=list)
    unread: list[UnreadFile] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    """Why some files or folders, which need not matter, were left out."""


def install_at(paths: Iterable[Path]) -> Install:
    install = Install()
    for given in dict.fromkeys(paths):
        if given == STANDARD_INPUT:
            install.logs.append(given)
        elif not os.path.lexists(given):
            raise UsageError(f"There is no {given}.", "Check the path after --from.")
        elif not given.is_dir():
            _sort(given, install, is_named=True)
        else:
            files = list(islice(_files_under(given, install), MOST_FILES + 1))
            if len(files) > MOST_FILES:
                raise UsageError(
                    f"{given} holds over {MOST_FILES:,} files.",
                    "Name Honcho's folder and each client's, with a --from for each.",
                )
            for file in files:
                _sort(file, install, is_named=False)
    return _finish(install)


def install_here() -> Install:
    """The server's files in the current folder."""
    install = Install()
    for file in (file for pattern in _IN_THE_FOLDER for file in sorted(Path().glob(pattern))):
        _sort(file, install, is_named=False)
    return _finish(install)


def usual_transcripts(client_kind: str, client_file: Path) -> list[Path]:
    home = expanded("~")
    places = {
        "claude-honcho": Path(os.getenv("CLAUDE_CONFIG_DIR") or home / ".claude") / "projects",
        "codex": Path(os.getenv("CODEX_HOME") or home / ".codex") / "sessions",
        "hermes": client_file.with_name("state.db"),
        "openclaw": client_file.with_name("agents"),
        "opencode": home / ".local/share/opencode/opencode.db",
    }
    place = places.get("claude-honcho" if client_kind == "hook" else client_kind)
    return [place] if place and place.exists() else []


def _files_under(root: Path, install: Install) -> Iterator[Path]:
    def failed(error: OSError) -> None:
        problem = f"Cannot read {error.filename}: {error.strerror}."
        if Path(error.filename) == root:
            install.unread.append(UnreadFile(root, problem, (MemoryStage.SETTINGS,)))
        else:
            # Such as the data folder of Postgres, which only its own user may open.
            install.passed_over.append(problem)

    for name, folders, files in os.walk(root, onerror=failed):
        # Honcho's own checkout is full of other people's settings, as examples and tests.
        is_checkout = Path(name, "src", "deriver").is_dir()
        wanted = (f for f in folders if f not in _NOT_WALKED and ("log" in f or not is_checkout))
        folders[:] = sorted(wanted)
        yield from (Path(name, file) for file in sorted(files))


def _sort(path: Path, install: Install, *, is_named: bool) -> None:
    if not is_named and (_NOT_IN_USE.search(path.name) or not path.is_file()):
        return
    suffix = path.suffix.lower()
    is_a_log_by_name = suffix not in (".json", ".toml", ".yml", ".yaml") and bool(
        _LOG_NAME.search(path.name)
    )
    stages = LOG_STAGES if is_a_log_by_name else (MemoryStage.SETTINGS,)
    try:
        if (suffix in (".jsonl", ".json") or is_a_log_by_name or is_named) and _has_traces(path):
            install.traces.append(path)
        elif suffix in _TRANSCRIPT_SUFFIXES:
            install.transcripts.append(path)
        elif suffix in _SCRIPT_SUFFIXES:
            (install.clients if is_named else install.scripts).append(path)
        elif not path.is_file() or ((is_a_log_by_name or is_named) and is_honchos_log(path)):
            # A pipe can be read only once, and is taken for a log.
            install.logs.append(path)
        elif is_a_log_by_name and _NAMED_AS_OURS.search(path.name) and not _is_empty(path):
            install.logs.append(path)
        elif suffix == ".log" and (not is_named or path.parent.name == "logs"):
            install.client_logs.append(path)
        elif not _sort_settings(path, install, is_named=is_named) and is_named:
            raise UsageError(
                f"{path} is not Honcho's log or settings, a client's settings or a transcript.",
                "Check the path.",
            )
    except UsageError as error:
        if is_named or _is_ours_by_name(path):
            problem = str(error)
            if path.name == "config.toml" and "not valid TOML" in problem:
                problem += (
                    " If this is Honcho's, Honcho ignores the whole file and runs on its defaults, "
                    "so nothing that you set there applies."
                )
            install.unread.append(UnreadFile(path, problem, stages))


def _has_traces(path: Path) -> bool:
    """What cannot be read is named by the reader of its other kind."""
    with suppress(UsageError):
        return is_a_traces_file(path)
    return False


def _is_empty(path: Path) -> bool:
    return not path.stat().st_size


def _is_ours_by_name(path: Path) -> bool:
    name = path.name
    is_a_server_file = name in (".env", "config.toml") or "compose" in name
    return is_a_server_file or name in _CLIENT_NAMES or bool(_NAMED_AS_OURS.search(name))


def _sort_settings(path: Path, install: Install, *, is_named: bool) -> bool:
    suffix = path.suffix.lower()
    is_env = suffix == ".env" or path.name.startswith(".env")
    if not (is_named or is_env or suffix in (".json", ".json5", ".toml", ".yml", ".yaml")):
        return False
    text = read_text(path)
    if text.lstrip().startswith("{") or suffix in (".json", ".json5"):
        is_a_client = "honcho" in f"{path.parent.name} {text}".lower() or '"hosts"' in text
        is_a_client = is_a_client and not _LIST_OR_JSON_LINES.match(text)
        if is_named or is_a_client or path.name in (*_CLIENT_NAMES, "settings.json"):
            install.clients.append(path)
        return True
    if suffix in (".yml", ".yaml") or re.search("(?m)^services:", text):
        is_compose = bool(re.search("(?m)^services:", text))
        if is_compose:
            install.compose_files.append(path)
        return is_compose
    is_toml = suffix == ".toml" or bool(_HEADING.search(text))
    if not (is_toml or _ASSIGNMENT.search(text)):
        return False
    server = ServerFile.read(path, is_toml=is_toml)
    if not any(is_honchos(key.replace("[", "").replace("]", "")) for key in server.values):
        return False
    read_thresholds([server])
    install.servers.append(server)
    return True


def _add_services(install: Install) -> None:
    """Of several files, Compose reads the one with a usual name, and then its override."""
    files = install.compose_files
    usual = [path for path in files if _USUAL_COMPOSE.fullmatch(path.name)]
    for folder in dict.fromkeys(path.parent for path in sorted(files, key=_depth)):
        from ..settings.compose import read_services

        here = [path for path in usual if path.parent == folder]
        here = here or [path for path in files if path.parent == folder][:1]
        here.sort(key=lambda path: "override" in path.name)
        try:
            services = read_services(here)
            read_thresholds([file for s in services for file in (s.environment, *s.env_files)])
        except UsageError as error:
            install.unread.append(UnreadFile(here[-1], str(error), (MemoryStage.SETTINGS,)))
        else:
            install.services = install.services or services


def _depth(path: Path) -> int:
    return len(path.absolute().parts)


def _finish(install: Install) -> Install:
    """A copy of a server's file in a deeper folder is an old one."""
    by_name = grouped(install.servers, lambda file: file.path.name).values()
    install.servers = []
    for same in by_name:
        used = min(same, key=lambda file: _depth(file.path))
        install.servers.append(used)
        install.passed_over += [
            f"{file.path} was not read, since {used.path} was."
            for file in same
            if not file.path.resolve().is_relative_to(used.path.resolve().parent)
        ]
    _add_services(install)
    return install
