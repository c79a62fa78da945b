from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...answers.clients import ClientsAnswer, clients_answer
from ...checks import unfinished
from ...errors import AuditError, UsageError
from ...present.screens.clients import screen
from ...settings.server_setup import ServerSetup
from ...sources.clients.loading import usual_places
from ...sources.named_server import named_server
from ..job import Draft, Job


def clients(job: Job, paths: Sequence[Path] | None = None) -> Draft[ClientsAnswer]:
    named = named_server(paths or ())
    job.client_problems += named.problems
    job.options["clients"] = [*named.other_paths, *(job.options.get("clients") or ())]
    if not job.settings.client_paths:
        job.settings = replace(job.settings, clients=job.read_clients(usual_places(), named=False))
    settings = replace(job.settings, servers=(*named.files, *job.settings.servers))
    server = ServerSetup(settings.servers, named.services)
    if not (settings.clients or server or job.client_problems):
        raise AuditError(
            "No Honcho client was found.",
            "Name its file: honcho.json, config.json, openclaw.json, settings.json or a hook "
            "script.",
        )
    if settings.source is None or not settings.clients:
        return Draft(clients_answer(settings, server), screen)
    try:
        return job.draft(lambda audit: clients_answer(settings, server, audit), screen)
    except UsageError:
        raise
    except AuditError as error:
        answer = clients_answer(settings, server)
        failure = unfinished.DATABASE.result(failure=str(error))
        return Draft(replace(answer, checks=[*answer.checks, failure]), screen)
