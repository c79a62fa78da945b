from collections.abc import Sequence
from pathlib import Path

from ...answers.capture import CaptureAnswer, capture_answer
from ...present.screens.capture import screen
from ..job import Draft, Job


def capture(job: Job, paths: Sequence[Path], injected: bool = False) -> Draft[CaptureAnswer]:
    job.reads_log = False
    return job.draft(lambda audit: capture_answer(audit, paths, injected=injected), screen)
