from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument

from ...answers.clients import clients_answer
from ...checks import unfinished
from ...errors import AuditError, UsageError
from ...present.screens.clients import screen
from ...settings.server import ServerFile, is_server_file
from ...sources.clients.loading import usual_places
from ..command import RECALL, command
from ..run import Run

_PATHS = "Client files, hook scripts, or Honcho's .env or config.toml. Default: their usual places."


@command(RECALL, "audit clients", "audit clients ~/.claude/settings.json --dump honcho.dump")
def clients(
    run: Run, paths: Annotated[list[Path] | None, Argument(metavar="PATH", help=_PATHS)] = None
) -> int:
    """Show what each client writes and reads. Works without a database."""
    given = [path for path in paths or () if not is_server_file(path)]
    run.flags["clients"] = [*given, *(run.flags["clients"] or ())]
    if not run.settings.client_paths:
        run.settings = replace(run.settings, clients=run.read_clients(usual_places(), named=False))
    servers = (ServerFile.read(path) for path in paths or () if is_server_file(path))
    settings = replace(run.settings, servers=(*servers, *run.settings.servers))
    if not (settings.clients or settings.servers or run.client_problems):
        kinds = "honcho.json, config.json, openclaw.json, settings.json or a hook script"
        raise AuditError("No Honcho client was found.", f"Name its file: {kinds}.")
    if settings.source is None or not settings.clients:
        return run.finish(clients_answer(settings), screen)
    try:
        with run.database() as database:
            answer = run.answer(database, lambda audit: clients_answer(settings, audit))
    except UsageError:
        raise
    except AuditError as error:
        answer = clients_answer(settings)
        answer = replace(
            answer, checks=[*answer.checks, unfinished.DATABASE.result(failure=str(error))]
        )
    return run.finish(answer, screen)
