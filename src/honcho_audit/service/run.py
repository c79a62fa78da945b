"""From a request to a report. Policy and masking happen here, so no command can skip them."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib import import_module
from typing import Any

from ..checks.unfinished import CLIENT_FILE
from ..files import recording_inputs
from ..policy import Policy
from ..present.blocks import View
from ..present.report import Report, masked
from ..records import Record
from .job import Draft, Job
from .outputs import RunFiles


class Request(Record):
    command: str
    options: Mapping[str, Any]
    """By the names in cli/commands.py and cli/options.py. Optional ones may be absent."""


def run(
    request: Request, files: RunFiles | None = None, tell: Callable[[str], None] = lambda _: None
) -> Report:
    """Raises an AuditError if there is no answer.

    `files` is filled in as the run goes, so that a caller knows where it may write, also after a
    failure. `tell` gets what cannot wait for the report, such as the calls that will be paid for.
    """
    module = import_module(f"{__package__}.commands.{request.command}")
    command: Callable[..., Draft[Any]] = getattr(module, request.command)
    own_names = list(inspect.signature(command).parameters)[1:]
    own = {name: value for name, value in request.options.items() if name in own_names}
    shared = {name: value for name, value in request.options.items() if name not in own_names}
    job = Job(shared, files or RunFiles(), tell)
    with recording_inputs(job.files.inputs):
        draft = command(job, **own)
        # Only now is every input known.
        job.check_outputs()
    return _report(request.command, job, draft)


def _report(command: str, job: Job, draft: Draft[Any]) -> Report:
    settings = job.settings
    failures = [CLIENT_FILE.result(failure=problem) for problem in job.client_problems]
    answer = replace(
        draft.answer,
        warnings=[*job.warnings, *draft.answer.warnings],
        checks=[*draft.answer.checks, *failures],
    )
    # Loading every check to verify the ignores would slow down the commands that run none.
    policy = job.policy if answer.checks else Policy(ignores=(), fail_on=settings.fail_on)
    answer = policy.apply(answer)
    report = Report(
        command=command,
        answer=answer,
        screen=draft.screen(answer, View(settings.limit_or, settings.full, settings.verbose)),
        include_text=settings.include_text,
        fits_a_screen=not (settings.verbose or settings.full or settings.limit is not None),
        parts={words: _report(command, job, part) for words, part in draft.parts.items()},
    )
    return report if settings.reveal else masked(report)
