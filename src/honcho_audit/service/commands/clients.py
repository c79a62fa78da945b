from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...answers.clients import ClientsAnswer, clients_answer
from ...checks import unfinished
from ...errors import AuditError, UsageError
from ...present.screens.clients import screen
from ...settings.server import ServerFile, is_server_file
from ...sources.clients.loading import usual_places
from ..job import Draft, Job


def clients(job: Job, paths: Sequence[Path] | None = None) -> Draft[ClientsAnswer]:
    given = [path for path in paths or () if not is_server_file(path)]
    job.options["clients"] = [*given, *(job.options.get("clients") or ())]
    if not job.settings.client_paths:
        job.settings = replace(job.settings, clients=job.read_clients(usual_places(), named=False))
    servers = [ServerFile.read(path) for path in paths or () if is_server_file(path)]
    settings = replace(job.settings, servers=(*servers, *job.settings.servers))
    if not (settings.clients or settings.servers or job.client_problems):
        raise AuditError(
            "No Honcho client was found.",
            "Name its file: honcho.json, config.json, openclaw.json, settings.json or a hook "
            "script.",
        )
    if settings.source is None or not settings.clients:
        return Draft(clients_answer(settings), screen)
    try:
        return job.draft(lambda audit: clients_answer(settings, audit), screen)
    except UsageError:
        raise
    except AuditError as error:
        answer = clients_answer(settings)
        failure = unfinished.DATABASE.result(failure=str(error))
        return Draft(replace(answer, checks=[*answer.checks, failure]), screen)
