"""The server's own files, among the paths that `audit clients` is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import UsageError
from ..honcho.server_keys import is_read, last_release_that_read, probably_meant
from ..settings.file_kinds import ServerFileKind, server_file_kind
from ..settings.files import read_text
from ..settings.server import ServerFile
from ..settings.server_setup import Service
from .clients.loading import client_files_in

_IN_HONCHOS_FOLDER = (
    ".env", "config.toml", "compose.yaml", "compose.yml", "docker-compose.yaml",
    "docker-compose.yml",
)  # fmt: skip


@dataclass
class NamedServer:
    files: list[ServerFile] = field(default_factory=list)
    services: list[Service] = field(default_factory=list)
    other_paths: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def named_server(paths: Sequence[Path]) -> NamedServer:
    named, compose_files = NamedServer(), []
    for path in (file for given in paths for file in _in_honchos_folder(given) or [given]):
        match _kind_of(path):
            case None:
                named.other_paths.append(path)
            case "compose":
                compose_files.append(path)
            case _:
                _add_file(named, ServerFile.read(path))
    if compose_files:
        from ..settings.compose import read_services

        named.services = read_services(_with_override(compose_files))
        if not named.services:
            named.problems.append(
                f"{compose_files[0]} is a Compose file in which no service runs Honcho."
            )
    return named


def _in_honchos_folder(path: Path) -> list[Path]:
    """Nothing for a client's folder, which may have a .env too."""
    if not path.is_dir() or client_files_in(path):
        return []
    return [path / name for name in _IN_HONCHOS_FOLDER if (path / name).is_file()]


def _kind_of(path: Path) -> ServerFileKind | None:
    """A file that cannot be read goes by its name. Its reader then says what is wrong."""
    try:
        # A pipe can be read only once.
        return server_file_kind(path, read_text(path) if path.is_file() else "")
    except UsageError:
        return server_file_kind(path, "")


def _add_file(named: NamedServer, file: ServerFile) -> None:
    if any(is_read(k) or last_release_that_read(k) or probably_meant(k) for k in file.values):
        named.files.append(file)
    else:
        named.problems.append(
            f"{file.path} has none of the settings of Honcho's server. Check that it is the file "
            "you meant."
        )


def _with_override(paths: list[Path]) -> list[Path]:
    """Compose adds the override beside a file that has the usual name."""
    first = paths[0]
    override = first.with_name(f"{first.stem}.override{first.suffix}")
    is_usual = first.stem in ("compose", "docker-compose") and len(paths) == 1
    return [first, override] if is_usual and override.is_file() else paths
