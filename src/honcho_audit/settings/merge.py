"""Precedence: flag, environment, file, default."""

import os
from collections import ChainMap
from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta
from pathlib import Path
from typing import Any

from ..errors import UsageError, one_of
from ..files import STANDARD_INPUT, note_inputs
from ..honcho import Reader
from ..text import parse_duration, parse_moment
from .entries import expectation_from, ignore_from, named_if_absent, question_from, read_entries
from .model import DEFAULT_TIMEOUT, DemoSource, DumpSource, LiveSource, Settings, Source, is_dsn
from .server import ServerFile, first_value, read_thresholds
from .toml_file import DEFAULT_PATH, read_settings_file

DSN_VARIABLES = ("HONCHO_AUDIT_DSN", "HONCHO_DATABASE_URL", "DB_CONNECTION_URI")
_LIBPQ_VARIABLES = ("PGHOST", "PGHOSTADDR", "PGPORT", "PGDATABASE", "PGSERVICE")
_VARIABLES = {"schema": "DB_SCHEMA", "workspace": "HONCHO_WORKSPACE_ID"}
_AS_GIVEN = (
    "schema", "tenant", "show_sql", "workspace", "session", "peer", "reference", "baseline",
    "format", "include_text", "limit", "reveal", "full", "verbose", "review_file",
)  # fmt: skip
FAIL_LEVELS = ("error", "warning", "never")


def merge_settings(options: Mapping[str, Any]) -> Settings:
    flags = {k: v for k, v in options.items() if v is not None and v is not False and v != []}
    for name, value in flags.items():
        # An unset shell variable must not widen the scope or switch the database.
        if value == "":
            raise UsageError(f"{_flag(name)} is empty.", "Give it a value or leave it out.")
    path = flags.get("settings") or (DEFAULT_PATH if DEFAULT_PATH.is_file() else None)
    file = read_settings_file(path) if path else {}
    note_inputs(flags.get("dump"), file.get("dump"))
    flag_servers, file_servers = _server_files(flags), _server_files(file)
    own_thresholds = [ServerFile(path, file["honcho"])] if path and "honcho" in file else []
    environment = {key: os.environ[name] for key, name in _VARIABLES.items() if os.getenv(name)}
    values = ChainMap[str, Any](
        flags, _schema_in(flag_servers), environment, file, _schema_in(file_servers)
    )

    def moment(name: str) -> Any:
        text = values.get(name)
        if text is None or (name, text) == ("as_of", "latest"):
            return text
        return parse_moment(text, _flag(name), end_of_day=name == "until")

    def length(name: str) -> timedelta | None:
        return parse_duration(values[name], _flag(name)) if name in values else None

    if not 0 <= values.get("limit", 0) < 10**9:
        raise UsageError("--limit is out of range.", "Use 0 to list everything.")
    timeout = length("timeout")
    source = (
        _named_source(flags, flag_servers, "--dsn")
        or _variable_source()
        or _named_source(file, file_servers, str(path))
        or _libpq_source()
    )
    require_one_reader_of_stdin([source], values.get("logs", ()))
    return Settings(
        source=source,
        **{name: values[name] for name in _AS_GIVEN if name in values},
        timeout=DEFAULT_TIMEOUT if timeout is None else timeout,
        since=moment("since"),
        until=moment("until"),
        as_of=moment("as_of"),
        readers=tuple(map(Reader.parse, values.get("readers", ()))),
        clients_name_readers="readers" not in flags or "clients" in flags,
        log_names_readers="readers" not in flags or "logs" in flags,
        client_paths=tuple(values.get("clients", ())),
        log_paths=tuple(values.get("logs", ())),
        servers=(*flag_servers, *file_servers),
        questions=read_entries(file, "question", path, question_from),
        url=file.get("url"),
        also=tuple(map(_store_named, values.get("also", ()))),
        agents=tuple(values.get("agents", ())),
        thresholds=read_thresholds([*flag_servers, *own_thresholds, *file_servers]),
        only=_split(values.get("only", ())),
        skip=_split(values.get("skip", ())),
        max_latency=length("max_latency"),
        max_silence=length("max_silence"),
        ignores=read_entries(file, "ignore", path, ignore_from),
        expectations=named_if_absent(read_entries(file, "expect", path, expectation_from)),
        fail_on=one_of(values.get("fail_on", "error"), FAIL_LEVELS, "--fail-on"),
    )


def source_named(text: str, origin: str) -> Source:
    """A dump if such a file exists or the text is no connection string."""
    return LiveSource(text, origin) if is_dsn(text) else DumpSource(Path(text))


def _store_named(place: str | Path) -> Path | LiveSource:
    if place == "":
        raise UsageError("--also is empty.", "Give it a value or leave it out.")
    return LiveSource(place, "--also") if isinstance(place, str) and is_dsn(place) else Path(place)


def require_one_reader_of_stdin(sources: Iterable[Source | None], logs: Iterable[Path]) -> None:
    dumps = [source.path for source in sources if isinstance(source, DumpSource)]
    if STANDARD_INPUT in dumps and [*dumps, *logs].count(STANDARD_INPUT) > 1:
        raise UsageError("Standard input (-) is named twice.", "Give one of the two as a file.")


def _split(lists: Collection[str]) -> tuple[str, ...]:
    return tuple(name.strip() for names in lists for name in names.split(","))


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _server_files(values: Mapping[str, Any]) -> list[ServerFile]:
    keys = (key for key in ("env_file", "honcho_config") if key in values)
    return [ServerFile.read(values[key], is_toml=key == "honcho_config") for key in keys]


def _schema_in(servers: list[ServerFile]) -> dict[str, Any]:
    schema = first_value(servers, "DB_SCHEMA")
    return {"schema": schema} if schema else {}


def _named_source(
    values: Mapping[str, Any], servers: list[ServerFile], origin: str
) -> Source | None:
    given = [name for name in ("dsn", "dump", "demo") if name in values]
    if len(given) > 1:
        raise UsageError(f"{' and '.join(map(_flag, given))} are two sources.", "Give only one.")
    if "dsn" in values:
        return LiveSource(values["dsn"], origin)
    if given:
        return DumpSource(values["dump"]) if "dump" in values else DemoSource()
    return source_in(servers)


def source_in(servers: Iterable[ServerFile]) -> Source | None:
    for server in servers:
        for name in DSN_VARIABLES:
            if name in server.values:
                return LiveSource(str(server.values[name]), str(server.path))
    return None


def _variable_source() -> Source | None:
    return next((LiveSource(os.environ[n], n) for n in DSN_VARIABLES if os.getenv(n)), None)


def _libpq_source() -> Source | None:
    return LiveSource("", "the PG* variables") if any(map(os.getenv, _LIBPQ_VARIABLES)) else None
