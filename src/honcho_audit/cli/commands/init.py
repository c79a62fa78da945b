from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from ...analysis import Audit, rooms_of
from ...answers.init import InitAnswer, init_answer
from ...errors import UsageError
from ...files import check_writable, write_file
from ...present.screens.init import next_step, settings_text
from ...settings.files import read_env_file
from ...settings.merge import merge_settings
from ...settings.toml_file import DEFAULT_PATH
from ...sources.clients.loading import load_clients, usual_places
from ...text import mask, visible
from ..command import START, command
from ..options import CONNECTION, PEERS, SCOPE, SOURCE
from ..output import write_stderr, write_stdout
from ..run import Run

ENV_FILE = Path(".env")


@command(START, "audit init --demo", shared=SOURCE + CONNECTION + SCOPE + PEERS)
def init(
    run: Run,
    path: Annotated[
        Path, Option("-o", "--output", metavar="FILE", help="Where to write; - prints it.")
    ] = DEFAULT_PATH,
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
) -> int:
    """Write a commented honcho-audit.toml from the database and the clients on this machine."""
    to_file = path != Path("-")
    if to_file and path.exists() and not force:
        raise UsageError(f"{path} already exists.", "Use -o for another file, or --force.")
    if not run.flags["env_file"] and _is_honchos(ENV_FILE):
        _adopt_env_file(run)
    files = {key: run.flags[key] for key in ("env_file", "honcho_config") if run.flags[key]}
    with run.database() as database:
        # To replace the settings in this folder is what --force is for.
        if path.resolve() != DEFAULT_PATH.resolve() or run.flags["settings"]:
            check_writable(path)
        answer = run.policy.apply(run.answer(database, partial(_with_clients, run)))
    text = settings_text(answer, run.settings, path.parent, files)
    if to_file:
        write_file(path, text)
    for problem in (*run.client_problems, *run.warnings):
        write_stderr(visible(mask(f"warning: {problem}")))
    write_stdout(visible(mask(f"Wrote {path}. {next_step(answer)}")) + "\n" if to_file else text)
    return 0


def _is_honchos(env_file: Path) -> bool:
    """Another program's .env may lie here just as well."""
    with suppress(UsageError):
        names = read_env_file(env_file) if env_file.is_file() else {}
        return any(
            name.startswith(("DB_CONNECTION_URI", "DERIVER_", "DIALECTIC_")) for name in names
        )
    return False


def _adopt_env_file(run: Run) -> None:
    """As a file that nobody named, it gives the connection only if nothing else does."""
    source = merge_settings(run.flags).source
    run.flags["env_file"] = ENV_FILE
    if source:
        run.settings = replace(run.settings, source=source)


def _with_clients(run: Run, audit: Audit) -> InitAnswer:
    if not run.settings.client_paths:
        _adopt_clients(run, set(rooms_of(audit).by_workspace))
    return init_answer(replace(audit, settings=run.settings))


def _adopt_clients(run: Run, workspaces: set[str]) -> None:
    """Takes the files in the usual places that have a client of this database."""
    paths: list[Path] = []
    for place in dict.fromkeys(usual_places()):
        loaded = load_clients([place])
        run.warnings += [f"Left out: {problem}" for problem in loaded.problems]
        ours = (c for c in loaded.clients if c.workspace is None or c.workspace in workspaces)
        paths += [place] if not loaded.problems and any(c.reads for c in ours) else ()
    clients = run.read_clients(paths, named=False)
    run.settings = replace(run.settings, client_paths=tuple(paths), clients=clients)
