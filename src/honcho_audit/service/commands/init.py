from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...analysis import Audit, session_groups_of
from ...answers.init import InitAnswer, init_answer
from ...checks.catalog import checks_of, needs_of
from ...errors import UsageError
from ...files import check_writable, write_file
from ...honcho.server_keys import is_honchos
from ...present.screens.init import printed_screen, settings_text, written_screen
from ...present.sentences import gaps
from ...settings.files import read_env_file
from ...settings.merge import merge_settings
from ...settings.toml_file import DEFAULT_PATH
from ...sources.clients.loading import load_clients, usual_places
from ..job import Draft, Job

ENV_FILE = Path(".env")


def init(job: Job, path: Path = DEFAULT_PATH, force: bool = False) -> Draft[InitAnswer]:
    to_file = path != Path("-")
    if to_file and path.exists() and not force:
        raise UsageError(f"{path} already exists.", "Use -o for another file, or --force.")
    if not job.options.get("env_file") and _is_honchos(ENV_FILE):
        _adopt_env_file(job)
    job.settings = replace(job.settings, format=None)
    job.files.configured_format = None
    with job.database(needs_of(checks_of("check"))) as database:
        # To replace the settings in this folder is what --force is for.
        if path.resolve() != DEFAULT_PATH.resolve() or job.options.get("settings"):
            check_writable(path)
        answer = job.answer(database, partial(_with_clients, job))
    # The settings are a suggestion, which a client's unreadable file does not spoil.
    job.warnings += job.client_problems
    job.client_problems = []
    keys = (key for key in ("env_file", "honcho_config") if job.options.get(key))
    server_files = {key: job.options[key] for key in keys}
    text = settings_text(job.policy.apply(answer), job.settings, path.parent, server_files)
    if not to_file:
        return Draft(answer, partial(printed_screen, text))
    write_file(path, text)
    return Draft(answer, partial(written_screen, path))


def _is_honchos(env_file: Path) -> bool:
    """Another program's .env may lie here just as well."""
    with suppress(UsageError):
        names = read_env_file(env_file) if env_file.is_file() else {}
        return any(map(is_honchos, names))
    return False


def _adopt_env_file(job: Job) -> None:
    """As a file that nobody named, it gives the connection only if nothing else does."""
    source = merge_settings(job.options).source
    job.options["env_file"] = ENV_FILE
    if source:
        job.settings = replace(job.settings, source=source)


def _with_clients(job: Job, audit: Audit) -> InitAnswer:
    if not job.settings.client_paths:
        _adopt_clients(job, set(session_groups_of(audit).by_workspace))
    return init_answer(replace(audit, settings=job.settings))


def _adopt_clients(job: Job, workspaces: set[str]) -> None:
    """Takes the files in the usual places that have a client of this database."""
    paths: list[Path] = []
    for place in dict.fromkeys(usual_places()):
        loaded = load_clients([place])
        job.warnings += map(gaps.client_left_out, loaded.problems)
        ours = (c for c in loaded.clients if c.workspace is None or c.workspace in workspaces)
        if not loaded.problems and any(client.reads or client.cards for client in ours):
            paths.append(place)
    clients = job.read_clients(paths, named=False)
    job.settings = replace(job.settings, client_paths=tuple(paths), clients=clients)
