from pathlib import Path

from ...answers.export import ExportAnswer, export_answer
from ...present.screens.export import screen
from ...states import VECTORS
from ..job import Draft, Job


def export(job: Job, folder: Path, form: str = "markdown") -> Draft[ExportAnswer]:
    job.reads_log = False
    return job.draft(lambda audit: export_answer(audit, folder, form), screen, VECTORS)
